"""Curators' requests for reruns."""

from kernelgraph_db.database import Session
from kernelgraph_db.pools import Transaction


async def put(tx: Transaction, run_id: int) -> None:
    await tx.execute(
        """
        insert into rerun_requests (run_id) values ($1)
        on conflict (run_id) do update set requested_at = excluded.requested_at
        """,
        run_id,
    )


async def remove(tx: Transaction, run_id: int) -> bool:
    return bool(await tx.fetchval("delete from rerun_requests where run_id = $1 returning true", run_id))


async def submitting_people(session: Session, run_id: int) -> list[int]:
    rows = await session.fetch(
        """
        select person_id from submitted_runs
        join submissions on submissions.id = submission_id
        join users on users.id = submitter_id
        where run_id = $1
        """,
        run_id,
    )
    return [row["person_id"] for row in rows]
