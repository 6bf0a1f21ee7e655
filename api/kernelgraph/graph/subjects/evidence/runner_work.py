"""What a runner asks with its key alone: a job, more time for it, or to give it back."""

from datetime import datetime

import strawberry
from strawberry import ID

from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import attribute, field, input_type, object_type
from kernelgraph.graph.ids import global_id
from kernelgraph.graph.mutations import UserError, mutation, open_to_anyone, user_errors
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.workflows.evidence import rerun_jobs as workflow
from kernelgraph_db.queries.evidence.rerun_jobs import JobRow


@object_type
class RerunLease:
    """A job as its runner sees it. It does not say why the run was chosen."""

    row: strawberry.Private[JobRow]

    @field
    def job(self) -> ID:
        """What the runner's later requests call the job."""
        return global_id("RerunJob", self.row["id"])

    @field
    def run(self) -> Run:
        """The run to rerun."""
        return Run(self.row["run_id"])

    @field
    def leased_at(self) -> datetime:
        """When the runner took it."""
        return self.row["leased_at"]

    @field
    def seconds(self, info: Info) -> float:
        """How long the lease lasts from each renewal."""
        return info.context.settings.rerun_lease_seconds


@input_type
class RunnerRequestInput:
    """A runner's signed request."""

    envelope: JSON = attribute(
        "A DSSE envelope of the type application/vnd.kernelgraph.runner-request.v1+json. Its payload has "
        "`action`, `audience` (this service's address), `issuedAt` and `nonce`. It is good once, for two "
        "minutes."
    )


@object_type
class TakeRerunJobPayload:
    """The outcome of asking for a job."""

    lease: RerunLease | None = attribute("Null when there is nothing for this runner to do.", default=None)
    gpus: list[str] | None = attribute("The catalog's products that the runner's GPU is.", default=None)
    user_errors: list[UserError] = user_errors()


@object_type
class RerunLeasePayload:
    """The outcome of renewing or releasing a job."""

    lease: RerunLease | None = attribute("The lease, if the runner still holds it.", default=None)
    user_errors: list[UserError] = user_errors()


@mutation
@open_to_anyone
async def take_rerun_job(info: Info, input: RunnerRequestInput) -> TakeRerunJobPayload | None:
    """Lease the best job for a GPU. The request has the action `take`, and `gpu`. `recordRerun` ends it."""
    job, gpus = await workflow.take_job(info.context.services, input.envelope)
    return TakeRerunJobPayload(lease=RerunLease(row=job) if job else None, gpus=gpus)


@mutation
@open_to_anyone
async def renew_rerun_job(info: Info, input: RunnerRequestInput) -> RerunLeasePayload | None:
    """Keep a lease from lapsing. The request has the action `renew`, and `job`."""
    job = await workflow.renew_job(info.context.services, input.envelope)
    return RerunLeasePayload(lease=RerunLease(row=job))


@mutation
@open_to_anyone
async def release_rerun_job(info: Info, input: RunnerRequestInput) -> RerunLeasePayload | None:
    """Give a job back, which disputes nothing. The request has the action `release`, `job` and `failure`."""
    await workflow.release_job(info.context.services, input.envelope)
    return RerunLeasePayload()
