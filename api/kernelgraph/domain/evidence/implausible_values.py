"""Warnings about a value that is far from the rest of its group. They change no rank or level."""

import statistics
from collections.abc import Sequence

from kernelgraph.domain.catalog.measurements import Direction
from kernelgraph.domain.catalog.ratios import UNIT_SLIP_FACTOR, UNIT_SLIP_HINT, ratio_text

# Of the public catalog's leaders with a rival, about 1% are this far ahead.
IMPLAUSIBLE_LEAD = 2.0


def landmarks(published: Sequence[float]) -> list[float]:
    """The least, middle and greatest positive value, for which `value_warnings` says the same as for all."""
    values = sorted(each for each in published if each > 0)
    return values and [values[0], statistics.median_low(values), values[-1]]


def value_warnings(value: float, published: Sequence[float], direction: Direction) -> list[str]:
    """Warn of an implausible lead or a likely unit mistake, against the group's ranked values."""
    others = [each for each in published if each > 0]
    if value <= 0 or not others or min(others) <= value <= max(others):
        return []
    best = min(others, key=lambda each: each * direction)
    warnings = []
    if value * direction < best * direction and (lead := _ratio_between(value, best)) >= IMPLAUSIBLE_LEAD:
        warnings.append(f"It is implausibly far ahead: {ratio_text(lead)} better than the group's leader.")
    gap = max(_ratio_between(value, best), _ratio_between(value, statistics.median_low(others)))
    if gap >= UNIT_SLIP_FACTOR:
        warnings.append(f"It is {ratio_text(gap)} off the rest of its group. {UNIT_SLIP_HINT}")
    return warnings


def _ratio_between(one: float, other: float) -> float:
    return max(one / other, other / one)
