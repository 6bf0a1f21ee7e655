"""Comparison groups: the runs that may be ranked against each other."""

from typing import Annotated, TypeAlias

from kernelgraph.domain.catalog.measurements import Direction, direction_of, unit_of
from kernelgraph.domain.evidence.ranking import POLICY_VERSION
from kernelgraph.domain.ids import key_of, row_number
from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import Sql, attribute, described, field, field_of, input_type
from kernelgraph.graph.execution.weights import SEARCH_WEIGHT, weighs
from kernelgraph.graph.pagination import Connection
from kernelgraph.graph.roots import Node, Query
from kernelgraph.graph.stored.declarations import column, joined, lists, public_node, stored_type
from kernelgraph.graph.stored.objects import Stored
from kernelgraph.graph.subjects.catalog.environments import Environment, gpu_filter
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.orders import CatalogOrder, OrderBy
from kernelgraph.graph.subjects.catalog.protocols import Protocol
from kernelgraph.graph.subjects.catalog.workloads import Workload
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.catalog import axes, groups, leaderboards, orders, tables

Gpu: TypeAlias = Annotated[str | None, described("Only on this GPU product, as in `NVIDIA B200` or `b200`.")]
LeaderboardsOnly: TypeAlias = Annotated[
    bool, described("Leave out the groups of failed runs that are shown on another's leaderboard.")
]
MetricKey: TypeAlias = Annotated[str, Sql("comparison_groups.metric_key")]

# In nodes, for a field that gives little but reads a row for each of a group's runs or records.
WHOLE_GROUP_WEIGHT = 200


@stored_type(tables.GROUP)
class ComparisonGroup(Stored, Node):
    """The runs that share a workload, a protocol, an environment and a primary metric."""

    workload_digest: str = column(
        "comparison_groups.workload_digest", "The workload's digest, known even while its manifest is not."
    )
    metric_key: str = column(
        "comparison_groups.metric_key", "The primary metric as `metric:statistic:unit`, or `none`."
    )
    run_count: int = column("group_standings.run_count", "How many runs it has, ranked or not.")
    ranked_count: int = column("{group_standings.view_sizes}[1]", "How many of its runs rank.")
    protocol: Protocol = joined("comparison_groups.protocol_digest", "How its runs were measured.")
    environment: Environment = joined(
        "comparison_groups.environment_digest", "What its runs were measured on."
    )
    workload: Workload | None = joined(
        "comparison_groups.workload_digest", "What its runs were given; null until that manifest is imported."
    )
    operation: Operation | None = joined(
        "comparison_groups.operation_digest",
        "The workload's operation; null until both manifests are imported.",
    )
    comparison_key: str | None = column(
        "comparison_groups.key",
        "The digest that names this group in any catalog. It needs the workload, and is null until then.",
        name="key",
    )

    @field
    @staticmethod
    def policy_version() -> str:
        """The version of the rules that it is ranked by."""
        return POLICY_VERSION

    @field
    @staticmethod
    def lower_is_better(metric_key: MetricKey) -> bool | None:
        """True for durations and false for rates. Null for any other metric, which is not ranked."""
        direction = direction_of(unit_of(metric_key))
        return None if direction is None else direction is Direction.LOWER_IS_BETTER


public_node(ComparisonGroup)
_BY_KEY = tables.GROUP.by_column("comparison_groups", "key")


@field_of(Query)
def comparison_group(
    key: Annotated[str, described("The comparison key, or the group's id.")],
) -> ComparisonGroup | None:
    """One comparison group, or null."""
    if not key.startswith("sha256:") and (number := key_of(key, "ComparisonGroup")):
        return ComparisonGroup.of(row_number(number))
    return ComparisonGroup.found_by(_BY_KEY, key)


@input_type
class AxisRange:
    """Bounds on the size of one axis. A suite is within them when any of its cases is."""

    axis: str = attribute("The axis's name.")
    min: float | None = attribute("The least size, itself included.", default=None)
    max: float | None = attribute("The greatest size, itself included.", default=None)


def _arranged(listing: Objects, leaderboards_only: bool, order: CatalogOrder | None) -> Objects:
    if leaderboards_only:
        listing = leaderboards.leaderboards_only(listing)
    return listing if order is None else orders.groups_in_order(listing, order.value)


@field_of(Query, name="comparisonGroups")
@weighs(SEARCH_WEIGHT, when="orderBy")
@lists(Connection[ComparisonGroup])
async def list_groups(
    info: Info,
    operation: Annotated[str | None, described("Only of the operation with this slug.")] = None,
    gpu: Gpu = None,
    source: Annotated[str | None, described("Only with a run from the source with this slug.")] = None,
    leaderboards_only: LeaderboardsOnly = False,
    order_by: OrderBy = None,
) -> Objects:
    """Comparison groups, in the order in which they arrived."""
    products = await gpu_filter(info.context, gpu)
    listing = groups.groups(operation=operation, gpu=products, source=source)
    return _arranged(listing, leaderboards_only, order_by)


@field_of(Operation, name="comparisonGroups")
@lists(Connection[ComparisonGroup])
async def list_groups_of_operation(
    info: Info,
    gpu: Gpu = None,
    leaderboards_only: LeaderboardsOnly = False,
    order_by: OrderBy = None,
    within: Annotated[AxisRange | None, described("Only those with a case in this range.")] = None,
) -> Objects:
    """Its comparison groups, in the order in which they arrived."""
    listing = groups.groups(gpu=await gpu_filter(info.context, gpu), of_operation=True)
    if within is not None:
        listing = axes.groups_in_range(listing, within.axis, within.min, within.max)
    return _arranged(listing, leaderboards_only, order_by)
