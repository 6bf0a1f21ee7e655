"""Why a run failed, in words."""

from collections.abc import Mapping
from typing import Any

from kernelgraph.domain.catalog.statuses import RunStatus

_FIGURES = {
    "maximumAbsoluteError": "largest absolute error",
    "maximumRelativeError": "largest relative error",
    "matchedRatio": "share of matching values",
}
_LOG_TAIL = 20_000
_QUOTE_LENGTH = 300


def why_failed(spec: Mapping[str, Any], log: bytes | None) -> str | None:
    """The status, the error figures, and the log's last word on an error. None for a run that passed."""
    if spec["status"] == RunStatus.PASSED:
        return None
    measured = spec.get("correctness", {})
    figures = ", ".join(f"{name} {measured[key]:g}" for key, name in _FIGURES.items() if key in measured)
    text: str = spec["status"].replace("_", " ").capitalize() + (f": {figures}." if figures else ".")
    if lines := (log or b"")[-_LOG_TAIL:].decode(errors="replace").strip().splitlines():
        telling = [line for line in lines if "error" in line.lower()] or lines
        text += f" Its log says: {telling[-1].strip()[:_QUOTE_LENGTH]}"
    return text
