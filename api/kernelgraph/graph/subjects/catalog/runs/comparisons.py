"""Runs side by side: what differs, and which wins if they can be compared."""

from typing import Annotated, Self

import strawberry
from strawberry import ID

from kernelgraph.domain.catalog import comparisons
from kernelgraph.domain.catalog import differences as rules
from kernelgraph.domain.catalog.comparisons import FEWEST_RUNS, MOST_RUNS, Setup, setup_differences
from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.roots import Query
from kernelgraph.graph.subjects.catalog.environments import ENVIRONMENTS
from kernelgraph.graph.subjects.catalog.implementations import IMPLEMENTATIONS
from kernelgraph.graph.subjects.catalog.protocols import PROTOCOLS
from kernelgraph.graph.subjects.catalog.rankings.groups import GROUPS
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import find_runs
from kernelgraph.graph.subjects.catalog.workloads import WORKLOADS
from kernelgraph.workflows.errors import BadInput


@object_type
class Difference:
    """A field on which the things compared disagree."""

    path: str = attribute("The field, as in `protocol.harness.version`.")
    values: list[str | None] = attribute("Its value on each side in turn; null where a side lacks it.")
    blocks_comparison: bool = attribute("Whether this alone rules out comparing their figures.")

    @classmethod
    def of(cls, found: rules.Difference) -> Self:
        return cls(path=found.path, values=list(found.values), blocks_comparison=found.blocks_comparison)


@object_type
class Comparison:
    """Several runs side by side."""

    sides: strawberry.Private[list[Run]]

    @field
    def runs(self) -> list[Run]:
        """The runs, in the order given."""
        return self.sides

    @field
    def comparable(self) -> bool:
        """Whether they are all in one comparison group."""
        return comparisons.comparable(self._group_ids())

    @field
    def winner(self) -> Run | None:
        """The run that ranks above all the others. Null on a tie, and always across groups."""
        index = comparisons.winner(self._group_ids(), [run.row["rank"] for run in self.sides])
        return None if index is None else self.sides[index]

    @field
    def ratios(self) -> list[float | None]:
        """Each run's value over the first run's. Null across groups, or unless both are above zero."""
        return comparisons.ratios(self._group_ids(), [run.row["value"] for run in self.sides])

    @field
    async def differences(self, info: Info) -> list[Difference]:
        """Each field on which they disagree. Those that block a comparison come first."""
        load, runs = info.context.load_many, self.sides
        groups = [group for group in await load(GROUPS, self._group_ids()) if group]
        protocols = await load(PROTOCOLS, [group.protocol_digest for group in groups])
        environments = await load(ENVIRONMENTS, [group.environment_digest for group in groups])
        workloads = await load(WORKLOADS, [group.workload_digest for group in groups])
        kernels = await load(IMPLEMENTATIONS, [run.implementation_digest() for run in runs])
        setups = [
            Setup(
                operation_digest=group.operation_digest,
                workload_digest=group.workload_digest,
                workload=workload.document["spec"] if workload else None,
                protocol=protocol.manifest["spec"],
                environment=environment.manifest["spec"],
                metric_key=group.metric_key,
                status=run.row["status"],
                implementation_digest=run.implementation_digest(),
                implementation=kernel.manifest()["spec"] if kernel else None,
            )
            for run, group, protocol, environment, workload, kernel in zip(
                runs,
                groups,
                filter(None, protocols),
                filter(None, environments),
                workloads,
                kernels,
                strict=True,
            )
        ]
        return [Difference.of(each) for each in setup_differences(setups)]

    def _group_ids(self) -> list[int]:
        return [run.row["group_id"] for run in self.sides]


@field_of(Query)
async def compare(
    info: Info, runs: Annotated[list[ID], described("Two to eight runs, each named as for `run`.")]
) -> Comparison:
    """Runs side by side, with every difference named."""
    if not FEWEST_RUNS <= len(runs) <= MOST_RUNS:
        raise BadInput(f"compare takes {FEWEST_RUNS} to {MOST_RUNS} runs, not {len(runs)}.")
    found = await find_runs(info.context, runs)
    for number, (reference, run) in enumerate(zip(runs, found, strict=True), start=1):
        if run is None:
            raise BadInput(f"Run {number}, {reference[:80]!r}, names no single run.")
    return Comparison(sides=[run for run in found if run])
