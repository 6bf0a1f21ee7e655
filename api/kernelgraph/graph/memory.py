"""A worker's memory of values that only a publication can change."""

from collections.abc import Hashable, Mapping
from typing import Any


class Memory:
    """Holds values for the newest publication that a request has seen. It is cleared when full."""

    def __init__(self, capacity_bytes: int) -> None:
        self._capacity = capacity_bytes
        self._weight = 0
        self._publication = -1
        self._values: dict[Hashable, Any] = {}

    def as_of(self, publication: int) -> Mapping[Hashable, Any]:
        if publication > self._publication:
            self._publication, self._values, self._weight = publication, {}, 0
        return self._values if publication == self._publication else {}

    def keep(self, publication: int | None, key: Hashable, value: object, weight: int) -> None:
        """`weight` is roughly the value's size in memory, in bytes."""
        if publication != self._publication or key in self._values:
            return
        if self._weight + weight > self._capacity:
            self._values.clear()
            self._weight = 0
        self._values[key] = value
        self._weight += weight
