"""How one kernel's values compare with another's, over the groups that both rank in."""

import math
import sys
from collections.abc import Iterable
from statistics import fmean

from kernelgraph.domain.catalog.measurements import Direction, direction_of, unit_of


def speedup(a: float, b: float, metric_key: str) -> float | None:
    """How many times as fast `a` is as `b`, for durations and rates alike. None unless both are positive."""
    if a <= 0 or b <= 0:
        return None
    ratio = b / a if direction_of(unit_of(metric_key)) is Direction.LOWER_IS_BETTER else a / b
    return min(max(ratio, sys.float_info.min), 1 / sys.float_info.min)


def mean_speedup(speedups: Iterable[float | None]) -> float | None:
    """The geometric mean, so that swapping the two kernels gives its reciprocal."""
    logarithms = [math.log(each) for each in speedups if each is not None]
    return math.exp(fmean(logarithms)) if logarithms else None
