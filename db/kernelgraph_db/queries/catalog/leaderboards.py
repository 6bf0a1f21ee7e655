"""What a leaderboard needs beside its ranking: past disputes, its first day, and its unmeasured twin.

A run without a primary measurement has the metric key `none`, and so a group of its own. That group is the
*twin* of the first group to arrive with the same workload, protocol and environment, and a real metric.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.queries.catalog import groups, runs

_SAME_SETUP = "using (workload_digest, protocol_digest, environment_digest)"
_MEASURED_SIBLINGS = f"""
    comparison_groups twin join comparison_groups measured {_SAME_SETUP}
    where twin.id = {{}} and twin.metric_key = 'none' and measured.metric_key <> 'none'
"""
# The offset keeps the planner from walking the primary key in search of the minimum.
_BOARD_OF_TWIN = f"(select min(id) from (select measured.id from {_MEASURED_SIBLINGS} offset 0) siblings)"

UNRANKED_RUNS_WITH_TWIN = runs.UNRANKED_RUNS_OF_GROUP._replace(
    source=f"""
        comparison_groups board join comparison_groups part {_SAME_SETUP}
        cross join lateral (select * from standings where group_id = part.id and rank is null offset 0) u
        cross join lateral (select * from run_displays where run_id = u.run_id limit 1) d
    """,
    where=(f"board.id in (part.id, {_BOARD_OF_TWIN.format('part.id')})",),
    parent=Key("board.id", "bigint"),
)


class ArrivalRow(TypedDict):
    """Runs of a group that were stored together and are alike in all that makes a run eligible."""

    group_id: int
    stored_at: datetime
    status: str
    value: float | None
    publication: int
    retraction_publication: int | None
    supersession_publication: int | None


def without_twins(listing: Listing[groups.GroupRow]) -> Listing[groups.GroupRow]:
    """Leave twins out of a listing of groups, which is ordered by their ids."""
    siblings = _MEASURED_SIBLINGS.format(listing.order[0].expression)
    return listing._replace(where=(*listing.where, f"not exists (select from {siblings})"))


async def boards_of_twins(session: Session, group_ids: Sequence[int]) -> dict[int, int | None]:
    """For each group, the group whose twin it is."""
    rows = await session.fetch(
        f"select asked, {_BOARD_OF_TWIN.format('asked')} from unnest($1::bigint[]) as asked", group_ids
    )
    return {row[0]: row[1] for row in rows}


async def arrivals(session: Session, group_ids: Sequence[int]) -> list[ArrivalRow]:
    """The earliest first. Only the sign of a value is given."""
    return await session.fetch(
        """
        select alike.*, (select stored_at from publications where id = alike.publication) as stored_at
        from (
            select distinct r.group_id, r.status, sign(r.value) as value, r.publication,
                (select publication from retractions where run_id = r.id) as retraction_publication,
                (select publication from supersessions where run_id = r.id) as supersession_publication
            from runs r where r.group_id = any($1::bigint[])
        ) alike order by publication
        """,
        group_ids,
    )


async def past_evidence(
    session: Session, keys: Sequence[tuple[int, int]]
) -> dict[tuple[int, int], tuple[str, bool]]:
    """For each run id and publication, the run's level and whether it was disputed once that was stored."""
    rows = await session.fetch(
        """
        select asked.run_id, asked.publication, coalesce(level, 'REPORTED'), coalesce(disputed, false)
        from unnest($1::bigint[], $2::bigint[]) as asked (run_id, publication)
        left join lateral (
            select level, disputed from evidence_changes
            where run_id = asked.run_id and publication <= asked.publication order by id desc limit 1
        ) change on true
        """,
        [run_id for run_id, _ in keys],
        [publication for _, publication in keys],
    )
    return {(row[0], row[1]): (row[2], row[3]) for row in rows}


def record_outline(points: int) -> Listing[groups.RecordRow]:
    """Each group's records if it has no more than `points`. Else its first, and the last of each period."""
    return groups.RECORDS_OF_GROUP._replace(
        source="""(
            select *, lead(period) over (partition by group_id order by at) as next_period from (
                select *, count(*) over whole as changes, case
                    when at = min(at) over whole then -1
                    else ceil(($1::integer - 1) * extract(epoch from at - min(at) over whole)
                        / extract(epoch from max(at) over whole - min(at) over whole))
                end as period
                from record_events window whole as (partition by group_id)
            ) periods
        ) e""",
        where=("e.changes <= $1::integer or e.period is distinct from e.next_period",),
        args=(points,),
    )
