"""Turns a parsed document into a manifest, or says what is wrong with it and where."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any, Generic, Literal, Required, TypeVar

import orjson
from pydantic import with_config
from typing_extensions import TypedDict

from kernelgraph.domain.catalog.measurements import metric_key, primary_measurement
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.instants import parse_instant
from kernelgraph.domain.limits import Limits
from kernelgraph.domain.manifests import benchmarks, kernels, serving
from kernelgraph.domain.manifests import fields as f
from kernelgraph.domain.manifests.identity import Kind, Manifest, RunDocument
from kernelgraph.domain.manifests.shapes import STRICT, Shape, describe
from kernelgraph.domain.text import unstorable

Spec = TypeVar("Spec")

_A_DAY = timedelta(days=1)
_DEFAULT_LIMITS = Limits()
# Every run repeats its protocol and environment, and a catalog has few of either.
_REPEATED = (Kind.PROTOCOL, Kind.ENVIRONMENT)
_KINDS = {kind.value: kind for kind in Kind}
_MAX_CACHED_BYTES = 16_384
# How many times shorter the canonical form may be, which writes 1.0 as 1.
_MOST_SHRINKAGE = 2
# Groups are found by their metric key, and an entry of a PostgreSQL index holds about 2,700 bytes.
_MAX_METRIC_KEY_LENGTH = 1_000


class Author(TypedDict, total=False):
    name: f.Text200
    github: f.Text100


class SourceReference(TypedDict):
    url: f.Text2000


class Metadata(TypedDict, total=False):
    name: Required[f.Name]
    title: f.Text200
    description: f.Text2000
    labels: dict[f.Token, f.Text200]
    authors: list[Author]
    sourceRefs: list[SourceReference]


@with_config(STRICT)
class Envelope(TypedDict, Generic[Spec]):
    apiVersion: Literal["kernelindex.dev/v1alpha1"]
    kind: str
    metadata: Metadata
    spec: Spec


@with_config(STRICT)
class RunParts(TypedDict):
    run: Any
    protocol: Any
    environment: Any


_KERNEL_SHAPES: dict[str, Shape[Envelope[Any]]] = {
    Kind.PROJECT: Shape(Envelope[kernels.ProjectSpec]),
    Kind.OPERATION: Shape(Envelope[kernels.OperationSpec]),
    Kind.WORKLOAD_CASE: Shape(Envelope[kernels.WorkloadCaseSpec]),
    Kind.WORKLOAD_SUITE: Shape(Envelope[kernels.WorkloadSuiteSpec]),
    Kind.IMPLEMENTATION: Shape(Envelope[kernels.ImplementationSpec]),
    Kind.PROTOCOL: Shape(Envelope[benchmarks.ProtocolSpec]),
    Kind.ENVIRONMENT: Shape(Envelope[benchmarks.EnvironmentSpec]),
    Kind.RUN: Shape(Envelope[benchmarks.RunSpec]),
}
_SHAPES: dict[str, Shape[Envelope[Any]]] = {
    **_KERNEL_SHAPES,
    Kind.MODEL: Shape(Envelope[serving.ModelSpec]),
    Kind.SERVING_STACK: Shape(Envelope[serving.StackSpec]),
    Kind.SERVING_CONFIGURATION: Shape(Envelope[serving.ConfigurationSpec]),
    Kind.SERVING_WORKLOAD: Shape(Envelope[serving.WorkloadSpec]),
    Kind.SERVING_RUN: Shape(Envelope[serving.RunSpec]),
}
_RUN_PARTS = Shape(RunParts)


def validate_manifest(
    document: object, *kinds: Kind, limits: Limits = _DEFAULT_LIMITS, max_ahead: timedelta = _A_DAY
) -> Manifest:
    """Validates a manifest of one of `kinds`, or else any of a kernel's. An InputError names the field."""
    # Validating takes many times a manifest's memory, so one that is far too large is refused first.
    text = _plain_json(document)
    if (len(text) if text else _rough_size(document)) > _MOST_SHRINKAGE * limits.max_manifest_bytes:
        raise _too_large(limits)
    manifest = _validate(document, text, kinds)
    if len(manifest.text.encode()) > limits.max_manifest_bytes:
        raise _too_large(limits)
    if manifest.kind is Kind.RUN:
        observed = manifest.spec["observedAt"]
        if parse_instant(observed) > datetime.now(UTC) + max_ahead:
            raise InputError(f"{observed} is in the future", path=("spec", "observedAt"))
        if len(metric_key(primary_measurement(manifest.spec))) > _MAX_METRIC_KEY_LENGTH:
            place = ("timing", "primaryStatistic") if "timing" in manifest.spec else ("measurements", 0)
            cause = f"the metric, statistic and unit have more than {_MAX_METRIC_KEY_LENGTH:,} characters"
            raise InputError(cause, path=("spec", *place))
    return manifest


def validate_run_document(
    document: object, *, limits: Limits = _DEFAULT_LIMITS, max_ahead: timedelta = _A_DAY
) -> RunDocument:
    """Validates `{run, protocol, environment}`, and that the run names the other two."""
    parts = _RUN_PARTS.check(document)

    def part(value: object, kind: Kind, name: str) -> Manifest:
        try:
            return validate_manifest(value, kind, limits=limits, max_ahead=max_ahead)
        except InputError as error:
            raise error.within(name) from None

    run = part(parts["run"], Kind.RUN, "run")
    protocol = part(parts["protocol"], Kind.PROTOCOL, "protocol")
    environment = part(parts["environment"], Kind.ENVIRONMENT, "environment")
    for name, manifest in (("protocol", protocol), ("environment", environment)):
        if (stated := run.spec[f"{name}Digest"]) != manifest.digest:
            raise InputError(
                f"the run names {stated}, but the digest of the {name} beside it is {manifest.digest}",
                path=("run", "spec", f"{name}Digest"),
            )
    return RunDocument(run, protocol, environment)


def _plain_json(document: object) -> bytes | None:
    """None if it holds what JSON would lose, such as a YAML number's source text."""
    try:
        return orjson.dumps(document, option=orjson.OPT_PASSTHROUGH_SUBCLASS)
    except orjson.JSONEncodeError:
        return None


def _rough_size(document: object) -> int:
    try:
        return len(orjson.dumps(document, default=float))
    except orjson.JSONEncodeError:
        return 0  # Validation names the value that is no JSON.


def _too_large(limits: Limits) -> InputError:
    return InputError(
        f"the manifest has more bytes than the limit of {limits.describe('max_manifest_bytes')}"
    )


def _validate(document: object, text: bytes | None, kinds: Collection[Kind]) -> Manifest:
    kind = _kind_of(document, kinds or _KERNEL_SHAPES)
    if kind in _REPEATED and text and len(text) <= _MAX_CACHED_BYTES:
        with suppress(InputError):
            return _cached_manifest(text, kind)
    return _build_manifest(document, kind)


@lru_cache(maxsize=256)
def _cached_manifest(text: bytes, kind: Kind) -> Manifest:
    return _build_manifest(orjson.loads(text), kind)


def _build_manifest(document: object, kind: Kind) -> Manifest:
    envelope = _SHAPES[kind].check(document)
    manifest = Manifest.of(kind, dict(envelope["metadata"]), envelope["spec"])
    if "\\u0000" in manifest.text:
        _refuse_unstorable(envelope)
    return manifest


def _refuse_unstorable(value: object, *path: str | int) -> None:
    if isinstance(value, str) and (cause := unstorable(value)):
        raise InputError(cause, path=path)
    if isinstance(value, dict):
        for key, item in value.items():
            _refuse_unstorable(key, *path)
            _refuse_unstorable(item, *path, key)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _refuse_unstorable(item, *path, index)


def _kind_of(document: object, kinds: Collection[str]) -> Kind:
    if not isinstance(document, dict):
        raise InputError(f"expected a manifest, found {describe(document)}")
    kind = document.get("kind")
    if not isinstance(kind, str) or kind not in kinds:
        found = describe(kind) if "kind" in document else "none"
        raise InputError(f"expected {' or '.join(kinds)}, found {found}", path=("kind",))
    return _KINDS[kind]
