"""Reads a leaderboard's filters from its query string."""

from collections.abc import Mapping

from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.domain.instants import read_typed_instant
from kernelgraph.web.operations import Data


def read_filters(parameters: Mapping[str, str]) -> tuple[Data, list[str]]:
    """The arguments of `ranking`, and what is wrong with each filter that had to be left out."""
    as_of, level = parameters.get("as_of", "").strip(), parameters.get("evidence", "").upper()
    filters: Data = {"asOf": None, "minEvidence": None, "bestPerProject": parameters.get("best") == "on"}
    problems = []
    try:
        filters["asOf"] = read_typed_instant(as_of).isoformat() if as_of else None
    except ValueError as error:
        problems.append(f"{error}, so this is the current ranking.")
    if level in EvidenceLevel.__members__:
        filters["minEvidence"] = level
    elif level:
        problems.append(f"“{level}” is not an evidence level, so every level is shown.")
    return filters, problems
