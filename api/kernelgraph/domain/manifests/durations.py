"""Parses the durations in manifests: whole nanoseconds, or text with a unit."""

import re
from fractions import Fraction

from kernelgraph.domain.canonical import MAX_SAFE_INTEGER
from kernelgraph.domain.catalog.measurements import TIME_UNITS

_DURATION = re.compile(rf"([0-9]{{1,40}}(?:\.[0-9]{{1,40}})?)\s?({'|'.join(TIME_UNITS)})")


def parse_duration(value: object) -> int:
    """The exact number of nanoseconds. Raises ValueError, with the cause, where there is none."""
    nanoseconds: int | Fraction
    if isinstance(value, int) and not isinstance(value, bool):
        nanoseconds = int(value)
    elif isinstance(value, float) and abs(value) <= MAX_SAFE_INTEGER:
        nanoseconds = Fraction(value)
    elif isinstance(value, str) and (match := _DURATION.fullmatch(value)):
        nanoseconds = Fraction(match[1]) * 10 ** TIME_UNITS[match[2]]
    else:
        raise ValueError("expected whole nanoseconds, or a number and a unit as in '0.0079 ms'")
    if nanoseconds.denominator != 1:
        raise ValueError(f"{value!r} is not a whole number of nanoseconds")
    if nanoseconds < 0:
        raise ValueError("a duration cannot be negative")
    if nanoseconds > MAX_SAFE_INTEGER:
        raise ValueError(f"a duration cannot be longer than {MAX_SAFE_INTEGER} ns")
    return int(nanoseconds)
