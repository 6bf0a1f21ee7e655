"""Signed reruns, and the history of evidence that follows from them."""

import json
from datetime import datetime
from functools import cached_property

import strawberry

from kernelgraph.domain.catalog.measurements import primary_measurement
from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.envelopes import Envelope
from kernelgraph.domain.evidence.levels import Evidence, EvidenceLevel, explain
from kernelgraph.domain.evidence.statements import Statement
from kernelgraph.domain.manifests import RunDocument
from kernelgraph.domain.reproduction import agreement as agreements
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, field, field_of, input_type, object_type
from kernelgraph.graph.execution.projections import reads
from kernelgraph.graph.ids import row_number
from kernelgraph.graph.mutations import UserError, mutation, open_to_anyone, user_errors
from kernelgraph.graph.pagination import After, Before, Connection, First, Last, connection
from kernelgraph.graph.roots import Node, node_loader
from kernelgraph.graph.row_loaders import objects_by_id, rows_by
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.runs.agreements import Agreement
from kernelgraph.graph.subjects.catalog.runs.measurements import Measurement
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import load_run
from kernelgraph.graph.subjects.evidence.runners import Runner, load_runner
from kernelgraph.workflows.evidence import reruns as workflow
from kernelgraph_db.queries.evidence import reruns as queries
from kernelgraph_db.queries.evidence.reruns import HistoryRow, RerunRow


@object_type
class Rerun(Node):
    """A run measured again by a registered runner, and signed. It never enters a ranking."""

    row: strawberry.Private[RerunRow]

    def key(self) -> int:
        return self.row["id"]

    @cached_property
    def signed(self) -> RunDocument:
        return Statement.from_stored(Envelope.from_json(json.loads(self.row["envelope"])).payload).rerun

    @field
    async def run(self, info: Info) -> Run:
        """The run that was rerun."""
        return await load_run(info.context, self.row["run_id"])

    @field
    async def runner(self, info: Info) -> Runner:
        """Who signed it. The rerun is void if this runner is revoked."""
        return await load_runner(info.context, self.row["runner_id"])

    @field
    def agreement(self) -> Agreement:
        """How it compares with the run, by the tolerance in force when it was recorded."""
        return Agreement(agreement=agreements.Agreement.from_json(json.loads(self.row["agreement"])))

    @field
    def envelope(self) -> JSON:
        """The DSSE envelope, which anyone can check with the runner's public key."""
        return json.loads(self.row["envelope"])

    @field
    def status(self) -> RunStatus:
        """Whether the kernel passed this time."""
        return RunStatus(self.signed.run.spec["status"])

    @field
    def observed(self) -> Measurement | None:
        """Its primary measurement. Null when it measured nothing."""
        primary = primary_measurement(self.signed.run.spec)
        return None if primary is None else Measurement.of(primary)

    @field
    def gpu(self) -> str:
        """The GPU product that it ran on."""
        return str(self.signed.environment.spec["hardware"]["product"])

    @field
    def observed_at(self) -> datetime:
        """When it ran, as the runner signed. Of a runner's reruns, the newest by this time counts."""
        return self.row["observed_at"]

    @field
    def recorded_at(self) -> datetime:
        """When it was stored here."""
        return self.row["recorded_at"]


_reruns = objects_by_id(queries.by_ids, lambda row: Rerun(row=row))


async def load_rerun(context: Context, rerun_id: int | None) -> Rerun | None:
    return None if rerun_id is None else await context.load(_reruns, rerun_id)


@node_loader("Rerun")
async def _rerun_node(context: Context, key: str) -> Rerun | None:
    return await load_rerun(context, row_number(key))


@object_type
class EvidenceChange:
    """A run's evidence from one instant on."""

    rerun_id: strawberry.Private[int | None]
    at: datetime = attribute("When the change was stored.")
    level: EvidenceLevel = attribute("The level from then on.")
    disputed: bool = attribute("Whether the run was disputed from then on.")
    reason: str = attribute("What brought the change about.")

    @field
    async def rerun(self, info: Info) -> Rerun | None:
        """The rerun that caused it, if one did."""
        return await load_rerun(info.context, self.rerun_id)


def _change_of(row: HistoryRow) -> EvidenceChange:
    level = EvidenceLevel[row["level"]]
    return EvidenceChange(
        rerun_id=row["rerun_id"],
        at=row["stored_at"],
        level=level,
        disputed=row["disputed"],
        reason=row["reason"] or explain(None, Evidence(level)),
    )


_histories = rows_by("run_id", queries.evidence_histories)


@field_of(Run)
def disputed(root: Run) -> bool:
    """Whether the newest controlled rerun that counts contradicts the run. Its rank is not affected."""
    return root.row["disputed"]


@field_of(Run)
@reads()
def reruns(
    root: Run, info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
) -> Connection[Rerun]:
    """Its controlled reruns, the last recorded first. Void ones and those not comparable are listed too."""
    return connection(
        info, queries.OF_RUN, lambda row: Rerun(row=row), first, after, last, before, parent=root.row_id
    )


@field_of(Run)
@reads()
async def evidence_history(root: Run, info: Info) -> list[EvidenceChange]:
    """The level that it was published with, then each change of level or of dispute."""
    return list(map(_change_of, await info.context.load_existing(_histories, root.row_id)))


@input_type
class RecordRerunInput:
    """A runner's signed result."""

    envelope: JSON = attribute(
        "A DSSE envelope around an in-toto statement. Its subject is the run's digest, its predicate type "
        "urn:kernelgraph:rerun:v1, and its predicate the rerun as a run document."
    )


@object_type
class RerunPayload:
    """The outcome of sending a rerun."""

    rerun: Rerun | None = attribute(
        "The rerun; the first one, if this payload was sent before.", default=None
    )
    user_errors: list[UserError] = user_errors()


@mutation
@open_to_anyone
async def record_rerun(info: Info, input: RecordRerunInput) -> RerunPayload | None:
    """Store a controlled rerun. It takes no account, since a registered runner's signature vouches for it."""
    return RerunPayload(rerun=Rerun(row=await workflow.record_rerun(info.context.services, input.envelope)))
