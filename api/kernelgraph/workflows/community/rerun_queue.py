"""The queue of runs that most need a controlled rerun.

Writers note which runs they changed, and whoever reads the queue first works those runs out again.
"""

from collections.abc import AsyncIterator, Sequence
from typing import cast

from kernelgraph.domain.community.rerun_priorities import NOTABLE_LEAD, Doubts
from kernelgraph.domain.evidence.levels import VERIFIED_LEVELS
from kernelgraph.domain.reproduction.agreement import CONFIRMING
from kernelgraph.workflows.actors import Actor, StaffRole, require
from kernelgraph.workflows.polling import poll
from kernelgraph.workflows.services import Services
from kernelgraph_db.database import Role, Session
from kernelgraph_db.paging import Listing
from kernelgraph_db.queries.catalog.gpus import GpuFilter
from kernelgraph_db.queries.community import rerun_queue
from kernelgraph_db.queries.community.rerun_queue import CandidateRow, QueuedRow

_POLL_SECONDS = 10
_RUNS_CHECKED_AT_ONCE = 10_000


async def current_queue(services: Services, actor: Actor | None, gpu: GpuFilter | None) -> Listing[QueuedRow]:
    """Most worth a rerun first. For staff only, since it counts private reports."""
    require(actor, *StaffRole)
    await catch_up(services)
    return rerun_queue.listing(gpu)


async def catch_up(services: Services) -> None:
    """Bring the stored queue up to date with all that has committed."""
    if (newest := await rerun_queue.newest_change(services.db.reader)) is None:
        return
    async with services.queueing:
        while True:
            async with services.db.transaction(Role.COMMUNITY) as tx:
                if (run_ids := await rerun_queue.take_changes(tx, newest)) is None:
                    return
                await rerun_queue.replace(tx, run_ids, await _derive(tx, run_ids))


async def watch(services: Services) -> None:
    """Until cancelled, keep changes from piling up for the next reader."""
    await poll(
        lambda: catch_up(services),
        seconds=_POLL_SECONDS,
        failure="The rerun queue could not be brought up to date",
    )


async def check_queue(session: Session) -> AsyncIterator[str]:
    """Runs whose changes still wait are left out."""
    stored = {row["run_id"]: dict(row) for row in await rerun_queue.stored(session)}
    changed = set(await rerun_queue.changed_runs(session))
    settled = [run_id for run_id in await rerun_queue.all_runs(session) if run_id not in changed]
    for start in range(0, len(settled), _RUNS_CHECKED_AT_ONCE):
        run_ids = settled[start : start + _RUNS_CHECKED_AT_ONCE]
        derived = {row["run_id"]: row for row in await _derive(session, run_ids)}
        for run_id in run_ids:
            if stored.get(run_id) != derived.get(run_id):
                yield f"run {run_id}: its row of rerun_queue is missing, spare or different"


def doubts_of(row: CandidateRow) -> Doubts:
    return Doubts(
        could_not_reproduce=row["could_not_reproduce"],
        open_reports=row["open_reports"],
        reporters=row["reporters"],
        disputed=row["disputed"],
        lead=row["lead"],
        field=row["field"],
        impossible=row["impossible"],
        requested=row["requested"],
    )


async def _derive(session: Session, run_ids: Sequence[int]) -> list[QueuedRow]:
    rows = await rerun_queue.candidates(
        session, run_ids, NOTABLE_LEAD, confirming=CONFIRMING, verified=VERIFIED_LEVELS
    )
    return [cast(QueuedRow, dict(row, priority=doubts_of(row).priority)) for row in rows]
