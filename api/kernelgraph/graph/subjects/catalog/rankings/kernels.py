"""An operation's kernels: all of them, the one that leads most, and each one's values along an axis."""

from typing import Annotated, Any

import strawberry

from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.execution.projections import projected, reads
from kernelgraph.graph.execution.weights import weighs
from kernelgraph.graph.pagination import After, Before, Connection, First, Last, load_page
from kernelgraph.graph.subjects.catalog.axes import main_axis
from kernelgraph.graph.subjects.catalog.environments import gpu_filter
from kernelgraph.graph.subjects.catalog.implementations import IMPLEMENTATIONS, Implementation
from kernelgraph.graph.subjects.catalog.loading import catalog_connection
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.protocols import PROTOCOLS, Protocol
from kernelgraph.graph.subjects.catalog.rankings.groups import WHOLE_GROUP_WEIGHT, Gpu
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import load_run
from kernelgraph.graph.subjects.catalog.stored_fields import RUN
from kernelgraph_db.paging import Window
from kernelgraph_db.queries.catalog import kernels, runs
from kernelgraph_db.queries.catalog.kernels import SeriesRow


@object_type
class BestKernel:
    """The kernel that ranks first in the most groups of an operation. No value is compared across groups."""

    run_id: strawberry.Private[int]

    groups_led: int = attribute("In how many groups it ranks first, alone or tied.")
    group_count: int = attribute("How many groups have a ranked run.")

    @field
    @projected(RUN)
    async def run(self, info: Info) -> Run:
        """Its run in the group that it leads with the most rivals, and of those the largest shape."""
        return await load_run(info.context, self.run_id, RUN.columns(info))


@object_type
class SeriesPoint:
    """A kernel's best run on one case."""

    size: float = attribute("The case's size on the series' axis. Cases that differ on another can share it.")
    value: float = attribute("The run's primary value.")
    rank: int = attribute("The run's rank in its own group.")
    run: Run = attribute("The run.")


@object_type
class Series:
    """One line of a plot: a kernel's values on one GPU, by one protocol and metric. Suites have no part."""

    row: strawberry.Private[SeriesRow]
    operation_digest: strawberry.Private[str]

    axis: str = attribute("The axis that gives each point's size.")
    gpu: str = attribute("The GPU product.")
    metric_key: str = attribute("What the values are, as `metric:statistic:unit`.")

    @field
    async def implementation(self, info: Info) -> Implementation | None:
        """The kernel; null until its manifest is imported."""
        return await info.context.load(IMPLEMENTATIONS, self.row["implementation_digest"])

    @field
    async def protocol(self, info: Info) -> Protocol:
        """How the values were measured."""
        return await info.context.load_existing(PROTOCOLS, self.row["protocol_digest"])

    @field
    @projected(RUN)
    def points(
        self, info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[SeriesPoint]:
        """One for each group in which the kernel ranks, smallest size first."""
        line = kernels.points(self.axis, self.operation_digest, self.row)
        listing = runs.with_columns(line, RUN.columns(info) | {"rank", "value"})
        kernel = self.row["implementation_digest"]
        return catalog_connection(info, listing, _point, first, after, last, before, parent=kernel)


def _point(row: Any) -> SeriesPoint:
    return SeriesPoint(size=float(row["key0"]), value=row["value"], rank=row["rank"], run=Run(row=row))


@field_of(Operation)
@reads()
def implementations(
    root: Operation,
    info: Info,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[Implementation]:
    """The kernels that are written for it, measured or not, by digest."""
    listing = kernels.IMPLEMENTATIONS_OF_OPERATION
    return catalog_connection(
        info, listing, Implementation.of, first, after, last, before, parent=root.digest
    )


@field_of(Operation)
@reads()
async def best_kernel(root: Operation, info: Info, gpu: Gpu = None) -> BestKernel | None:
    """The kernel that leads the most of its groups, and then the largest. Null when no run ranks."""
    listing = kernels.leading_kernels(await gpu_filter(info.context, gpu))
    for row in await load_page(info.context, listing, Window(0), root.digest):
        return BestKernel(run_id=row["run_id"], groups_led=row["groups_led"], group_count=row["group_count"])
    return None


@field_of(Operation)
@weighs(WHOLE_GROUP_WEIGHT)
@reads()
async def series(
    root: Operation,
    info: Info,
    axis: Annotated[str | None, described("The axis to plot against; `mainAxis` if left out.")] = None,
    gpu: Gpu = None,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[Series]:
    """Lines for a plot of value against an axis. The kernels that lead the most cases come first."""
    name = axis or await main_axis(root, info) or ""

    def line(row: SeriesRow) -> Series:
        return Series(
            row=row, operation_digest=root.digest, axis=name, gpu=row["gpu"], metric_key=row["metric_key"]
        )

    listing = kernels.series(name, await gpu_filter(info.context, gpu))
    return catalog_connection(info, listing, line, first, after, last, before, parent=root.digest)
