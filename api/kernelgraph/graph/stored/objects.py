"""What a resolver gives for a stored object, or for a list of them. The executor reads what is selected."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

from kernelgraph.graph.cursors import Paging
from kernelgraph_db.paging import Objects
from kernelgraph_db.selecting.tables import Lookup, Table


class Stored:
    """Names an object, as in `Run(7)`, and has none of its values. It is null if there is no such object."""

    table: ClassVar[Table]
    # Whether a worker may remember these objects: they are few, and only a publication changes them.
    remembered: ClassVar[bool]

    lookup: Lookup | None = None
    # A row of its first table that is at hand, which saves the statement if it has all that is selected.
    record: Mapping[str, Any] | None = None

    def __init__(self, row_id: Any) -> None:
        self.row_id = row_id

    @classmethod
    def of(cls, row_id: Any) -> Self | None:
        return None if row_id is None else cls(row_id)

    @classmethod
    def found_by(cls, lookup: Lookup, *key: Any) -> Self:
        found = cls(key)
        found.lookup = lookup
        return found

    @classmethod
    def with_record(cls, record: Mapping[str, Any]) -> Self:
        found = cls(record["id"])
        found.record = record
        return found


class Listed(NamedTuple):
    """A page of a listing, or with no `paging` all of it, or as many as `most`."""

    listing: Objects
    paging: Paging | None
    most: int | None
