"""How a stored type and its fields are declared. `selecting/tables.py` says how their SQL names columns.

A field that needs Python is a function, whose parameters marked with `Sql` get values from the row.
"""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar, get_origin

import strawberry
from strawberry import ID
from strawberry.types.base import get_object_definition

from kernelgraph.domain.ids import row_number
from kernelgraph.graph.context import Context
from kernelgraph.graph.cursors import Paging
from kernelgraph.graph.declare import Sql, add_field, description_of, field
from kernelgraph.graph.ids import global_id
from kernelgraph.graph.pagination import Connection
from kernelgraph.graph.roots import Node, node_loader
from kernelgraph.graph.stored.objects import Listed, Stored
from kernelgraph_db.selecting.tables import Table

S = TypeVar("S", bound=Stored)
F = TypeVar("F", bound=Callable[..., Any])

_ONE_COLUMN = re.compile(r"\w+\.\w+")


class Column(NamedTuple):
    sql: str


class Joined(NamedTuple):
    key: str


class Part(NamedTuple):
    unless_null: str | None = None


class Record(NamedTuple):
    unless_null: str
    attributes: dict[str, str]


def braced(sql: str) -> str:
    """A lone column needs no braces."""
    return f"{{{sql}}}" if _ONE_COLUMN.fullmatch(sql) else sql


def _declared(description: str, how: Column | Joined | Part | Record, name: str | None = None) -> Any:
    return strawberry.field(name=name, description=description, metadata={"stored": how})


def column(sql: str, description: str, *, name: str | None = None) -> Any:
    """A value as it is stored. That is its name or its value for an enum, and its text for JSON."""
    return _declared(description, Column(sql), name)


def joined(key: str, description: str) -> Any:
    """The stored object that has this key."""
    return _declared(description, Joined(key))


def part(description: str, *, unless_null: str | None = None) -> Any:
    """An object of a stored type that has this one's table and key."""
    return _declared(description, Part(unless_null))


def record(description: str, *, unless_null: str, **attributes: str) -> Any:
    """An object of a type that is not stored, with the SQL of each of its attributes."""
    return _declared(description, Record(unless_null, attributes))


def stored_type(table: Table, *, id: str = "{key}", remembered: bool = False) -> Callable[[type[S]], type[S]]:
    """An output type whose fields are in a table. `id` is what a Node's global id holds."""

    def declare(cls: Any) -> Any:
        if issubclass(cls, Node):
            cls.id = field(_global_id(cls.__name__, id))
        strawberry.type(cls, description=description_of(cls))
        # An object is only a name, so it has neither a dataclass's methods nor its fields.
        fields = {each.python_name for each in get_object_definition(cls, strict=True).fields}
        for name in (fields | {"__init__", "__repr__", "__eq__", "__hash__"}) & set(vars(cls)):
            delattr(cls, name)
        cls.__init__, cls.__eq__, cls.__hash__ = Stored.__init__, object.__eq__, object.__hash__
        cls.table, cls.remembered = table, remembered
        return cls

    return declare


def _global_id(type_name: str, sql: str) -> Callable[..., ID]:
    def id(key: Annotated[Any, Sql(sql)]) -> ID:
        return global_id(type_name, key)

    id.__doc__ = "An opaque id, unique across all types."
    return id


def public_node(cls: type[Stored]) -> None:
    """Let `node` find this type by its key, for anyone."""

    @node_loader(cls.__name__)
    async def load(_: Context, key: str) -> Any:
        return cls.of(row_number(key) if cls.table.key_type == "bigint" else key)


def extends(owner: type[Stored]) -> Callable[[type], None]:
    """Add the fields of a class to a stored type from another module."""

    def add(cls: type) -> None:
        for each in get_object_definition(strawberry.type(cls), strict=True).fields:
            add_field(owner, each)

    return add


def lists(kind: Any, *, most: int | None = None) -> Callable[[Callable[..., Any]], Any]:
    """For a function that gives a listing of stored objects. Put it below `@field` or `@field_of`.

    `kind` is the field's type: a Connection, a list of all or of the first `most`, or the first alone.
    On a stored type the function runs once for all objects, and the listing is a subquery of their rows.
    """

    def declare(listing_of: Any) -> Any:
        listing_of = listing_of.__func__ if isinstance(listing_of, staticmethod) else listing_of

        def resolve(*root: Any, paging: Paging | None = None, **arguments: Any) -> Listed:
            return Listed(listing_of(*root, **arguments), paging, most)

        async def resolve_later(*root: Any, paging: Paging | None = None, **arguments: Any) -> Listed:
            return Listed(await listing_of(*root, **arguments), paging, most)

        resolver: Any = resolve_later if inspect.iscoroutinefunction(listing_of) else resolve
        functools.update_wrapper(resolver, listing_of)
        parameters = list(inspect.signature(listing_of).parameters.values())
        if get_origin(kind) is Connection:
            parameters.append(inspect.Parameter("paging", inspect.Parameter.KEYWORD_ONLY))
        resolver.__signature__ = inspect.Signature(parameters, return_annotation=kind)
        resolver.lists = True
        return resolver

    return declare


def when_current(declared: Any) -> Callable[[F], F]:
    """For a function that works out the past. Without `asOf`, this `part` or `field` answers instead."""

    def declare(resolver: F) -> F:
        vars(resolver)["current"] = declared
        return resolver

    return declare
