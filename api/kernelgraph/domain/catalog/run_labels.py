"""Labels that say what a run's result file did not show."""

from collections.abc import Mapping
from typing import Any

from kernelgraph.domain.manifests import Manifest

UNCHECKED = {"correctness": "not checked"}
STATED_GPU = {"gpu": "stated, not recorded"}
STATED_GPU_NOTE = "The GPU was stated by the sender, not recorded by the harness."


def with_labels(manifest: Manifest, labels: Mapping[str, str]) -> Manifest:
    """Labels are metadata, so the digest stays as it is."""
    if not labels:
        return manifest
    return Manifest.of(manifest.kind, manifest.metadata | {"labels": dict(labels)}, manifest.spec)


def has_label(metadata: Mapping[str, Any], label: Mapping[str, str]) -> bool:
    return all(metadata.get("labels", {}).get(name) == text for name, text in label.items())
