"""A kernel's own runs of one case, across its revisions. The views say whose runs count, and in what order.

A case is named by any run of it: it is that run's kernel, workload, protocol and GPU, in any environment.
Each statement starts from the case's groups, so it reads no other case's runs.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, objects
from kernelgraph_db.queries.catalog import tolerances


class RevisionRunRow(TypedDict):
    asked: int
    tolerance: float | None
    first_observed_at: datetime
    first_run_id: int
    commit: str
    observed_at: datetime
    run_id: int
    environment_digest: str
    status: str
    metric_key: str
    value: float | None
    interval_low: float | None
    interval_high: float | None
    labels: str | None


# Of a run or an implementation. Most kernels have one commit or none, and so need no further statement.
HAS_OTHER_COMMITS = """{implementation_displays.commit_name} is not null and exists (
    select from implementation_displays other
    where (coalesce(other.project_digest, ''), other.operation_digest, other.title) = (
        coalesce({implementation_displays.project_digest}, ''),
        {implementation_displays.operation_digest},
        {implementation_displays.title}
    ) and other.commit_name <> {implementation_displays.commit_name}
    offset 0
)"""

# One run for each case of an implementation whose kernel has another revision. A failure has no metric.
CASES = objects(
    "cases",
    """(
        select distinct on (workload_digest, protocol_digest, gpu, metric_key) * from (
            select r.run_id, g.workload_digest, g.protocol_digest, e.gpu,
                case r.status when 'passed' then g.metric_key end as metric_key,
                bool_or(r.status = 'passed') over (partition by g.workload_digest, g.protocol_digest, e.gpu)
                    as any_passed,
                coalesce(
                    (select shape_key from workload_facts where workload_digest = g.workload_digest), ''
                ) as shape_key
            from revision_runs r
            cross join lateral (select * from comparison_groups where id = r.group_id limit 1) g
            cross join lateral (select gpu from environments where digest = g.environment_digest limit 1) e
            where r.implementation_digest = {key} and not r.corrected and exists (
                select from (select * from revision_runs where implementation_digest = {key} limit 1) me
                cross join lateral (
                    select from revisions v
                    where (v.project, v.operation_digest, v.kernel)
                        = (me.project, me.operation_digest, me.kernel) and v.commit <> me.commit
                    limit 1
                ) other
            )
        ) own
        where metric_key is not null or not any_passed
        order by workload_digest, protocol_digest, gpu, metric_key, run_id
    ) k""",
    Key("k.shape_key", "text"),
    Key("k.gpu", "text"),
    Key("k.run_id", "bigint"),
    gives={},
)

_OF_KERNEL = "({0}.project, {0}.operation_digest, {0}.kernel) = (me.project, me.operation_digest, me.kernel)"
# `me` is the run that names the case, and `g` each of the case's groups.
_GROUPS = f"""
    unnest($1::bigint[]) as asked (run_id)
    cross join lateral (
        select coalesce(i.project_digest, '') as project, i.operation_digest, i.title as kernel,
            i.commit_name as commit, r.group_id, g.workload_digest, g.protocol_digest, g.metric_key,
            (select gpu from environments where digest = g.environment_digest) as gpu,
            {tolerances.newest("g.protocol_digest")} as tolerance
        from runs r
        cross join lateral (
            select * from implementation_displays where digest = r.implementation_digest limit 1
        ) i
        cross join lateral (select * from comparison_groups where id = r.group_id limit 1) g
        where r.id = asked.run_id limit 1
    ) me
    cross join lateral (
        select * from comparison_groups g
        where (g.workload_digest, g.protocol_digest) = (me.workload_digest, me.protocol_digest)
            and (select gpu from environments where digest = g.environment_digest) = me.gpu
        offset 0
    ) g
"""
_COLUMNS = """
    asked.run_id as asked, me.tolerance, own.first_observed_at, own.first_run_id, own.commit, own.observed_at,
    own.run_id, g.environment_digest, own.status, g.metric_key, own.value, own.interval_low,
    own.interval_high, (select labels from run_displays where run_id = own.run_id) as labels
"""


def _revision(commit: str) -> str:
    return f"""(
        select first_observed_at, first_run_id from revisions v
        where {_OF_KERNEL.format("v")} and v.commit = {commit} limit 1
    )"""


def _own_runs(since: str) -> str:
    """The kernel's runs in `g`, newest first. They are found by the group, so a limit ends the search."""
    return f"""
        select own.*, revision.*
        from (
            select id, observed_at from runs where group_id = g.id and observed_at >= {since}
            order by observed_at desc, id desc offset 0
        ) r
        cross join lateral (
            select * from revision_runs o
            where o.run_id = r.id and not o.corrected and ({_OF_KERNEL.format("o")}) is true offset 0
        ) own
        cross join lateral {_revision("own.commit")} revision
        order by r.observed_at desc, r.id desc
    """


async def all_runs(session: Session, run_ids: Sequence[int]) -> list[RevisionRunRow]:
    every = _own_runs("'-infinity'")
    return await session.fetch(f"select {_COLUMNS} from {_GROUPS} cross join lateral ({every}) own", run_ids)


async def newest_runs(
    session: Session, run_ids: Sequence[int], ignored: Collection[str]
) -> list[RevisionRunRow]:
    """Those of each run's own commit in its group, and at least those of each group's newest revision.

    No run is older than its revision. So once a revision is found, only later runs can be of a newer one.
    A run with a status that is `ignored` ends no search.
    """
    return await session.fetch(
        f"""
        select {_COLUMNS} from {_GROUPS}
        cross join lateral {_revision("me.commit")} mine
        cross join lateral (
            select own.* from (
                select first_observed_at from ({_own_runs("mine.first_observed_at")}) own
                where case own.status
                    when 'passed' then g.metric_key = me.metric_key and own.value > 0
                    else own.status <> all($2::text[])
                end
                limit 1
            ) latest cross join lateral ({_own_runs("latest.first_observed_at")}) own
            union
            select o.*, mine.* from revision_runs o
            where {_OF_KERNEL.format("o")} and o.commit = me.commit and not o.corrected
                and g.id = me.group_id and o.group_id + 0 = g.id
        ) own
        """,
        run_ids,
        list(ignored),
    )
