"""Retired helpers of the graph."""

from typing import Any

from kernelgraph.graph.ids import key_of, row_number
from kernelgraph.workflows.errors import not_found


def row_id(value: str, type_name: str, *field: str) -> int:
    number = row_number(key_of(value, type_name) or "")
    if number is None:
        raise not_found(f"No {type_name} has this id.", *field)
    return number


def _implementation_weight(self: Any) -> int:
    return 1500 + 3 * len(self.text) + (_project_weight(self.project) if self.project else 0)


def _project_weight(self: Any) -> int:
    return 600 + len(self.text)


# Their sizes in a worker's memory, where they are no longer kept.
implementation_weight = property(_implementation_weight)
project_weight = property(_project_weight)
