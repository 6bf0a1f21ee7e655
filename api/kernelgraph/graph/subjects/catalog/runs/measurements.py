"""Measured values."""

from typing import Self

import strawberry

from kernelgraph.domain.catalog import measurements
from kernelgraph.domain.catalog.displays import shown_count
from kernelgraph.graph.declare import attribute, field, object_type


@object_type
class Measurement:
    """One measured value, in the unit that it was published in."""

    measured: strawberry.Private[measurements.Measurement]
    stored_display: strawberry.Private[str | None] = None

    metric: str = attribute("What was measured, as in `latency`.")
    statistic: str = attribute("How the samples were reduced to one value, as in `median`.")
    unit: str = attribute("The unit of `value`, as in `ns` or `tflops`.")
    value: float = attribute("The figure. It is a Float because latencies in nanoseconds can exceed 32 bits.")

    @classmethod
    def of(cls, measured: measurements.Measurement, stored_display: str | None = None) -> Self:
        return cls(
            measured=measured,
            stored_display=stored_display,
            metric=measured.metric,
            statistic=measured.statistic,
            unit=measured.unit,
            value=float(measured.value),
        )

    @field
    def nanoseconds(self) -> float | None:
        """A duration converted to nanoseconds; null for anything else."""
        return self.measured.nanoseconds

    @field
    def display(self) -> str:
        """The value rounded for reading, as in `58.0 µs`."""
        return self.stored_display or self.measured.display

    @field
    def sample_count(self) -> int | None:
        """How many samples lie behind the value; null if that was not published, or exceeds an Int."""
        return shown_count(self.measured.sample_count)
