"""Displays: the names, labels and figures that the graph shows of a manifest.

They are worked out once, at publication, and stored. Each field here is a column of the same name.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import orjson

from kernelgraph.domain import names
from kernelgraph.domain.measurements import all_measurements


class RunDisplay(NamedTuple):
    title: str
    description: str | None
    external_id: str | None
    source_summary: str | None
    # JSON: an object of texts, or null for none.
    labels: str | None
    # The primary measurement, whose value is a column of the run.
    metric: str | None = None
    statistic: str | None = None
    unit: str | None = None
    sample_count: int | None = None
    display: str | None = None
    # JSON: the fields of each further measurement, or null for none.
    other_measurements: str | None = None


class ImplementationDisplay(NamedTuple):
    title: str
    name: str
    revision: str | None
    repository: str | None
    commit: str | None
    language: str
    license: str | None


class WorkloadDisplay(NamedTuple):
    label: str
    case_count: int
    comparator: str
    correctness_description: str | None


class OperationDisplay(NamedTuple):
    display_name: str
    family: str
    description: str | None


def run_display(manifest: Mapping[str, Any]) -> RunDisplay:
    metadata, spec = manifest["metadata"], manifest["spec"]
    texts = (
        names.title_of(metadata),
        metadata.get("description"),
        names.external_id(spec),
        names.source_summary(spec.get("sourceNative", {}).get("metrics", {})),
        _json(metadata.get("labels")),
    )
    if not (measurements := all_measurements(spec)):
        return RunDisplay(*texts)
    primary, *others = measurements
    return RunDisplay(
        *texts,
        metric=primary.metric,
        statistic=primary.statistic,
        unit=primary.unit,
        sample_count=shown_count(primary.sample_count),
        display=primary.display,
        other_measurements=_json([tuple(each) for each in others]),
    )


def implementation_display(
    manifest: Mapping[str, Any], operation_names: Iterable[str] = ()
) -> ImplementationDisplay:
    spec, title = manifest["spec"], names.title_of(manifest["metadata"])
    revision, licensing = spec["projectRevision"], spec["licensing"]
    return ImplementationDisplay(
        title=title,
        name=names.implementation_name(title, operation_names),
        revision=revision.get("version") or revision.get("commit") or revision.get("treeDigest"),
        repository=revision.get("repository"),
        commit=revision.get("commit"),
        language=spec["callable"]["language"],
        license=licensing.get("concluded") or licensing.get("declared"),
    )


def workload_display(manifest: Mapping[str, Any]) -> WorkloadDisplay:
    spec = manifest["spec"]
    return WorkloadDisplay(
        label=names.workload_label(spec),
        case_count=len(spec["cases"]) if "cases" in spec else 1,
        comparator=spec["correctness"]["comparator"],
        correctness_description=spec["correctness"].get("description"),
    )


def operation_display(manifest: Mapping[str, Any], name: str) -> OperationDisplay:
    return OperationDisplay(
        display_name=names.operation_display_name(name),
        family=manifest["spec"]["family"],
        description=manifest["metadata"].get("description"),
    )


def shown_count(count: int | None) -> int | None:
    """A count of samples, unless it exceeds GraphQL's Int."""
    return count if count is not None and count < 2**31 else None


def _json(value: object) -> str | None:
    return orjson.dumps(value).decode() if value else None
