"""An operation's workloads in their numeric order, and the sizes of each case."""

from collections.abc import Sequence
from typing import TypeVar

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.queries.catalog import browsing

R = TypeVar("R")


WORKLOADS_OF_OPERATION = browsing.listing_of(
    browsing.WORKLOAD, "workloads", Key("f.shape_key", "text"), Key("f.workload_digest", "text")
)._replace(
    source="workload_facts f",
    parent=Key("f.operation_digest", "text"),
    joins=f"""
        cross join lateral (select * from workloads where digest = f.workload_digest limit 1) w
        {browsing.WORKLOAD.joins}
    """,
)


async def cases_of_workloads(session: Session, digests: Sequence[str]) -> dict[str, str]:
    """Each workload's cases as a JSON array, with the size of every axis."""
    rows = await session.fetch(
        "select workload_digest, cases::text from workload_facts where workload_digest = any($1::text[])",
        digests,
    )
    return {row[0]: row[1] for row in rows}


def groups_in_range(listing: Listing[R], axis: str, low: float | None, high: float | None) -> Listing[R]:
    """Keep the groups that have a case within the bounds. The listing's last key is a group's id."""
    name, least, most = (f"${len(listing.args) + n}" for n in (1, 2, 3))
    condition = f"""exists (
        select from comparison_groups bounded join workload_facts w using (workload_digest),
            jsonb_array_elements(w.cases) sized
        where bounded.id = {listing.order[-1].expression} and (sized -> {name}::text)::float8
            between coalesce({least}::float8, '-infinity') and coalesce({most}::float8, 'infinity')
    )"""
    return listing._replace(where=(*listing.where, condition), args=(*listing.args, axis, low, high))
