"""Declarations that let a plan select only the columns that a query shows, and build it straight from them.

Resolvers stay the definition of every field, and the stock executor uses nothing else. These say what a
resolver would find, so that a plan can skip it. Without them a field is slower, but never wrong.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, TypeVar

from kernelgraph.graph.context import Context

F = TypeVar("F", bound=Callable[..., Any])


class Converted(NamedTuple):
    """A field whose value is a function of these columns."""

    function: Callable[..., Any]
    columns: tuple[str, ...]


class Part(NamedTuple):
    """An object whose fields are in its parent's row. It is null where the column `unless_null` is.

    With `rows` it is a list of objects instead, one for each row that this gives.
    """

    fields: Mapping[str, "Stored"]
    unless_null: str | None = None
    rows: Converted | None = None


# A text is the name of the column that holds the field's value.
Stored: TypeAlias = str | Converted | Part


def converted(function: Callable[..., Any], *columns: str) -> Converted:
    return Converted(function, columns)


@dataclass(frozen=True)
class Projection:
    """How the objects of a type lie in their `row`. `whole` has all that any of its resolvers reads."""

    type_name: str
    fields: Mapping[str, Stored]
    always: frozenset[str]
    whole: frozenset[str]

    def columns(self, info: object) -> frozenset[str]:
        """What a resolver that is `projected` must select for each object that it gives."""
        return info.columns if isinstance(info, ProjectedInfo) else self.whole


class ProjectedInfo(NamedTuple):
    """The `info` that a plan gives a projected resolver."""

    context: Context
    columns: frozenset[str]


class Reading(NamedTuple):
    columns: tuple[str, ...]
    decides: bool = False


_projections: dict[object, Projection] = {}
_readings: dict[object, Reading] = {}
projection_of = _projections.get
reading_of = _readings.get


def projected(projection: Projection) -> Callable[[F], F]:
    """For a resolver that selects `projection.columns(info)`, for one object or a connection of them.

    Put this decorator and the next two below `@field` or `@field_of`.
    """
    return _declaring(_projections, projection)


def reads(*columns: str) -> Callable[[F], F]:
    """For a resolver that reads no more of a projected row than this, beside the columns it `always` has."""
    return _declaring(_readings, Reading(columns))


def decided_by(column: str) -> Callable[[F], F]:
    """As `reads`, for a resolver whose value follows from one column. A plan calls it once for each value."""
    return _declaring(_readings, Reading((column,), decides=True))


def _declaring(table: dict[object, Any], declaration: object) -> Callable[[F], F]:
    def declare(resolver: F) -> F:
        table[resolver] = declaration
        return resolver

    return declare
