"""The rerun queue as it was read before it was stored."""

from typing import NamedTuple

from kernelgraph.domain.agreement import CONFIRMING
from kernelgraph.domain.evidence import VERIFIED_LEVELS
from kernelgraph.domain.rerun_priorities import NOTABLE_LEAD, Doubts
from kernelgraph.workflows.actors import Actor, StaffRole, require
from kernelgraph.workflows.community.rerun_queue import doubts_of
from kernelgraph_db.database import Session
from kernelgraph_db.queries.catalog.gpus import gpu_condition
from kernelgraph_db.queries.community.rerun_queue import CandidateRow, all_runs, candidates


class Candidate(NamedTuple):
    run_id: int
    doubts: Doubts

    def position(self) -> tuple[float, int]:
        return -self.doubts.priority, self.run_id


async def doubted_runs(session: Session, gpu: str | None, notable_lead: float) -> list[CandidateRow]:
    on_gpu = f"select array(select run_id from run_facets where {gpu_condition('gpu', gpu)})"
    run_ids = await (all_runs(session) if gpu is None else session.fetchval(on_gpu.replace("{}", "$1"), gpu))
    return await candidates(session, run_ids, notable_lead, confirming=CONFIRMING, verified=VERIFIED_LEVELS)


async def rerun_candidates(session: Session, actor: Actor | None, gpu: str | None) -> list[Candidate]:
    require(actor, *StaffRole)
    rows = await doubted_runs(session, gpu, NOTABLE_LEAD)
    return sorted((Candidate(row["run_id"], doubts_of(row)) for row in rows), key=Candidate.position)
