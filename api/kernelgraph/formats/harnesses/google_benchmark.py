"""Google Benchmark's JSON, which has a case's axes in its name and describes only the CPU."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field

from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.home_folders import mask_home_folders
from kernelgraph.domain.manifests.shapes import Shape
from kernelgraph.formats.entries import Origin
from kernelgraph.formats.harnesses.measured import AxisValue, MeasuredCase, Method, Note
from kernelgraph.formats.harnesses.stated import read_date, read_unit
from kernelgraph.formats.harnesses.text import axis_value

_MANUAL = Method("Google Benchmark", "google-benchmark", "harness_reported", "mean", "manual_time")
_WALL_CLOCK = Method("Google Benchmark", "google-benchmark", "wall_clock", "mean", "real_time")
_SETTING = re.compile(r"(manual|real|process)_time|(min_time|min_warmup_time|iterations|repeats):.*")
_AGGREGATE = re.compile(r"_(mean|median|stddev|cv|BigO|RMS)$")
_NAMED = re.compile(r"(\w+):(?!:)(.*)")
# An argument that is an absolute path, up to the file's name.
_FOLDERS = re.compile(r"(?<=[/:])~?/(?:[^/:.]*/|\.[^/:]*/)*")


class _Entry(BaseModel):
    name: str = Field(max_length=2000)
    run_type: str | None = None
    iterations: int | None = None
    real_time: float | None = None
    time_unit: str | None = None
    error_occurred: bool = False
    skipped: bool = False


class _Context(BaseModel):
    date: str | None = None


class _Results(BaseModel):
    context: _Context
    benchmarks: list[_Entry]


_RESULTS = Shape(_Results)


def recognises(document: dict[str, Any]) -> bool:
    return {"context", "benchmarks"} <= document.keys()


def read(document: dict[str, Any]) -> Iterator[MeasuredCase | Note]:
    results = _RESULTS.check(document)
    with Origin(path=("context", "date")):
        date = read_date(results.context.date) if results.context.date else None
    for index, entry in enumerate(results.benchmarks):
        if entry.run_type == "aggregate" or (entry.run_type is None and _AGGREGATE.search(entry.name)):
            yield Note("Aggregates of repetitions are no runs, and are left out")
            continue
        if entry.skipped:
            yield Note("Benchmarks that were skipped are left out")
            continue
        origin = Origin(path=("benchmarks", index))
        with origin.at("time_unit"):
            unit = read_unit(entry.time_unit) if entry.time_unit else None
        family, *parts = mask_home_folders(_FOLDERS.sub("", entry.name)).split("/")
        yield MeasuredCase(
            _MANUAL if "manual_time" in parts else _WALL_CLOCK,
            _axes([part for part in parts if not _SETTING.fullmatch(part)]),
            value=entry.real_time,
            unit=unit,
            status=RunStatus.RUNTIME_ERROR if entry.error_occurred else RunStatus.PASSED,
            solution=family,
            named_by_solution=True,
            observed_at=date,
            samples=entry.iterations,
            origin=origin,
        )


def _axes(parts: list[str]) -> dict[str, AxisValue]:
    """An argument without a name is called after its position: `arg0`, `arg1`."""
    axes: dict[str, AxisValue] = {}
    for position, part in enumerate(parts):
        named = _NAMED.fullmatch(part)
        name, value = named.groups() if named and named[1] not in axes else (f"arg{position}", part)
        axes[name] = axis_value(value)
    return axes
