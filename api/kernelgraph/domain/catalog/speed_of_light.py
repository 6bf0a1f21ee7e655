"""The speed-of-light bound: the least time in which a GPU could possibly run a workload."""

import statistics
from collections.abc import Mapping, Sequence
from typing import Any


def suite_bound(case_ns: Sequence[float | None]) -> float | None:
    """A suite's latency is the geometric mean of its cases', and so is its bound. None if a case has none."""
    known = [bound for bound in case_ns if bound is not None]
    if not known or len(known) < len(case_ns):
        return None
    # Rounded, so that logarithms cannot lift the bound above a run that equals it.
    return float(f"{statistics.geometric_mean(known):.12g}")


def miscount(workload_spec: Mapping[str, Any], case_ns: Sequence[float | None]) -> str | None:
    """Why these cannot be the bounds of this workload's cases, or None if they can."""
    cases = len(workload_spec.get("cases", [workload_spec]))
    return (
        None if cases == len(case_ns) else f"expected {cases} bounds, one for each case, found {len(case_ns)}"
    )
