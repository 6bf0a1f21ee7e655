"""Where a kind of object is stored, and the ways to find one.

SQL here and in a field's declaration names a column as `{table.column}`, and the object's key as `{key}`.
A statement joins only the tables that it names. `{viewer.id}` is the caller's account.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from kernelgraph_db.paging import Gives, KeyType


@dataclass(frozen=True, eq=False)
class Lookup:
    """A way to find one object. In `source`, a FROM and WHERE, `asked.k0`, `asked.k1`... are its key."""

    key_types: tuple[str, ...]
    source: str
    gives: Gives


@dataclass(frozen=True, eq=False)
class Table:
    """The tables that hold one kind of object. Each of `joins` selects at most one row for it."""

    key_type: KeyType = "bigint"
    joins: Mapping[str, str] = field(default_factory=dict)
    # The key, in each table that has a row for every object. Without any, objects exist only in lists.
    keys: tuple[str, ...] = ()
    # Columns that hold the same value. A statement takes the one whose table it joins anyway.
    copies: tuple[tuple[str, ...], ...] = ()
    # Names for expressions, used as columns are. A listing or a lookup may give them another value.
    derived: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def copies_of(self) -> dict[str, tuple[str, ...]]:
        """For a column that has copies, all of them, itself first."""
        return {
            column: (column, *(other for other in copies if other != column))
            for copies in (self.keys, *self.copies)
            for column in copies
        }

    @cached_property
    def always_joined(self) -> set[str]:
        """The tables that have a row for every object."""
        return {key.partition(".")[0] for key in self.keys}

    @cached_property
    def by_key(self) -> Lookup:
        name = self.keys[0].partition(".")[0]
        row = self.joins[name].replace("{key}", "asked.k0")
        return Lookup((self.key_type,), f"({row}) found", (("key", "asked.k0"), (name, "found")))

    def by_column(self, table: str, column: str) -> Lookup:
        """By another unique text column of one of the tables in `keys`."""
        key = next(each for each in self.keys if each.startswith(f"{table}.")).replace(table, "found", 1)
        source = f"{table} found where found.{column} = asked.k0"
        return Lookup(("text",), source, (("key", key), (table, "found")))


def row_of(table: str, column: str, equal_to: str = "{key}") -> dict[str, str]:
    """An entry of `Table.joins`."""
    return {table: f"select * from {table} where {column} = {equal_to}"}


def table_of(table: str, key: str = "id", key_type: KeyType = "bigint") -> Table:
    """For objects that are the rows of one table."""
    return Table(key_type, row_of(table, key), (f"{table}.{key}",))


# For a statement that reads a list which belongs to no object.
NOTHING = Table()
