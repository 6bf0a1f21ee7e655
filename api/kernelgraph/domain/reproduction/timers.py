"""What a protocol's labels leave out about its timer. The labels are in digests, so they cannot change."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from kernelgraph.domain.catalog.measurements import primary_measurement
from kernelgraph.domain.instants import parse_instant

_FLASHINFER_FAMILY = "flashinfer_bench_trace"
_FLASHINFER_TIMER_CHANGE = datetime(2026, 2, 24, tzinfo=UTC)
_SOL_FAMILIES = ("sol_execbench_trace", "sol_execbench_leaderboard")


def timer_notes(
    run: Mapping[str, Any], protocol: Mapping[str, Any], measured_at: datetime, *, by_sol: bool = False
) -> tuple[str, ...]:
    """Notes for comparing a run with a measurement. `by_sol` says that SOL-ExecBench made the measurement."""
    family = protocol.get("comparability", {}).get("family")
    primary = primary_measurement(run)
    notes = []
    if primary and primary.statistic == "mean" and (by_sol or family in _SOL_FAMILIES):
        notes.append(
            "SOL-ExecBench reports a case's latency as the median of its iterations, "
            "although the label here says mean."
        )
    if family == _FLASHINFER_FAMILY:
        earlier, later = sorted((parse_instant(run["observedAt"]), measured_at))
        if earlier < _FLASHINFER_TIMER_CHANGE <= later:
            notes.append(
                f"FlashInfer-Bench changed its timer on {_FLASHINFER_TIMER_CHANGE:%Y-%m-%d}, between the two "
                "measurements, to a median of CUPTI timings. That alone can change a latency."
            )
    return tuple(notes)
