"""Reads a filter of runs as a person types it, in a query string or as options."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import Any

from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.domain.instants import read_typed_instant


def _member(names: type[Enum], text: str) -> str:
    if (name := text.upper().replace("-", "_").replace(" ", "_")) not in names.__members__:
        raise ValueError(f"“{text}” is not one of {', '.join(names.__members__).lower()}")
    return name


def _instant(text: str, *, end: bool = True) -> str:
    return read_typed_instant(text, end=end).isoformat()


def _boolean(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError(f"“{text}” is neither true nor false")
    return text.lower() == "true"


# By parameter, the name in GraphQL and the reader of a value.
_REPEATABLE: dict[str, tuple[str, Callable[[str], object]]] = {
    "operation": ("operations", str),
    "project": ("projects", str),
    "source": ("sources", str),
    "gpu": ("gpus", str),
    "protocol": ("protocols", str),
    "environment": ("environments", str),
    "status": ("statuses", partial(_member, RunStatus)),
    "evidence_level": ("evidenceLevels", partial(_member, EvidenceLevel)),
}
_SINGLE: dict[str, tuple[str, Callable[[str], object]]] = {
    "disputed": ("disputed", _boolean),
    "observed_after": ("observedAfter", _instant),
    "observed_before": ("observedBefore", partial(_instant, end=False)),
    "stored_after": ("storedAfter", _instant),
    "stored_before": ("storedBefore", partial(_instant, end=False)),
    "as_of": ("asOf", _instant),
}
PARAMETERS = _REPEATABLE | _SINGLE


def read_run_filter(parameters: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """The arguments `filter` and `asOf` of `runs`. A misspelt name is refused, or it would give every run."""
    fields: dict[str, object] = {}
    for name, texts in parameters.items():
        if name not in PARAMETERS:
            raise InputError(f"there is no such filter; there are {', '.join(PARAMETERS)}", path=(name,))
        field, read = PARAMETERS[name]
        try:
            values = [read(text.strip()) for text in texts if text.strip()]
        except ValueError as error:
            raise InputError(str(error), path=(name,)) from None
        if name in _SINGLE and len(values) > 1:
            raise InputError("give it only once", path=(name,))
        if values:
            fields[field] = values[0] if name in _SINGLE else values
    return {"asOf": fields.pop("asOf", None), "filter": fields}
