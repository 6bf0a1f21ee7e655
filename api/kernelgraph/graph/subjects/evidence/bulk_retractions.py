"""Retracting many runs in one act."""

import strawberry
from strawberry import ID

from kernelgraph.graph.context import Info
from kernelgraph.graph.cursors import Paging
from kernelgraph.graph.declare import attribute, field, input_type, object_type
from kernelgraph.graph.ids import row_of
from kernelgraph.graph.mutations import UserError, mutation, user_errors
from kernelgraph.graph.pagination import Connection, list_connection
from kernelgraph.graph.retries import idempotency_key_field
from kernelgraph.graph.stored.declarations import lists
from kernelgraph.graph.subjects.catalog.rankings.groups import ComparisonGroup
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.evidence.corrections import RankChange
from kernelgraph.workflows.evidence import bulk_retractions
from kernelgraph.workflows.evidence.bulk_retractions import BulkRetraction
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.evidence.bulk_retractions import RecordChangeRow, runs_among

_NOTHING = BulkRetraction([], [], [], None)


@object_type
class RecordChange:
    """A group whose best value a retraction changes."""

    row: strawberry.Private[RecordChangeRow]

    @field
    def group(self) -> ComparisonGroup:
        """The group."""
        return ComparisonGroup(self.row["group_id"])

    @field
    def before(self) -> Run | None:
        """The run that held the record."""
        return Run.of(self.row["previous_id"])

    @field
    def after(self) -> Run | None:
        """The run that holds it afterwards; null when no ranked run is left."""
        return Run.of(self.row["run_id"])


@object_type
class RetractRunsPayload:
    """The outcome of retracting many runs, or after a dry run what it would be."""

    outcome: strawberry.Private[BulkRetraction] = _NOTHING
    retracted_count: int | None = attribute(
        "How many runs it retracts, without those that were.", default=None
    )
    preview_token: str | None = attribute("Stands for this outcome: send it to confirm.", default=None)
    user_errors: list[UserError] = user_errors()

    @field
    @lists(Connection[Run])
    def runs(self) -> Objects:
        """The runs that it retracts, as they are now. The latest observed comes first."""
        return runs_among(self.outcome.run_ids)

    @field
    def rank_changes(self, info: Info, paging: Paging) -> Connection[RankChange]:
        """Whose rank changes, in the order in which the runs arrived."""
        return list_connection(
            info,
            "rankChanges",
            self.outcome.rank_changes,
            lambda change: (change.run_id,),
            ["bigint"],
            lambda change: RankChange(**change._asdict()),
            paging,
        )

    @field
    def record_changes(self, info: Info, paging: Paging) -> Connection[RecordChange]:
        """One for each group whose best value changes."""
        return list_connection(
            info,
            "recordChanges",
            self.outcome.record_changes,
            lambda row: (row["group_id"],),
            ["bigint"],
            lambda row: RecordChange(row=row),
            paging,
        )


@input_type
class RetractRunsInput:
    """Either runs, or every run under an advisory."""

    runs: list[ID] | None = attribute("Each run's id, UUID, digest or digest prefix.", default=None)
    advisory: ID | None = attribute("The id of an advisory that is in force.", default=None)
    reason: str = attribute("Why. It shows on each run.")
    dry_run: bool = attribute("Show what would change, and store nothing.", default=False)
    preview_token: str | None = attribute(
        "From a dry run. If the outcome is no longer that one, nothing is retracted.", default=None
    )
    idempotency_key: str | None = idempotency_key_field()


@mutation
async def retract_runs(info: Info, input: RetractRunsInput) -> RetractRunsPayload | None:
    """Take many runs out of their rankings, for good: all of them or none. For curators."""
    outcome = await bulk_retractions.retract_runs(
        info.context.services,
        info.context.actor,
        input.reason,
        references=input.runs,
        advisory_id=None if input.advisory is None else row_of(input.advisory, "Advisory"),
        dry_run=input.dry_run,
        previewed=input.preview_token,
        idempotency_key=input.idempotency_key,
    )
    return RetractRunsPayload(
        outcome=outcome, retracted_count=len(outcome.run_ids), preview_token=outcome.preview_token
    )
