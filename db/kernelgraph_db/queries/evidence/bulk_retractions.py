"""Retracting many runs at one instant."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Objects
from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.catalog.runs import BY_COLUMN


class RecordChangeRow(TypedDict):
    group_id: int
    run_id: int | None
    previous_id: int | None


def runs_among(run_ids: Sequence[int]) -> Objects:
    return BY_COLUMN.filter("r.id = any({}::bigint[])", tuple(run_ids))


async def retract_all(
    tx: Transaction, run_ids: Sequence[int], reason: str, publication: int, at: datetime
) -> None:
    await tx.execute(
        "insert into retractions (run_id, reason, publication, at) select unnest($1::bigint[]), $2, $3, $4",
        run_ids,
        reason,
        publication,
        at,
    )


async def retracted_in(session: Session, publication: int) -> list[int]:
    query = "select run_id from retractions where publication = $1 order by run_id"
    return [row[0] for row in await session.fetch(query, publication)]


async def record_changes(session: Session, at: datetime, group_ids: Sequence[int]) -> list[RecordChangeRow]:
    return await session.fetch(
        """
        select group_id, run_id, previous_id from record_events
        where at = $1 and group_id = any($2::bigint[]) order by group_id
        """,
        at,
        group_ids,
    )
