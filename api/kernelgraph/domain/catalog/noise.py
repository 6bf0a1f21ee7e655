"""Whether one result's lead over another is more than noise. It changes no rank."""

from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from typing import NamedTuple, TypeAlias

from kernelgraph.domain.catalog.head_to_head import speedup
from kernelgraph.domain.catalog.ratios import ratio_text
from kernelgraph.domain.text import counted

# Where nothing is known of the noise, a smaller ratio is no win.
LEAST_WIN = 1.01
# The median of fewer sets of repeats could be set by one or two bad runs.
FEWEST_SETS = 5

Range: TypeAlias = tuple[float, float]


def range_of(low: float | None, high: float | None) -> Range | None:
    return None if low is None or high is None else (low, high)


class Result(NamedTuple):
    value: float
    # Its 95% interval.
    interval: Range | None = None
    # The least and the greatest value of its kernel in its group, if that ranks there more than once.
    repeats: Range | None = None


class ProtocolNoise(NamedTuple):
    """A set's spread is its greatest value over its least, minus 1. `spread` is the median over all sets."""

    spread: float
    sets: int


class NoiseBasis(Enum):
    INTERVALS = "INTERVALS"
    OWN_REPEATS = "OWN_REPEATS"
    PROTOCOL_REPEATS = "PROTOCOL_REPEATS"


@dataclass(frozen=True, slots=True)
class Margin:
    """How far one result is ahead of another. `within_noise` and `basis` are None if the noise is unknown."""

    ratio: float
    within_noise: bool | None = None
    basis: NoiseBasis | None = None
    protocol_noise: ProtocolNoise | None = None

    @property
    def is_win(self) -> bool:
        return self.ratio >= LEAST_WIN if self.within_noise is None else not self.within_noise

    @property
    def summary(self) -> str:
        """As in `2.7% ahead, beyond the noise: their 95% intervals do not overlap`."""
        if self.within_noise is None:
            verdict = (
                "though the noise is unknown"
                if self.is_win
                else "too close to call while the noise is unknown"
            )
        else:
            verdict = f"{'within' if self.within_noise else 'beyond'} the noise: {self._grounds()}"
        if self.ratio == 1:
            return f"level, {verdict}"
        if self.ratio >= 2:
            return f"{ratio_text(self.ratio)} as fast, {verdict}"
        bar = self.protocol_noise.spread if self.protocol_noise else LEAST_WIN - 1
        return f"{_percent(self.ratio - 1, bar)} ahead, {verdict}"

    def _grounds(self) -> str:
        if noise := self.protocol_noise:
            spread, sets = _percent(noise.spread, self.ratio - 1), counted(noise.sets, "set")
            return f"repeats under this protocol differ by {spread} (the median of {sets})"
        if self.basis is NoiseBasis.OWN_REPEATS:
            return "their order changes from one repeat to another"
        return f"their 95% intervals {'overlap' if self.within_noise else 'do not overlap'}"


def margin(ahead: Result, behind: Result, metric_key: str, noise: ProtocolNoise | None) -> Margin | None:
    """The lead of the result that ranks first of two in one group. None unless both are above zero."""
    if (ratio := speedup(ahead.value, behind.value, metric_key)) is None:
        return None
    # Of tied runs, the one that is listed first need not have the better value.
    ratio = max(ratio, 1.0)
    if ahead.interval or behind.interval:
        overlap = ratio == 1 or _overlap(_around(ahead, ahead.interval), _around(behind, behind.interval))
        # One interval can show that the two are close, but not that they are apart.
        if overlap or (ahead.interval and behind.interval):
            return Margin(ratio, overlap, NoiseBasis.INTERVALS)
    repeated = ahead.repeats or behind.repeats
    if repeated and _overlap(_around(ahead, ahead.repeats), _around(behind, behind.repeats)):
        return Margin(ratio, True, NoiseBasis.OWN_REPEATS)
    # Repeats that are equal to the last digit were rounded or copied, and say nothing of noise.
    if noise and noise.spread > 0 and noise.sets >= FEWEST_SETS:
        return Margin(ratio, ratio <= 1 + noise.spread, NoiseBasis.PROTOCOL_REPEATS, noise)
    return Margin(ratio)


def _around(result: Result, known: Range | None) -> Range:
    return known or (result.value, result.value)


def _overlap(one: Range, other: Range) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


def _percent(fraction: float, unlike: float) -> str:
    """Two digits, or as many more as it takes to differ from the figure that it is held against."""
    digits = next((n for n in range(2, 6) if f"{fraction:.{n}g}" != f"{unlike:.{n}g}"), 2)
    return f"{Decimal(f'{fraction * 100:.{digits}g}'):,f}%"
