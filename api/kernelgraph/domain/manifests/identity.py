"""A valid manifest, and the digests that identify it and its comparison group."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from kernelgraph.domain.canonical import canonical, digest_of, digest_of_bytes, read_canonical
from kernelgraph.domain.catalog.names import title_of

API_VERSION = "kernelindex.dev/v1alpha1"


class Kind(StrEnum):
    PROJECT = "SoftwareProject"
    OPERATION = "OperationSpec"
    WORKLOAD_CASE = "WorkloadCase"
    WORKLOAD_SUITE = "WorkloadSuite"
    IMPLEMENTATION = "ImplementationRevision"
    PROTOCOL = "BenchmarkProtocol"
    ENVIRONMENT = "ExecutionEnvironment"
    RUN = "BenchmarkRun"
    MODEL = "ModelRevision"
    SERVING_STACK = "ServingStackRevision"
    SERVING_CONFIGURATION = "ServingConfiguration"
    SERVING_WORKLOAD = "ServingWorkload"
    SERVING_RUN = "ServingRun"


_OPENING = {kind: f'{{"apiVersion":"{API_VERSION}","kind":"{kind}",'.encode() for kind in Kind}


@dataclass(frozen=True, slots=True)
class Manifest:
    kind: Kind
    digest: str
    metadata: dict[str, Any]
    spec: dict[str, Any]
    text: str
    """The RFC 8785 form of the whole manifest, metadata included."""

    @classmethod
    def of(cls, kind: Kind, metadata: dict[str, Any], spec: dict[str, Any]) -> Self:
        """Build a manifest and its digest from valid parts. Untrusted input needs `validate_manifest`."""
        opening, closing = _OPENING[kind], b'"spec":%b}' % canonical(spec)
        text = b'%b"metadata":%b,%b' % (opening, canonical(metadata), closing)
        return cls(kind, digest_of_bytes(opening + closing), metadata, spec, text.decode())

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Reads a stored manifest back, and computes its digest afresh."""
        document = read_canonical(text)
        return cls.of(Kind(document["kind"]), document["metadata"], document["spec"])

    @property
    def name(self) -> str:
        return str(self.metadata["name"])

    @property
    def title(self) -> str:
        return title_of(self.metadata)

    @property
    def document(self) -> dict[str, Any]:
        kind = self.kind.value
        return {"apiVersion": API_VERSION, "kind": kind, "metadata": self.metadata, "spec": self.spec}


@dataclass(frozen=True, slots=True)
class RunDocument:
    """A run with the protocol and the environment that it names."""

    run: Manifest
    protocol: Manifest
    environment: Manifest


def comparison_key(
    workload_spec: Mapping[str, Any],
    *,
    workload_digest: str,
    protocol_digest: str,
    environment_digest: str,
    metric_key: str,
) -> str:
    """Compute a comparison group's key, which is the same in every catalog."""
    return digest_of(
        {
            "v": 1,
            "operation": workload_spec["operationSpecDigest"],
            "workload": workload_digest,
            "protocol": protocol_digest,
            "environment": environment_digest,
            "correctness": digest_of({"correctness": workload_spec["correctness"]}),
            "metric": metric_key,
        }
    )
