"""Labels that say what a run's result file did not show. What a run is called is in `names.py`."""

import json
import re
from collections.abc import Mapping
from typing import Any

from kernelgraph.domain.manifests import Manifest

UNCHECKED = {"correctness": "not checked"}
STATED_GPU = {"gpu": "stated, not recorded"}
STATED_GPU_NOTE = "The GPU was stated by the sender, not recorded by the harness."
# One digit is off by at most a half. Less than the least is not worth a label.
_LEAST_ROUNDING, _MOST_ROUNDING = 0.001, 0.5
_ROUNDING = re.compile(r"±([0-9]{1,2}\.[0-9])%")


def rounding_label(share: float) -> dict[str, str]:
    """For a value that may be off by this share because its file rounds it."""
    return {"rounding": f"±{min(share, _MOST_ROUNDING):.1%}"} if share >= _LEAST_ROUNDING else {}


def labelled_rounding(metadata: Mapping[str, Any]) -> float:
    found = _ROUNDING.fullmatch(metadata.get("labels", {}).get("rounding", ""))
    return min(float(found[1]) / 100, _MOST_ROUNDING) if found else 0.0


def stored_rounding(labels: str | None) -> float:
    """From the JSON of a run's labels, as its display keeps them."""
    return labelled_rounding({"labels": json.loads(labels or "{}")})


def with_labels(manifest: Manifest, labels: Mapping[str, str]) -> Manifest:
    """Labels are metadata, so the digest stays as it is."""
    if not labels:
        return manifest
    return Manifest.of(manifest.kind, manifest.metadata | {"labels": dict(labels)}, manifest.spec)


def has_label(metadata: Mapping[str, Any], label: Mapping[str, str]) -> bool:
    return all(metadata.get("labels", {}).get(name) == text for name, text in label.items())
