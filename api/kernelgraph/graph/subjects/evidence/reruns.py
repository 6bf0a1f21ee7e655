"""Signed reruns, and the history of evidence that follows from them."""

import json
from datetime import datetime
from functools import lru_cache
from typing import Annotated, TypeAlias

from kernelgraph.domain.catalog.measurements import primary_measurement
from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.envelopes import Envelope
from kernelgraph.domain.evidence.levels import Evidence, EvidenceLevel, explain
from kernelgraph.domain.evidence.statements import Statement
from kernelgraph.domain.manifests.identity import RunDocument
from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import Sql, attribute, field, field_of, input_type, object_type
from kernelgraph.graph.mutations import UserError, mutation, open_to_anyone, user_errors
from kernelgraph.graph.pagination import Connection
from kernelgraph.graph.roots import Node
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.stored.declarations import column, extends, joined, lists, public_node, stored_type
from kernelgraph.graph.stored.objects import Stored
from kernelgraph.graph.subjects.catalog.runs.agreements import Agreement, agreement_of
from kernelgraph.graph.subjects.catalog.runs.measurements import Measurement
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.evidence.runners import Runner
from kernelgraph.workflows.evidence import reruns as workflow
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.catalog import tables
from kernelgraph_db.queries.evidence import reruns as queries

_Envelope: TypeAlias = Annotated[str, Sql("reruns.envelope")]


@lru_cache(maxsize=1)  # A rerun's fields are built one after the other.
def _signed(envelope: str) -> RunDocument:
    return Statement.from_stored(Envelope.from_json(json.loads(envelope)).payload).rerun


@stored_type(queries.RERUN)
class Rerun(Stored, Node):
    """A run measured again by a registered runner, and signed. It never enters a ranking."""

    run: Run = joined("reruns.run_id", "The run that was rerun.")
    runner: Runner = joined("reruns.runner_id", "Who signed it. The rerun is void if this runner is revoked.")
    envelope: JSON = column(
        "reruns.envelope", "The DSSE envelope, which anyone can check with the runner's public key."
    )
    observed_at: datetime = column(
        "reruns.observed_at",
        "When it ran, as the runner signed. Of a runner's reruns, the newest by this time counts.",
    )
    recorded_at: datetime = column("reruns.recorded_at", "When it was stored here.")

    @field
    @staticmethod
    def agreement(stored: Annotated[str, Sql("reruns.agreement")]) -> Agreement:
        """How it compares with the run, by the tolerance in force when it was recorded."""
        return agreement_of(stored)

    @field
    @staticmethod
    def status(envelope: _Envelope) -> RunStatus:
        """Whether the kernel passed this time."""
        return RunStatus(_signed(envelope).run.spec["status"])

    @field
    @staticmethod
    def observed(envelope: _Envelope) -> Measurement | None:
        """Its primary measurement. Null when it measured nothing."""
        primary = primary_measurement(_signed(envelope).run.spec)
        return None if primary is None else Measurement.of(primary)

    @field
    @staticmethod
    def gpu(envelope: _Envelope) -> str:
        """The GPU product that it ran on."""
        return str(_signed(envelope).environment.spec["hardware"]["product"])


public_node(Rerun)


@stored_type(tables.LISTED)
class EvidenceChange(Stored):
    """A run's evidence from one instant on."""

    at: datetime = column("change.at", "When the change was stored.")
    level: EvidenceLevel = column("change.level", "The level from then on.")
    disputed: bool = column("change.disputed", "Whether the run was disputed from then on.")
    rerun: Rerun | None = joined("change.rerun_id", "The rerun that caused it, if one did.")

    @field
    @staticmethod
    def reason(
        stored: Annotated[str | None, Sql("change.reason")], level: Annotated[str, Sql("change.level")]
    ) -> str:
        """What brought the change about."""
        return stored or explain(None, Evidence(EvidenceLevel[level]))


@extends(Run)
class _Dispute:
    disputed: bool = column(
        "standings.disputed",
        "Whether the newest controlled rerun that counts contradicts the run. Its rank is not affected.",
    )


@field_of(Run)
@lists(Connection[Rerun])
def reruns() -> Objects:
    """Its controlled reruns, the last recorded first. Void ones and those not comparable are listed too."""
    return queries.OF_RUN


@field_of(Run)
@lists(list[EvidenceChange])
def evidence_history() -> Objects:
    """The level that it was published with, then each change of level or of dispute."""
    return queries.EVIDENCE_HISTORY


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
    row = await workflow.record_rerun(info.context.services, input.envelope)
    return RerunPayload(rerun=Rerun.with_record(row))
