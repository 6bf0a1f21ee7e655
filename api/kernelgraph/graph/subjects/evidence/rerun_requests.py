"""Curators' requests for reruns, and whether runners are offered a run of the queue."""

from strawberry import ID

from kernelgraph.domain.evidence.rerun_jobs import Obstacle
from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import attribute, field_of, input_type, object_type
from kernelgraph.graph.loaders import rows_by_id
from kernelgraph.graph.mutations import UserError, mutation, user_errors
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.community.rerun_queue import RerunCandidate
from kernelgraph.workflows.evidence import rerun_requests as workflow
from kernelgraph_db.queries.catalog import rerunnable

_rerunnable = rows_by_id(rerunnable.by_ids)


@field_of(RerunCandidate)
async def obstacle(root: RerunCandidate, info: Info) -> str | None:
    """Why no runner is offered it, as a sentence. Null when runners are."""
    name = (await info.context.load_existing(_rerunnable, root.run_id))["obstacle"]
    return name and Obstacle[name].value


@field_of(RerunCandidate)
async def requested(root: RerunCandidate, info: Info) -> bool:
    """Whether a curator has asked for a rerun, and has not withdrawn that."""
    return (await info.context.load_existing(_rerunnable, root.run_id))["requested"]


@input_type
class RerunRequestInput:
    """A run, and a curator's reason."""

    run: ID = attribute("The run's id, UUID, digest or digest prefix.")
    reason: str = attribute("Why, for the audit log. No runner sees it.")


@object_type
class RerunRequestPayload:
    """The outcome of asking for a rerun, or of withdrawing that."""

    run: Run | None = attribute("The run.", default=None)
    user_errors: list[UserError] = user_errors()


@mutation
async def request_rerun(info: Info, input: RerunRequestInput) -> RerunRequestPayload | None:
    """Put a run in the rerun queue, and let runners have it even if it was submitted. For curators."""
    context = info.context
    run_id = await workflow.request_rerun(context.services, context.actor, input.run, input.reason)
    return RerunRequestPayload(run=Run(run_id))


@mutation
async def withdraw_rerun_request(info: Info, input: RerunRequestInput) -> RerunRequestPayload | None:
    """Undo `requestRerun`. For curators."""
    context = info.context
    run_id = await workflow.withdraw_rerun_request(context.services, context.actor, input.run, input.reason)
    return RerunRequestPayload(run=Run(run_id))
