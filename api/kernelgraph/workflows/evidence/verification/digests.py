"""Checks each digest, and each column that was copied out of a manifest."""

from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

from kernelgraph.domain.catalog.measurements import confidence_interval, metric_key, primary_measurement
from kernelgraph.domain.evidence.levels import raw_evidence, source_available
from kernelgraph.domain.instants import parse_instant
from kernelgraph.domain.manifests import Kind, Manifest
from kernelgraph.domain.manifests.identity import comparison_key
from kernelgraph_db.database import Session
from kernelgraph_db.queries.evidence import verification
from kernelgraph_db.queries.evidence.verification import ManifestTable, StoredGroupRow, StoredManifestRow

# What reading a manifest raises when its text has been changed into something else.
UNREADABLE = (AttributeError, LookupError, TypeError, ValueError)

_PARTS_OF_A_RUN = ("implementation", "workload", "protocol", "environment")
_TABLES: tuple[ManifestTable, ...] = (
    "projects",
    "operations",
    "workloads",
    "implementations",
    "protocols",
    "environments",
)


async def check_digests(session: Session) -> AsyncIterator[str]:
    scans = {table.removesuffix("s"): verification.manifests(session, table) for table in _TABLES}
    for noun, rows in (scans | {"run": verification.runs(session)}).items():
        async for row in rows:
            for fault in manifest_faults(row):
                yield f"{noun} {row['digest']}: {fault}"
    async for group in verification.groups(session):
        for fault in _group_faults(group):
            yield f"group {group['id']}: {fault}"
    async for artifact in verification.artifacts(session):
        if artifact["content_digest"] != artifact["digest"]:
            yield f"artifact {artifact['digest']}: its content has the digest {artifact['content_digest']}"


def mismatches(row: Mapping[str, object], expected: dict[str, Any]) -> Iterator[str]:
    for column, value in expected.items():
        if row[column] != value:
            yield f"{column} is {row[column]} and should be {value}"


def manifest_faults(row: StoredManifestRow) -> Iterator[str]:
    try:
        manifest = Manifest.from_text(row["manifest"])
        if manifest.digest != row["digest"]:
            yield f"its manifest has the digest {manifest.digest}"
        elif manifest.text != row["manifest"]:
            yield "its manifest is not in canonical form"
        else:
            yield from mismatches(row, columns_of(manifest))
    except UNREADABLE:
        yield "its manifest cannot be read"


def columns_of(manifest: Manifest) -> dict[str, Any]:
    spec = manifest.spec
    match manifest.kind:
        case Kind.ENVIRONMENT:
            return {"gpu": spec["hardware"]["product"]}
        case Kind.WORKLOAD_CASE | Kind.WORKLOAD_SUITE:
            return {"operation_digest": spec["operationSpecDigest"]}
        case Kind.IMPLEMENTATION:
            return {
                "operation_digest": spec["operation"]["specDigest"],
                "source_available": source_available(spec),
            }
        case Kind.RUN:
            primary = primary_measurement(spec)
            low, high = confidence_interval(spec) or (None, None)
            return {
                **{f"{part}_digest": spec[f"{part}Digest"] for part in _PARTS_OF_A_RUN},
                "metric_key": metric_key(primary),
                "status": spec["status"],
                "observed_at": parse_instant(spec["observedAt"]),
                "value": None if primary is None else float(primary.value),
                "interval_low": low,
                "interval_high": high,
                "source_native": "sourceNative" in spec,
                "raw_evidence": [each["digest"] for each in raw_evidence(spec).values()],
                "has_publication": True,
            }
        case Kind.MODEL | Kind.SERVING_STACK | Kind.SERVING_CONFIGURATION | Kind.SERVING_WORKLOAD:
            return {"kind": manifest.kind}
        case Kind.SERVING_RUN:
            return {
                f"{part}_digest": spec[f"{part}Digest"] for part in ("model", "configuration", "workload")
            }
    return {}


def _group_faults(group: StoredGroupRow) -> Iterator[str]:
    if not group["has_protocol"]:
        yield f"its protocol {group['protocol_digest']} is missing"
    if not group["has_environment"]:
        yield f"its environment {group['environment_digest']} is missing"
    if group["workload_manifest"] is None:
        if group["key"] or group["operation_digest"]:
            yield f"its workload {group['workload_digest']} is missing"
        return
    try:
        workload = Manifest.from_text(group["workload_manifest"]).spec
        key = comparison_key(
            workload,
            workload_digest=group["workload_digest"],
            protocol_digest=group["protocol_digest"],
            environment_digest=group["environment_digest"],
            metric_key=group["metric_key"],
        )
    except UNREADABLE:
        yield "its workload cannot be read"
    else:
        yield from mismatches(group, {"key": key, "operation_digest": workload["operationSpecDigest"]})
