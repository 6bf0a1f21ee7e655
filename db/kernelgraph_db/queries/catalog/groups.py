"""Reading comparison groups and their records."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.queries.catalog.browsing import LATEST, OPERATION_NAMED, CatalogRow, Lookup
from kernelgraph_db.queries.catalog.columns import columns_of, select
from kernelgraph_db.queries.catalog.gpus import GpuFilter, gpu_condition


class GroupRow(CatalogRow):
    group_id: int
    group_key: str | None
    workload_digest: str
    protocol_digest: str
    environment_digest: str
    operation_digest: str | None
    metric_key: str
    run_count: int
    view_sizes: list[int]
    leader_id: int | None
    leader_value: float | None
    group_publication: int


class RecordRow(CatalogRow):
    group_id: int
    at: datetime
    cause: str
    run_id: int | None
    previous_id: int | None


WHOLE_GROUP = columns_of(GroupRow)

RECORDS = Listing(
    "records",
    f"e.*, {LATEST}",
    "record_events e",
    (Key("e.at", "timestamptz"), Key("e.group_id", "bigint")),
    descending=True,
    row=RecordRow,
)
RECORDS_OF_GROUP = RECORDS._replace(
    name="group records", order=RECORDS.order[:1], descending=False, parent=Key("e.group_id", "bigint")
)


@lru_cache(maxsize=256)
def by_key(names: frozenset[str]) -> Lookup[GroupRow]:
    """Here and below, the columns are those of a GroupRow and any more."""
    columns, joins = select(names, "g")
    return Lookup(columns, "comparison_groups", "g", "key", joins, GroupRow)


@lru_cache(maxsize=256)
def _reached_by(group_id: str, names: frozenset[str]) -> tuple[str, str]:
    columns, joins = select(names, "g")
    row = f"select * from comparison_groups where id = {group_id} limit 1"
    return f"{columns}, {LATEST}", f"cross join lateral ({row}) g {joins}"


async def groups_by_id(session: Session, group_ids: Sequence[int]) -> list[GroupRow]:
    return list((await columns_by_id(session, WHOLE_GROUP, group_ids)).values())


async def columns_by_id(
    session: Session, names: frozenset[str], group_ids: Sequence[int]
) -> dict[int, GroupRow]:
    columns, joins = _reached_by("asked", names)
    rows = await session.fetch(f"select {columns} from unnest($1::bigint[]) as asked {joins}", group_ids)
    return {row["group_id"]: row for row in rows}


def groups(
    *,
    operation: str | None = None,
    gpu: GpuFilter | None = None,
    source: str | None = None,
    of_operation: bool = False,
    names: frozenset[str] = WHOLE_GROUP,
) -> Listing[GroupRow]:
    """Groups in the order of their arrival, read from the index of the narrowest filter."""
    if of_operation or operation is not None or (gpu is None and source is None):
        table, group_id = "comparison_groups m", "m.id"
    else:
        table, group_id = "group_standings m" if source is None else "group_sources m", "m.group_id"
    columns, joins = _reached_by(group_id, names)
    listing = Listing(
        "groups",
        columns,
        table,
        (Key(group_id, "bigint"),),
        parent=Key("m.operation_digest", "text") if of_operation else None,
        joins=joins,
        row=GroupRow,
    )
    its_gpu = f"(select gpu from group_standings where group_id = {group_id})"
    its_sources = f"(select source from group_sources where group_id = {group_id})"
    return (
        listing.filter(f"m.operation_digest = {OPERATION_NAMED}", operation)
        .filter(gpu_condition("m.gpu" if table == "group_standings m" else its_gpu, gpu), gpu)
        .filter("m.source = {}" if table == "group_sources m" else f"{{}} in {its_sources}", source)
    )


async def publications_at(session: Session, instants: Sequence[datetime]) -> dict[datetime, int]:
    """For each instant, the number of the last publication stored by then, or 0."""
    rows = await session.fetch(
        """
        select coalesce((
            select id from publications where stored_at <= instant order by stored_at desc, id desc limit 1
        ), 0)
        from unnest($1::timestamptz[]) with ordinality as asked (instant, place) order by place
        """,
        instants,
    )
    return {instant: row[0] for instant, row in zip(instants, rows, strict=True)}
