"""The fields of the catalog's types that a plan can take straight from one row."""

from functools import partial
from typing import Any

import orjson
from strawberry.utils.str_converters import to_camel_case

from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.evidence import ranking
from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.domain.evidence.ranking import ComparisonProfile, IneligibleReason
from kernelgraph.graph.execution.projections import Part, Projection, Stored, converted
from kernelgraph.graph.ids import global_id
from kernelgraph_db.queries.catalog.browsing import ImplementationRow, OperationRow, ProjectRow
from kernelgraph_db.queries.catalog.columns import columns_of
from kernelgraph_db.queries.catalog.groups import WHOLE_GROUP
from kernelgraph_db.queries.catalog.runs import WHOLE_RUN

STATUSES = {status.value: status for status in RunStatus}
LEVELS = dict(EvidenceLevel.__members__)
MEASUREMENT = ("metric", "statistic", "unit", "sample_count", "display", "value")


def passed_check(checked: bool, status: str) -> bool:
    return checked and status == RunStatus.PASSED


def json_object(text: str | None) -> object:
    return orjson.loads(text) if text else {}


def measurement_rows(*columns: Any) -> list[dict[str, Any]]:
    """From the MEASUREMENT columns and `other_measurements`: those of each, the primary one's first."""
    *primary, others = columns
    if primary[0] is None:
        return []
    return [dict(zip(MEASUREMENT, each, strict=True)) for each in (primary, *orjson.loads(others or "[]"))]


def profile_of(source_native: bool) -> ComparisonProfile:
    return ComparisonProfile.SOURCE_NATIVE if source_native else ComparisonProfile.STRICT_EXACT


def ratio_if_ranked(rank: int | None, value: float | None, leader_value: float | None) -> float | None:
    if rank is None or value is None or leader_value is None:
        return None
    return ranking.ratio_to_leader(value, leader_value)


def _why_unranked(
    rank: int | None, status: str, value: float | None, metric_key: str, retraction: int, supersession: int
) -> list[IneligibleReason]:
    if rank is not None:
        return []
    facts: ranking.EligibilityFacts = {
        "status": status,
        "value": value,
        "publication": 0,
        "retraction_publication": retraction,
        "supersession_publication": supersession,
    }
    return ranking.why_unranked(facts, metric_key)


_LEVEL = converted(LEVELS.__getitem__, "level")


def _named(columns: str, prefix: str = "") -> dict[str, str]:
    """Fields that are named as their columns are, but for a prefix."""
    return {to_camel_case(name): prefix + name for name in columns.split()}


def _node(type_name: str, prefix: str, fields: str, unless_null: str, **others: Stored) -> Part:
    """An object with a digest, whose columns are named as `prefix_field`. It is null until it is imported."""
    columns = _named(f"digest {fields}", f"{prefix}_")
    node_id = converted(partial(global_id, type_name), columns["digest"])
    return Part({"id": node_id, **columns, **others}, f"{prefix}_{unless_null}")


def _without_manifests(type_name: str, part: Part, *rows: type) -> Projection:
    """For a type whose objects are made of all their columns, but need a manifest only for some fields."""
    whole = columns_of(*rows)
    always = frozenset(column for column in whole if not column.endswith("_manifest"))
    return Projection(type_name, part.fields, always, whole)


_OPERATION_FIELDS = "slug name display_name family description aliases tags"
_OPERATION = _node("Operation", "operation", _OPERATION_FIELDS, unless_null="slug")
_IMPLEMENTATION = _node(
    "Implementation",
    "implementation",
    "name title revision repository commit language license",
    unless_null="language",
    sourceAvailable="source_available",
    project=_node("Project", "project", "slug name repository homepage", unless_null="slug"),
    operation=_node("Operation", "implemented", _OPERATION_FIELDS, unless_null="slug"),
)
_WORKLOAD = _node(
    "Workload",
    "workload",
    "label case_count comparator correctness_description",
    unless_null="case_count",
    parameters=converted(json_object, "workload_parameters"),
)
_GROUP = Part(
    {
        "id": converted(partial(global_id, "ComparisonGroup"), "group_id"),
        "key": "group_key",
        "metricKey": "metric_key",
        "runCount": "run_count",
        "rankedCount": "ranked_count",
        "workload": _WORKLOAD,
        "operation": _OPERATION,
    }
)
_STANDING = Part(
    {
        "rank": "rank",
        "tied": "tied",
        "outOf": "ranked_count",
        "ratioToLeader": converted(ratio_if_ranked, "rank", "value", "leader_value"),
        "profile": converted(profile_of, "source_native"),
        "ineligibleReasons": converted(
            _why_unranked,
            *("rank", "status", "value", "metric_key", "retraction_publication", "supersession_publication"),
        ),
        "evidenceLevel": _LEVEL,
        "disputed": "disputed",
        "group": _GROUP,
    }
)
_MEASUREMENT = _named(" ".join(MEASUREMENT))
_CORRECTNESS = Part(
    {
        "passed": converted(passed_check, "checked", "status"),
        **_named("checked policy_published comparator"),
        **_named("maximum_absolute_error maximum_relative_error matched_ratio"),
    }
)

RUN = Projection(
    "Run",
    {
        "id": converted(partial(global_id, "Run"), "digest"),
        **_named("digest title description observed_at published_at external_id source_summary disputed"),
        **_named("stored_at workload_digest implementation_digest"),
        "labels": converted(json_object, "labels"),
        "status": converted(STATUSES.__getitem__, "status"),
        "evidenceLevel": _LEVEL,
        "primary": Part(_MEASUREMENT, unless_null="unit"),
        "measurements": Part(
            _MEASUREMENT, rows=converted(measurement_rows, *MEASUREMENT, "other_measurements")
        ),
        "correctness": _CORRECTNESS,
        "standing": _STANDING,
        "implementation": _IMPLEMENTATION,
        "workload": _WORKLOAD,
        "operation": _OPERATION,
        "attestations": Part({"totalCount": "attestation_count"}),
        "attestationSummary": Part(_named("reproduced could_not_reproduce regression_observed median_ratio")),
        "speedOfLight": Part({"impossible": "impossible"}, unless_null="impossible"),
    },
    always=frozenset({"id"}),
    whole=WHOLE_RUN,
)
GROUP = Projection("ComparisonGroup", _GROUP.fields, always=WHOLE_GROUP, whole=WHOLE_GROUP)
IMPLEMENTATION = _without_manifests("Implementation", _IMPLEMENTATION, ImplementationRow, ProjectRow)
OPERATION = _without_manifests("Operation", _OPERATION, OperationRow)
