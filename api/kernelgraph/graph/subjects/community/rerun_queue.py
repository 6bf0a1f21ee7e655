"""The queue of runs that are most worth a controlled rerun."""

from typing import Annotated

import strawberry

from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.cursors import Paging
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.loaders import Loader
from kernelgraph.graph.pagination import Connection, connection
from kernelgraph.graph.subjects.catalog.environments import gpu_filter
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.review import Review
from kernelgraph.workflows.community.rerun_queue import current_queue, doubts_of
from kernelgraph_db.paging import Listing
from kernelgraph_db.queries.catalog.gpus import GpuFilter
from kernelgraph_db.queries.community.rerun_queue import QueuedRow


@object_type
class RerunCandidate:
    """A run that is worth a controlled rerun."""

    run_id: strawberry.Private[int]
    reasons: list[str] = attribute("Why, in plain sentences.")

    @field
    def run(self) -> Run:
        """The run."""
        return Run(self.run_id)


async def _load_queues(
    context: Context, gpus: list[GpuFilter | None]
) -> dict[GpuFilter | None, Listing[QueuedRow]]:
    return {gpu: await current_queue(context.services, context.actor, gpu) for gpu in gpus}


def _candidate(row: QueuedRow) -> RerunCandidate:
    return RerunCandidate(run_id=row["run_id"], reasons=doubts_of(row).reasons)


_queues = Loader(_load_queues)


@field_of(Review)
async def rerun_queue(
    info: Info,
    paging: Paging,
    gpu: Annotated[
        str | None, described('Only runs on this GPU product, as in "NVIDIA A100" or "a100".')
    ] = None,
) -> Connection[RerunCandidate]:
    """Runs that are disputed, doubted or far ahead, the most worth GPU time first. For any staff role."""
    queue = await info.context.load_existing(_queues, await gpu_filter(info.context, gpu))
    return connection(info, queue, _candidate, paging)
