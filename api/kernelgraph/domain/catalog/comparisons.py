"""The rules for runs side by side: whether they can be compared, which wins, and what differs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from kernelgraph.domain.catalog.differences import Difference, differences
from kernelgraph.domain.evidence.ranking import ratio_to_leader

FEWEST_RUNS, MOST_RUNS = 2, 8

Spec: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Setup:
    """What one run measured, and how. A manifest that is not imported is None."""

    operation_digest: str | None
    workload_digest: str
    workload: Spec | None
    protocol: Spec
    environment: Spec
    metric_key: str
    status: str
    implementation_digest: str
    implementation: Spec | None


def comparable(group_ids: Sequence[int]) -> bool:
    return len(set(group_ids)) == 1


def winner(group_ids: Sequence[int], ranks: Sequence[int | None]) -> int | None:
    """The index of the run that ranks above all the others. None on a tie, and always across groups."""
    best = min((rank for rank in ranks if rank is not None), default=None)
    return (
        ranks.index(best) if best is not None and ranks.count(best) == 1 and comparable(group_ids) else None
    )


def ratios(group_ids: Sequence[int], values: Sequence[float | None]) -> list[float | None]:
    """Each value over the first. None across groups, and where either is missing or not above zero."""
    base = values[0] if comparable(group_ids) else None
    return [
        ratio_to_leader(value, base) if value and base and min(value, base) > 0 else None for value in values
    ]


def setup_differences(setups: Sequence[Setup]) -> list[Difference]:
    """Each field on which the setups disagree. Those that block a comparison come first."""
    # A manifest that is not imported says nothing, so only its digest can be compared.
    operations = [each.operation_digest for each in setups]
    workloads = [each.workload for each in setups]
    implementations = [each.implementation for each in setups]

    found = differences("operation.digest", operations) if all(operations) else []
    same_operation = all(workloads) and not found
    found += differences("workload.digest", [each.workload_digest for each in setups])
    if same_operation:
        found += differences("workload", workloads)
    found += differences("protocol", [each.protocol for each in setups])
    found += differences("environment", [each.environment for each in setups])
    found += differences("metric", [each.metric_key for each in setups])
    found += differences("status", [each.status for each in setups], blocks=False)
    found += differences(
        "implementation.digest", [each.implementation_digest for each in setups], blocks=False
    )
    if all(implementations):
        found += differences("implementation", implementations, blocks=False)
    return found
