"""Records: each change of a comparison group's best value."""

from datetime import datetime
from typing import Annotated, Self, TypeAlias

import strawberry

from kernelgraph.domain.evidence.records import RecordCause
from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import attribute, described, enum_type, field, field_of, object_type
from kernelgraph.graph.execution.projections import projected, reads
from kernelgraph.graph.execution.weights import weighs
from kernelgraph.graph.pagination import After, Before, Connection, First, Last
from kernelgraph.graph.roots import Query
from kernelgraph.graph.subjects.catalog.environments import gpu_filter
from kernelgraph.graph.subjects.catalog.implementations import Implementation
from kernelgraph.graph.subjects.catalog.loading import catalog_connection
from kernelgraph.graph.subjects.catalog.projects import Project
from kernelgraph.graph.subjects.catalog.rankings.groups import (
    WHOLE_GROUP_WEIGHT,
    ComparisonGroup,
    Gpu,
    load_group,
)
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import load_optional_run
from kernelgraph.graph.subjects.catalog.stored_fields import GROUP, RUN
from kernelgraph.workflows.errors import BadInput
from kernelgraph_db.paging import Listing
from kernelgraph_db.queries.catalog import groups, leaderboards
from kernelgraph_db.queries.catalog.groups import RecordRow
from kernelgraph_db.queries.catalog.records import OF_IMPLEMENTATION, OF_PROJECT, filtered_records, still_held

Held: TypeAlias = Annotated[bool, described("Only the records that still stand.")]

enum_type(
    RecordCause,
    "Why a group's best value changed.",
    NEW_RUN="A better run arrived, or the group's first.",
    RETRACTION="The run that held the record was retracted.",
    SUPERSESSION="The run that held the record was replaced.",
)


@object_type
class RecordEvent:
    """A change of a group's best value. Equalling the best is not one."""

    row: strawberry.Private[RecordRow]

    at: datetime = attribute("When the run was observed (or accepted, if submitted), or the correction made.")
    cause: RecordCause = attribute("Why the best value changed.")

    @classmethod
    def of(cls, row: RecordRow) -> Self:
        return cls(row=row, at=row["at"], cause=RecordCause(row["cause"]))

    @field
    @projected(GROUP)
    async def group(self, info: Info) -> ComparisonGroup:
        """The group whose record it is."""
        return await load_group(info, self.row["group_id"])

    @field
    @projected(RUN)
    async def run(self, info: Info) -> Run | None:
        """The run that holds the record from then on; null when no run was left."""
        return await load_optional_run(info.context, self.row["run_id"], RUN.columns(info))

    @field
    @projected(RUN)
    async def previous(self, info: Info) -> Run | None:
        """The run that held it until then; null when there was none."""
        return await load_optional_run(info.context, self.row["previous_id"], RUN.columns(info))


def record_connection(
    info: Info,
    listing: Listing[RecordRow],
    held: bool,
    first: int | None,
    after: str | None,
    last: int | None,
    before: str | None,
    parent: str | None = None,
) -> Connection[RecordEvent]:
    listing = still_held(listing) if held else listing
    return catalog_connection(info, listing, RecordEvent.of, first, after, last, before, parent=parent)


async def count_held(info: Info, listing: Listing[RecordRow], parent: str | None = None) -> int:
    return await record_connection(info, listing, True, 0, None, None, None, parent).count()


@field_of(Query, name="records")
async def list_records(
    info: Info,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
    gpu: Gpu = None,
    project: Annotated[str | None, described("Only those set by the project with this slug.")] = None,
    operation: Annotated[str | None, described("Only of the operation with this slug.")] = None,
    held: Held = False,
) -> Connection[RecordEvent]:
    """The records of every group, newest first."""
    listing = filtered_records(gpu=await gpu_filter(info.context, gpu), project=project, operation=operation)
    return record_connection(info, listing, held, first, after, last, before)


@field_of(Project, name="records")
def records_of_project(
    root: Project,
    info: Info,
    held: Held = False,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[RecordEvent]:
    """The records that its runs have set, newest first."""
    return record_connection(info, OF_PROJECT, held, first, after, last, before, root.digest)


@field_of(Project, name="recordsHeld")
async def records_held_by_project(root: Project, info: Info) -> int:
    """In how many groups one of its runs holds the record now."""
    return await count_held(info, OF_PROJECT, root.digest)


@field_of(Implementation, name="records")
@reads()
def records_of_implementation(
    root: Implementation,
    info: Info,
    held: Held = False,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[RecordEvent]:
    """The records that its runs have set, newest first."""
    return record_connection(info, OF_IMPLEMENTATION, held, first, after, last, before, root.digest)


@field_of(Implementation, name="recordsHeld")
@reads()
async def records_held_by_implementation(root: Implementation, info: Info) -> int:
    """In how many groups one of its runs holds the record now."""
    return await count_held(info, OF_IMPLEMENTATION, root.digest)


@field_of(ComparisonGroup, name="records")
@weighs(WHOLE_GROUP_WEIGHT, when="outline")
def records_of_group(
    root: ComparisonGroup,
    info: Info,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
    newest_first: Annotated[bool, described("Turn the order round.")] = False,
    outline: Annotated[
        int | None,
        described(
            "If it has more records than this, give at most this many, as for a plot: "
            "the first, and the last of each of equal periods."
        ),
    ] = None,
) -> Connection[RecordEvent]:
    """Its records, oldest first."""
    if outline is not None and outline < 2:
        raise BadInput("outline must be at least 2, for the first record and the last.")
    listing = groups.RECORDS_OF_GROUP if outline is None else leaderboards.record_outline(outline)
    listing = listing._replace(descending=newest_first)
    return catalog_connection(info, listing, RecordEvent.of, first, after, last, before, parent=root.row_id)
