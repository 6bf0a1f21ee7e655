"""Derives the peer's tables and queries from our queries, so that it has nothing left to work out.

- Each value that a query shows is a column, counts and page information included.
- The types in `JOINED` have tables of their own, behind a foreign key. Other objects are flattened into their
  parent's row, so `primary { display }` is the column `primary_display`.
- The page of a connection is a table of its items, indexed by parent and order, and read as a simple
  collection.
- Any other list is one JSON column.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from benchmarks.peer.selections import Field

JOINED = {"Implementation", "Project", "Operation", "Workload", "Protocol", "Environment"}
_SQL_TYPES = {
    "Int": "integer",
    "Float": "float8",
    "Boolean": "boolean",
    "DateTime": "timestamptz",
    "JSON": "json",
}


class Slot(NamedTuple):
    """What a row keeps of the field at the end of a path: a column, a foreign key or a page."""

    path: tuple[Field, ...]

    @property
    def end(self) -> Field:
        return self.path[-1]

    @property
    def is_page(self) -> bool:
        return self.end.name == "nodes"

    @property
    def is_join(self) -> bool:
        return self.end.type_name in JOINED and not self.end.is_list

    @property
    def name(self) -> str:
        """The field's name in the peer's schema."""
        first, *rest = map(label, self.path)
        return first + "".join(word[0].upper() + word[1:] for word in rest)

    @property
    def column(self) -> str:
        return _snake_case(self.name) + ("_pk" if self.is_join else "")

    @property
    def sql_type(self) -> str:
        if self.is_join:
            return "integer"
        return "json" if self.end.is_list else _SQL_TYPES.get(self.end.type_name, "text")

    def read(self, answer: Any, key: Callable[[Field], str] = attrgetter("key")) -> Any:
        for step in self.path:
            answer = answer and answer[key(step)]
        return (answer or []) if self.is_page else answer


def slots(fields: Iterable[Field], path: tuple[Field, ...] = ()) -> Iterator[Slot]:
    for each in fields:
        slot = Slot((*path, each))
        if each.children and not each.is_list and not slot.is_join:
            yield from slots(each.children, slot.path)
        else:
            yield slot


def label(of: Field) -> str:
    """The field's name, with a suffix if it can be asked for in several ways."""
    variant = str(of) if of.is_list and of.children and of.name != "nodes" else of.arguments
    return of.name + (_letters(variant).capitalize() if variant else "")


@dataclass
class Table:
    name: str
    slots: dict[str, Slot] = field(default_factory=dict)
    pages: dict[str, "Table"] = field(default_factory=dict)

    @property
    def columns(self) -> list[Slot]:
        return [slot for slot in self.slots.values() if not slot.is_page]

    def with_pages(self) -> Iterator["Table"]:
        yield self
        for page in self.pages.values():
            yield from page.with_pages()


class Layout:
    def __init__(self) -> None:
        self.by_type: dict[str, Table] = {}

    def table(self, type_name: str) -> Table:
        return self.by_type.setdefault(type_name, Table(_snake_case(type_name) + "s"))

    def tables(self) -> list[Table]:
        return [each for table in self.by_type.values() for each in table.with_pages()]

    def add(self, table: Table, fields: Iterable[Field]) -> None:
        for slot in slots(fields):
            table.slots.setdefault(slot.name, slot)
            if slot.is_page:
                page = Table(f"{_snake_case(slot.path[-2].name)}_{_letters(table.name + slot.name)}_items")
                self.add(table.pages.setdefault(slot.name, page), slot.end.children)
            elif slot.is_join:
                self.add(self.table(slot.end.type_name), slot.end.children)

    def create_tables(self) -> Iterator[str]:
        for table in self.tables():
            columns = "".join(f', "{slot.column}" {slot.sql_type}' for slot in table.columns)
            yield f"create table peer.{table.name} (pk integer primary key, parent_pk integer{columns});"

    def create_relations(self) -> Iterator[str]:
        for table in self.tables():
            for slot in table.columns:
                if slot.is_join:
                    target = self.table(slot.end.type_name)
                    yield _foreign_key(table, slot.column, target, f"@fieldName {slot.name}")
            for name, page in table.pages.items():
                yield _foreign_key(page, "parent_pk", table, f"@foreignSimpleFieldName {name}")
                yield f"create index on peer.{page.name} (parent_pk, pk);"


def peer_selection(fields: Iterable[Field]) -> str:
    parts = []
    for slot in slots(fields):
        order = "(orderBy: PRIMARY_KEY_ASC)" if slot.is_page else ""
        inner = f" {{ {peer_selection(slot.end.children)} }}" if slot.is_page or slot.is_join else ""
        parts.append(slot.name + order + inner)
    return " ".join(parts)


def differences(fields: Iterable[Field], ours: Any, theirs: Any) -> Iterator[str]:
    """Where the peer's object has other values than ours."""
    if ours is None or theirs is None:
        if ours != theirs:
            yield f"{ours} against {theirs}"
        return
    for slot in slots(fields):
        mine, other = slot.read(ours), theirs[slot.name]
        if slot.is_join:
            yield from differences(slot.end.children, mine, other)
        elif slot.is_page and len(mine) == len(other):
            for pair in zip(mine, other, strict=True):
                yield from differences(slot.end.children, *pair)
        elif slot.sql_type == "timestamptz" and mine and other:
            if datetime.fromisoformat(mine) != datetime.fromisoformat(other):
                yield f"{slot.name}: {mine} against {other}"
        elif slot.end.name.endswith("Cursor") and mine and other:
            continue  # opaque
        elif mine != other:
            yield f"{slot.name}: {mine} against {other}"


def _foreign_key(table: Table, column: str, target: Table, tag: str) -> str:
    return (
        f"alter table peer.{table.name} add constraint {column} "
        f"foreign key ({column}) references peer.{target.name};\n"
        f"comment on constraint {column} on peer.{table.name} is '{tag}';"
    )


def _snake_case(name: str) -> str:
    return re.sub("(?<!^)(?=[A-Z])", "_", name).lower()


def _letters(text: str) -> str:
    """A short hash without digits, which the peers would spell differently."""
    return "".join(chr(ord("a") + byte % 26) for byte in hashlib.sha256(text.encode()).digest()[:3])
