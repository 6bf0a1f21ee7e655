"""The ways to name a run: its id, a UUID, its digest or the start of it, or its permalink."""

import re
from uuid import UUID

from kernelgraph.domain.ids import key_of
from kernelgraph.workflows.errors import UserError, not_found
from kernelgraph_db.database import Session
from kernelgraph_db.queries.catalog import runs
from kernelgraph_db.queries.catalog.runs import Reference

_DIGEST = re.compile(r"(?:https?://[^/\s]+/runs/)?(?:sha256(?::|%3a))?([0-9a-f]{4,64})")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def parse_reference(text: str) -> Reference | None:
    """None when no run can have this name."""
    text = text.strip()
    text = key_of(text, "Run") or text
    if digest := _DIGEST.fullmatch(text.lower()):
        return Reference(prefix=f"sha256:{digest[1]}")
    if _UUID.fullmatch(text.lower()):
        return Reference(uuid=UUID(text))
    return None


async def resolve_run(session: Session, reference: str) -> int | None:
    """The row of the one run that a reference names. None when it names none, or several."""
    parsed = parse_reference(reference)
    return None if parsed is None else await runs.id_of(session, parsed)


async def require_run(session: Session, reference: str, *field: str) -> int:
    """As `resolve_run`, for a mutation's input: anything but one run is the user error NOT_FOUND."""
    run_id = await resolve_run(session, reference)
    if run_id is None:
        raise no_such_run(*field)
    return run_id


def no_such_run(*field: str) -> UserError:
    return not_found("No single run has this id, UUID, digest or digest prefix.", *field)
