"""What a search finds: comparison groups, each with its fit and its best run."""

from enum import Enum

import strawberry

from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import attribute, enum_type, field, object_type
from kernelgraph.graph.execution.projections import projected
from kernelgraph.graph.execution.weights import weighs
from kernelgraph.graph.pagination import After, Before, Connection, First, Last, connection
from kernelgraph.graph.subjects.catalog.operations import OPERATIONS, Operation
from kernelgraph.graph.subjects.catalog.rankings.groups import (
    GROUPS,
    WHOLE_GROUP_WEIGHT,
    ComparisonGroup,
    load_group,
)
from kernelgraph.graph.subjects.catalog.rankings.ranking import RankedRun
from kernelgraph.graph.subjects.catalog.runs.run_loading import load_run
from kernelgraph.graph.subjects.catalog.stored_fields import GROUP, RUN
from kernelgraph_db.paging import Listing
from kernelgraph_db.queries.catalog.search import MatchRow


class Fit(Enum):
    EXACT = 0
    IN_SUITE = 1
    NEARBY = 2


enum_type(
    Fit,
    "How a measured workload answers the case that was asked for.",
    EXACT="It is one case, with every axis and size that was asked for.",
    IN_SUITE="It is a suite with such a case. The value is the whole suite's.",
    NEARBY="The operation has no exact case on this GPU. This is the next below or above, on one axis.",
)


@object_type
class KernelMatch:
    """A comparison group that answers a search. Values of different matches are not comparable."""

    row: strawberry.Private[MatchRow]

    @field
    def fit(self) -> Fit:
        """How well its workload fits."""
        return Fit(self.row["fit"])

    @field
    def differences(self) -> list[str]:
        """How the measured case differs from the one asked for. Empty when the fit is EXACT."""
        row = self.row
        if self.fit() is Fit.IN_SUITE:
            cases = "1 case" if row["case_count"] == 1 else f"{row['case_count']} cases"
            return [f"The value is that of a whole suite of {cases}."]
        return [f"{row['axis']} is {row['measured']}, not {row['asked']}."] if row["axis"] else []

    @field
    @projected(GROUP)
    async def group(self, info: Info) -> ComparisonGroup:
        """The group."""
        return await load_group(info, self.row["group_id"])

    @field
    @projected(RUN)
    async def best(self, info: Info) -> RankedRun:
        """The group's best run that meets the filters on runs, with its rank in the whole group."""
        run_id, rank, tied = self.row["best"]
        group = await info.context.load_existing(GROUPS, self.row["group_id"])
        run = await load_run(info.context, run_id, RUN.columns(info))
        return RankedRun(leader_value=group.leader_value, rank=rank, tied=bool(tied), run=run)


def match_of(row: MatchRow) -> KernelMatch:
    return KernelMatch(row=row)


@object_type
class OperationMatches:
    """The matches of one operation."""

    digest: strawberry.Private[str]
    listing: strawberry.Private[Listing[MatchRow]]

    @field
    async def operation(self, info: Info) -> Operation:
        """The operation."""
        return await info.context.load_existing(OPERATIONS, self.digest)

    @field
    @weighs(WHOLE_GROUP_WEIGHT)
    def matches(
        self, info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[KernelMatch]:
        """Its matches, by fit and then by their axes as numbers."""
        return connection(info, self.listing, match_of, first, after, last, before, parent=self.digest)


@object_type
class TwinMatches:
    """An operation that has matches, together with its twins that have some."""

    members: list[OperationMatches] = attribute("The one that fits best comes first.")
