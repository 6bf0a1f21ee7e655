"""Which runs an advisory covers, in SQL. The domain's `Scope` says the same of a run that is not stored."""


def covers(advisory: str, run: str = "f.{}") -> str:
    """The condition that the row `advisory` covers a run. `run` spells a column of its row of run_facets."""
    protocol, operation, observed_at = map(run.format, ("protocol_digest", "operation_digest", "observed_at"))
    return f"""
        {protocol} = {advisory}.protocol_digest
        and ({advisory}.operation_digest is null or {operation} = {advisory}.operation_digest)
        and {observed_at} > coalesce({advisory}.observed_after, '-infinity')
        and {observed_at} < coalesce({advisory}.observed_before, 'infinity')
    """
