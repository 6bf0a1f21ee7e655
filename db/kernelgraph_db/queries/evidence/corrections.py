"""Retractions and supersessions that a curator makes, one at a time."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.pools import Transaction


class CorrectionsRow(TypedDict):
    id: int
    digest: str
    group_id: int
    retracted_at: datetime | None
    superseded_at: datetime | None


async def of_runs(session: Session, run_ids: Sequence[int]) -> list[CorrectionsRow]:
    """One row for each run, with nulls for a correction that it does not have."""
    return await session.fetch(
        """
        select runs.id, runs.digest, runs.group_id,
            retractions.at as retracted_at, supersessions.at as superseded_at
        from runs
        left join retractions on retractions.run_id = runs.id
        left join supersessions on supersessions.run_id = runs.id
        where runs.id = any($1::bigint[])
        """,
        run_ids,
    )


async def retract(tx: Transaction, run_id: int, reason: str, publication: int, at: datetime) -> None:
    await tx.execute(
        "insert into retractions (run_id, reason, publication, at) values ($1, $2, $3, $4)",
        run_id,
        reason,
        publication,
        at,
    )


async def supersede(
    tx: Transaction, run_id: int, replacement_id: int, reason: str, publication: int, at: datetime
) -> None:
    await tx.execute(
        """
        insert into supersessions (run_id, replacement_id, reason, publication, at)
        values ($1, $2, $3, $4, $5)
        """,
        run_id,
        replacement_id,
        reason,
        publication,
        at,
    )


async def leads_to(session: Session, start_id: int, goal_id: int) -> bool:
    """Whether following replacements from one run arrives at another."""
    found = await session.fetchval(
        """
        with recursive chain (run_id) as (
            select $1::bigint
            union
            select replacement_id from supersessions join chain using (run_id)
        )
        select exists (select from chain where run_id = $2)
        """,
        start_id,
        goal_id,
    )
    return bool(found)


async def reported_run(session: Session, report_id: int) -> int | None:
    run_id: int | None = await session.fetchval("select run_id from issue_reports where id = $1", report_id)
    return run_id
