"""The tables that hold derived levels, ranks and records, and the history of levels."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeAlias, TypedDict, TypeVar

from kernelgraph_db.database import Session
from kernelgraph_db.pools import Transaction

Values: TypeAlias = tuple[Any, ...]
R = TypeVar("R", bound=Values)


class Standing(NamedTuple):
    run_id: int
    group_id: int
    level: str
    disputed: bool
    rank: int | None = None
    tied: bool = False
    rank_value: float | None = None
    tie_order: str | None = None
    views: int = 0


class RunFacets(NamedTuple):
    run_id: int
    observed_at: datetime
    status: str
    level: str
    source: str | None
    gpu: str
    protocol_digest: str
    environment_digest: str
    operation_digest: str | None
    project_digest: str | None


class GroupStanding(NamedTuple):
    group_id: int
    gpu: str
    run_count: int
    view_sizes: list[int]
    leader_id: int | None
    leader_value: float | None


class GroupSource(NamedTuple):
    group_id: int
    source: str


class RecordEvent(NamedTuple):
    group_id: int
    at: datetime
    cause: str
    run_id: int | None
    previous_id: int | None


class Table(NamedTuple, Generic[R]):
    """A derived table. Its primary key is its first columns, of which the very first is a run or a group."""

    name: str
    columns: tuple[str, ...]
    key_types: tuple[str, ...] = ("bigint",)
    row: Callable[..., R] | None = None


STANDINGS = Table("standings", Standing._fields, row=Standing)
RUN_FACETS = Table("run_facets", RunFacets._fields, row=RunFacets)
GROUP_STANDINGS = Table("group_standings", GroupStanding._fields, row=GroupStanding)
GROUP_SOURCES = Table("group_sources", GroupSource._fields, ("bigint", "text"), GroupSource)
RECORD_EVENTS = Table("record_events", RecordEvent._fields, ("bigint", "timestamptz"), RecordEvent)


async def stored_rows(session: Session, table: Table[R], owners: Sequence[int]) -> list[R]:
    """A derived table's rows for these runs or groups."""
    rows = await session.fetch(
        f"""
        select found.* from unnest($1::bigint[]) as asked (id), lateral (
            select {", ".join(table.columns)} from {table.name} where {table.columns[0]} = asked.id offset 0
        ) found
        """,
        owners,
    )
    return [table.row(*row) for row in rows] if table.row else rows


async def delete_rows(tx: Transaction, table: Table[Any], keys: Sequence[Values]) -> None:
    if keys:
        columns = ", ".join(table.columns[: len(table.key_types)])
        arrays = ", ".join(f"${n}::{kind}[]" for n, kind in enumerate(table.key_types, 1))
        await tx.execute(
            f"delete from {table.name} where ({columns}) in (select * from unnest({arrays}))",
            *zip(*keys, strict=True),
        )


async def insert_rows(tx: Transaction, table: Table[R], rows: Sequence[R]) -> None:
    if rows:
        await tx.copy_records_to_table(table.name, columns=table.columns, records=rows)


async def replace_group_standings(tx: Transaction, publication: int, rows: Sequence[GroupStanding]) -> None:
    await delete_rows(tx, GROUP_STANDINGS, [row[:1] for row in rows])
    stamped: Table[Values] = Table(GROUP_STANDINGS.name, (*GROUP_STANDINGS.columns, "publication"))
    await insert_rows(tx, stamped, [(*row, publication) for row in rows])


class EvidenceChange(NamedTuple):
    run_id: int
    publication: int
    level: str
    disputed: bool
    rerun_id: int | None
    reason: str


async def add_evidence_changes(tx: Transaction, changes: Sequence[EvidenceChange]) -> None:
    await insert_rows(tx, Table("evidence_changes", EvidenceChange._fields), changes)


class LatestEvidenceRow(TypedDict):
    run_id: int
    level: str
    disputed: bool


async def latest_evidence_changes(session: Session, run_ids: Sequence[int]) -> list[LatestEvidenceRow]:
    return await session.fetch(
        """
        select distinct on (run_id) run_id, level, disputed from evidence_changes
        where run_id = any($1::bigint[]) order by run_id, id desc
        """,
        run_ids,
    )


async def note_project_links(tx: Transaction, publication: int, implementations: Sequence[str]) -> None:
    await tx.execute(
        "insert into project_links select unnest($1::text[]), $2 on conflict do nothing",
        implementations,
        publication,
    )
