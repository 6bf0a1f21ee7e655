"""What a statement selects: a row for each object, in which a list is an array of such rows."""

import re
from functools import cached_property
from typing import NamedTuple

from kernelgraph_db.selecting.tables import Table

_PLAIN_COLUMN = re.compile(r"\{(\w+)\.(\w+)\}(?: \|\| '(?:\{\})?')?")


def uncompressed(sql: str, *, is_array: bool = False) -> str:
    """A row's size, which a statement's budget goes by, would count a text as it is compressed on disk."""
    return f"{sql} || '{{}}'" if is_array else f"{sql} || ''"


class Subject(NamedTuple):
    """An object whose columns are in a row: the row's own, or one that `parent` refers to by `key`."""

    table: Table
    parent: "Subject | None" = None
    key: str = ""

    @property
    def depth(self) -> int:
        return 0 if self.parent is None else self.parent.depth + 1


class Column(NamedTuple):
    subject: Subject
    sql: str


class Items(NamedTuple):
    """The rows of a subject's list. `number` is the list's place among those of the statement."""

    subject: Subject
    number: int
    row: "Row"


class Total(NamedTuple):
    """How many items a list has. Null where the listing is `counted_once`, unless its page tells."""

    subject: Subject
    number: int


class Row:
    def __init__(self, table: Table) -> None:
        self.subject = Subject(table)
        self.slots: dict[Column | Items | Total, int] = {}
        # Whether the keys that its list is ordered by follow its slots.
        self.has_position = False
        # Whether its list has to tell if more follow its page.
        self.tells_of_more = False

    def slot(self, content: Column | Items | Total) -> int:
        """Select something, if it is not selected yet, and give its index in the row."""
        return self.slots.setdefault(content, len(self.slots))

    @cached_property
    def plain_columns(self) -> list[str] | None:
        """Once the row is complete: the name of each column, if all are just those of its first table."""
        table, _, key = next(iter(self.subject.table.keys), "").partition(".")
        names = []
        for content in self.slots:
            if not isinstance(content, Column) or content.subject != self.subject:
                return None
            match = _PLAIN_COLUMN.fullmatch(content.sql.replace("{key}", f"{{{table}.{key}}}"))
            if match is None or match[1] != table:
                return None
            names.append(match[2])
        return names
