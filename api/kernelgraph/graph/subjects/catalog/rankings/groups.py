"""Comparison groups: the runs that may be ranked against each other."""

from functools import lru_cache
from typing import Annotated, Self, TypeAlias

import strawberry

from kernelgraph.domain.catalog.measurements import Direction, direction_of, unit_of
from kernelgraph.domain.evidence.ranking import POLICY_VERSION
from kernelgraph.domain.ids import key_of, row_number
from kernelgraph.graph.context import Context, Info, Loader
from kernelgraph.graph.declare import attribute, described, field, field_of, input_type, object_type
from kernelgraph.graph.execution.projections import decided_by, projected, reads
from kernelgraph.graph.execution.weights import SEARCH_WEIGHT, weighs
from kernelgraph.graph.pagination import After, Before, Connection, First, Last
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.subjects.catalog.environments import ENVIRONMENTS, Environment, gpu_filter
from kernelgraph.graph.subjects.catalog.loading import catalog_connection, catalog_loader, lookup_loader
from kernelgraph.graph.subjects.catalog.operations import Operation, load_operation
from kernelgraph.graph.subjects.catalog.orders import CatalogOrder, OrderBy
from kernelgraph.graph.subjects.catalog.protocols import PROTOCOLS, Protocol
from kernelgraph.graph.subjects.catalog.stored_fields import GROUP
from kernelgraph.graph.subjects.catalog.workloads import Workload, load_workload
from kernelgraph_db.paging import Listing
from kernelgraph_db.queries.catalog import axes, groups, leaderboards, orders
from kernelgraph_db.queries.catalog.groups import WHOLE_GROUP, GroupRow

Gpu: TypeAlias = Annotated[str | None, described("Only on this GPU product, as in `NVIDIA B200` or `b200`.")]
LeaderboardsOnly: TypeAlias = Annotated[bool, described("Leave out each group that is the `twinOf` another.")]

# In nodes, for a field that gives little but reads a row for each of a group's runs or records.
WHOLE_GROUP_WEIGHT = 200


@object_type
class ComparisonGroup(Node):
    """The runs that share a workload, a protocol, an environment and a primary metric."""

    # For a plan, which may have had more columns selected.
    row: strawberry.Private[GroupRow | None] = None
    row_id: strawberry.Private[int]
    comparison_key: strawberry.Private[str | None]
    protocol_digest: strawberry.Private[str]
    environment_digest: strawberry.Private[str]
    operation_digest: strawberry.Private[str | None]
    view_sizes: strawberry.Private[list[int]]
    leader_id: strawberry.Private[int | None]
    leader_value: strawberry.Private[float | None]
    # The standings that this was read with hold from the first of these publications to the second.
    changed_in: strawberry.Private[int]
    read_in: strawberry.Private[int]

    workload_digest: str = attribute("The workload's digest, known even while its manifest is not.")
    metric_key: str = attribute("The primary metric as `metric:statistic:unit`, or `none`.")
    run_count: int = attribute("How many runs it has, ranked or not.")

    @classmethod
    def of(cls, row: GroupRow) -> Self:
        return cls(
            row=row,
            row_id=row["group_id"],
            comparison_key=row["group_key"],
            protocol_digest=row["protocol_digest"],
            environment_digest=row["environment_digest"],
            operation_digest=row["operation_digest"],
            view_sizes=row["view_sizes"],
            leader_id=row["leader_id"],
            leader_value=row["leader_value"],
            changed_in=row["group_publication"],
            read_in=row["latest"],
            workload_digest=row["workload_digest"],
            metric_key=row["metric_key"],
            run_count=row["run_count"],
        )

    def key(self) -> int:
        return self.row_id

    def holds_in(self, publication: int) -> bool:
        """Whether the group stood at that publication as it did when this was read."""
        return self.changed_in <= publication <= self.read_in

    @field
    def policy_version(self) -> str:
        """The version of the rules that it is ranked by."""
        return POLICY_VERSION

    @field
    def ranked_count(self) -> int:
        """How many of its runs rank."""
        return self.view_sizes[0]

    @field
    def lower_is_better(self) -> bool | None:
        """True for durations and false for rates. Null for any other metric, which is not ranked."""
        direction = direction_of(unit_of(self.metric_key))
        return None if direction is None else direction is Direction.LOWER_IS_BETTER

    @field
    @decided_by("protocol_digest")
    async def protocol(self, info: Info) -> Protocol:
        """How its runs were measured."""
        return await info.context.load_existing(PROTOCOLS, self.protocol_digest)

    @field
    @decided_by("environment_digest")
    async def environment(self, info: Info) -> Environment:
        """What its runs were measured on."""
        return await info.context.load_existing(ENVIRONMENTS, self.environment_digest)

    @field
    async def workload(self, info: Info) -> Workload | None:
        """What its runs were given; null until that manifest is imported."""
        return await load_workload(info.context, self.workload_digest)

    @field
    async def operation(self, info: Info) -> Operation | None:
        """The workload's operation; null until both manifests are imported."""
        return await load_operation(info.context, self.operation_digest)


@field_of(ComparisonGroup, name="key")
def comparison_key(root: ComparisonGroup) -> str | None:
    """The digest that names this group in any catalog. It needs the workload, and is null until then."""
    return root.comparison_key


@lru_cache(maxsize=256)
def _by_id(columns: frozenset[str]) -> Loader[int, ComparisonGroup]:
    return catalog_loader(groups.columns_by_id, ComparisonGroup.of, columns)


@lru_cache(maxsize=256)
def _by_key(columns: frozenset[str]) -> Loader[str, ComparisonGroup]:
    return lookup_loader(groups.by_key(columns), ComparisonGroup.of)


GROUPS = _by_id(WHOLE_GROUP)


async def load_group(info: Info, group_id: int) -> ComparisonGroup:
    """For a resolver that is `projected(GROUP)`."""
    return await info.context.load_existing(_by_id(GROUP.columns(info)), group_id)


@node_loader("ComparisonGroup")
async def _load_node(context: Context, key: str) -> ComparisonGroup | None:
    number = row_number(key)
    return None if number is None else await context.load(GROUPS, number)


@field_of(Query)
@projected(GROUP)
async def comparison_group(
    info: Info, key: Annotated[str, described("The comparison key, or the group's id.")]
) -> ComparisonGroup | None:
    """One comparison group, or null."""
    if not key.startswith("sha256:") and (number := key_of(key, "ComparisonGroup")):
        return await info.context.load(_by_id(GROUP.columns(info)), row_number(number) or 0)
    return await info.context.load(_by_key(GROUP.columns(info)), key)


@input_type
class AxisRange:
    """Bounds on the size of one axis. A suite is within them when any of its cases is."""

    axis: str = attribute("The axis's name.")
    min: float | None = attribute("The least size, itself included.", default=None)
    max: float | None = attribute("The greatest size, itself included.", default=None)


def _arranged(
    listing: Listing[GroupRow], leaderboards_only: bool, order: CatalogOrder | None
) -> Listing[GroupRow]:
    if leaderboards_only:
        listing = leaderboards.without_twins(listing)
    return listing if order is None else orders.groups_in_order(listing, order.value)


@field_of(Query, name="comparisonGroups")
@weighs(SEARCH_WEIGHT, when="orderBy")
@projected(GROUP)
async def list_groups(
    info: Info,
    operation: Annotated[str | None, described("Only of the operation with this slug.")] = None,
    gpu: Gpu = None,
    source: Annotated[str | None, described("Only with a run from the source with this slug.")] = None,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
    leaderboards_only: LeaderboardsOnly = False,
    order_by: OrderBy = None,
) -> Connection[ComparisonGroup]:
    """Comparison groups, in the order in which they arrived."""
    products = await gpu_filter(info.context, gpu)
    listing = groups.groups(operation=operation, gpu=products, source=source, names=GROUP.columns(info))
    listing = _arranged(listing, leaderboards_only, order_by)
    return catalog_connection(info, listing, ComparisonGroup.of, first, after, last, before)


@field_of(Operation, name="comparisonGroups")
@projected(GROUP)
@reads()
async def list_groups_of_operation(
    root: Operation,
    info: Info,
    gpu: Gpu = None,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
    leaderboards_only: LeaderboardsOnly = False,
    order_by: OrderBy = None,
    within: Annotated[AxisRange | None, described("Only those with a case in this range.")] = None,
) -> Connection[ComparisonGroup]:
    """Its comparison groups, in the order in which they arrived."""
    listing = groups.groups(
        gpu=await gpu_filter(info.context, gpu), of_operation=True, names=GROUP.columns(info)
    )
    if within is not None:
        listing = axes.groups_in_range(listing, within.axis, within.min, within.max)
    listing = _arranged(listing, leaderboards_only, order_by)
    return catalog_connection(
        info, listing, ComparisonGroup.of, first, after, last, before, parent=root.digest
    )
