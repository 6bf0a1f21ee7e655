"""The earlier revisions that new results are compared with. The views say whose runs count."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple, TypedDict

from kernelgraph_db.database import Session

# How many commits back a case is looked for, if it did not pass at the baseline's.
LOOK_BACK = 20


class Rig(NamedTuple):
    """What results must have been measured with: any of these names of one GPU, and a harness."""

    gpus: Sequence[str]
    harness: str


class KernelRow(TypedDict):
    project: str
    operation_digest: str
    kernel: str
    # The few newest, on any GPU.
    newest_commits: list[str]
    has_commit: bool
    # The baseline's commit, and then those before it. Empty if no result passed on the rig.
    commits: list[str]
    first_observed_at: datetime | None
    first_run_id: int | None


class MeasuredKernelRow(TypedDict):
    project: str
    operation_digest: str
    kernel: str
    commit: str
    operation_name: str | None


class CaseRow(TypedDict):
    """One case at one revision. The arrays are of the runs that can be a baseline, the newest first."""

    project: str
    operation_digest: str
    kernel: str
    commit: str
    workload_digest: str
    protocol_digest: str
    metric_key: str
    gpu: str
    values: list[float]
    lows: list[float | None]
    highs: list[float | None]
    # The rest is of the newest of those runs.
    run: str | None
    labels: str | None
    environment_digest: str | None


_USABLE = "r.status = 'passed' and not r.corrected and r.value > 0"
# Its parameters are a Rig.
_ON_THE_RIG = """
    cross join lateral (
        select g.*, e.gpu from comparison_groups g join environments e on e.digest = g.environment_digest
        where g.id = r.group_id and e.gpu = any($1::text[])
            and g.protocol_digest in (select digest from protocol_displays where harness_name = $2)
        offset 0
    ) g
"""
_ASKED = """(
    $5::text is null or {0} = $5
    or $6 and {0} ~ '^[0-9a-f]{{7,}}$' and (starts_with({0}, $5) or starts_with($5, {0}))
)"""


async def kernels(
    session: Session, rig: Rig, operations: Collection[tuple[str, str]], against: str | None, is_hash: bool
) -> list[KernelRow]:
    """Each kernel of these projects and operations, with its newest commit that passed a case on the rig.

    With `against`, only that commit is taken. A hash may be shorter or longer than the stored one.
    """
    if not operations:
        return []
    newest_first = "order by first_observed_at desc, first_run_id desc"
    return await session.fetch(
        f"""
        select k.project, k.operation_digest, k.kernel, k.commits[1:3] as newest_commits,
            exists (select from unnest(k.commits) c where {_ASKED.format("c")}) as has_commit,
            coalesce(k.commits[chosen.n:chosen.n + {LOOK_BACK}], '{{}}') as commits,
            k.instants[chosen.n] as first_observed_at, k.run_ids[chosen.n] as first_run_id
        from unnest($3::text[], $4::text[]) as asked (project, operation_digest)
        cross join lateral (
            select project, operation_digest, kernel, array_agg(commit {newest_first}) as commits,
                array_agg(first_observed_at {newest_first}) as instants,
                array_agg(first_run_id {newest_first}) as run_ids
            from revisions where project = asked.project and operation_digest = asked.operation_digest
            group by 1, 2, 3 offset 0
        ) k
        left join lateral (
            select n::integer from unnest(k.commits) with ordinality as each (commit, n)
            where {_ASKED.format("each.commit")} and exists (
                select from revision_runs r {_ON_THE_RIG}
                where (r.project, r.operation_digest, r.kernel, r.commit)
                    = (k.project, k.operation_digest, k.kernel, each.commit) and {_USABLE}
                offset 0
            )
            order by each.n limit 1
        ) chosen on true
        """,
        *rig,
        *zip(*operations, strict=True),
        against,
        is_hash,
    )


async def cases(
    session: Session,
    rig: Rig,
    revisions: Collection[tuple[str, str, str, str]],
    workloads: Collection[str] | None = None,
) -> list[CaseRow]:
    """What each project, operation, kernel and commit measured on the rig, also where that did not pass."""

    def usable(column: str) -> str:
        return f"array_agg({column} order by r.observed_at desc, r.run_id desc) filter (where {_USABLE})"

    if not revisions:
        return []
    return await session.fetch(
        f"""
        select asked.*, c.workload_digest, c.protocol_digest, c.metric_key, c.gpu,
            coalesce(c.values, '{{}}') as values, coalesce(c.lows, '{{}}') as lows,
            coalesce(c.highs, '{{}}') as highs, d.digest as run, d.labels, c.environment_digest
        from unnest($3::text[], $4::text[], $5::text[], $6::text[])
            as asked (project, operation_digest, kernel, commit)
        cross join lateral (
            select g.workload_digest, g.protocol_digest, g.metric_key, g.gpu, min(r.run_id) as first_run_id,
                {usable("r.value")} as values, {usable("r.interval_low")} as lows,
                {usable("r.interval_high")} as highs, ({usable("r.run_id")})[1] as run_id,
                ({usable("g.environment_digest")})[1] as environment_digest
            from revision_runs r {_ON_THE_RIG}
            where (r.project, r.operation_digest, r.kernel, r.commit)
                = (asked.project, asked.operation_digest, asked.kernel, asked.commit)
                and ($7::text[] is null or g.workload_digest in (select unnest($7)))
            group by 1, 2, 3, 4
        ) c
        left join lateral (select * from run_displays where run_id = c.run_id limit 1) d on true
        order by c.first_run_id
        """,
        *rig,
        *zip(*revisions, strict=True),
        workloads and list(workloads),
    )


async def kernels_at(
    session: Session, rig: Rig, commits: Collection[tuple[str, str]]
) -> list[MeasuredKernelRow]:
    """The kernels that each project measured on the rig at its commit, whether they passed or not."""
    if not commits:
        return []
    return await session.fetch(
        f"""
        select asked.*, found.*,
            (select name from operations where digest = found.operation_digest) as operation_name
        from unnest($3::text[], $4::text[]) as asked (project, commit) cross join lateral (
            select distinct r.operation_digest, r.kernel from revision_runs r {_ON_THE_RIG}
            where (r.project, r.commit) = (asked.project, asked.commit)
        ) found
        order by operation_name, found.kernel
        """,
        *rig,
        *zip(*commits, strict=True),
    )
