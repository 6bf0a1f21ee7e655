"""Measured values."""

from typing import Self

from kernelgraph.domain.catalog import measurements
from kernelgraph.domain.catalog.displays import shown_count
from kernelgraph.graph.declare import attribute, field, object_type


@object_type
class Measurement:
    """One measured value, in the unit that it was published in."""

    metric: str = attribute("What was measured, as in `latency`.")
    statistic: str = attribute("How the samples were reduced to one value, as in `median`.")
    unit: str = attribute("The unit of `value`, as in `ns` or `tflops`.")
    value: float = attribute("The figure. It is a Float because latencies in nanoseconds can exceed 32 bits.")
    display: str = attribute("The value rounded for reading, as in `58.0 µs`.")
    sample_count: int | None = attribute(
        "How many samples lie behind the value; null if that was not published, or exceeds an Int."
    )

    @classmethod
    def of(cls, measured: measurements.Measurement) -> Self:
        return cls(
            metric=measured.metric,
            statistic=measured.statistic,
            unit=measured.unit,
            value=float(measured.value),
            display=measured.display,
            sample_count=shown_count(measured.sample_count),
        )

    @field
    def nanoseconds(self) -> float | None:
        """A duration converted to nanoseconds; null for anything else."""
        return measurements.Measurement(self.metric, self.statistic, self.unit, self.value).nanoseconds
