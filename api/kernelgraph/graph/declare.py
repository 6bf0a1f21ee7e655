"""Strawberry's declarations, with docstrings as descriptions and a counterpart of `extend type`."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from enum import Enum
from typing import Annotated, Any, NamedTuple, TypeVar, dataclass_transform, get_args

import strawberry
from strawberry.types.base import get_object_definition
from strawberry.types.enum import StrawberryEnumDefinition

from kernelgraph.graph.cursors import Paging

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def description_of(subject: object) -> str:
    return " ".join(inspect.cleandoc(subject.__doc__ or "").split("\n"))


def attribute(description: str, *, default: Any = dataclasses.MISSING, **options: Any) -> Any:
    """A field that is read from, or given as, the attribute of its name."""
    return strawberry.field(description=description, default=default, **options)


def described(description: str) -> Any:
    """An argument's description, as in: `slug: Annotated[str, described("...")]`."""
    return strawberry.argument(description=description)


@dataclass_transform(kw_only_default=True, field_specifiers=(attribute,))
def object_type(cls: type[T]) -> type[T]:
    """An output type. Keep what its resolvers need in `strawberry.Private[...]` attributes."""
    return strawberry.type(cls, description=description_of(cls))


@dataclass_transform(kw_only_default=True, field_specifiers=(attribute,))
def input_type(cls: type[T]) -> type[T]:
    return strawberry.input(cls, description=description_of(cls))


def field(resolver: F) -> F:
    """A method as a field. A static one has no `self`."""
    function = resolver.__func__ if isinstance(resolver, staticmethod) else resolver
    declared: Any = strawberry.field(_offered(function), description=description_of(function))
    return declared  # type: ignore[no-any-return]


def field_of(owner: type, *, name: str | None = None) -> Callable[[F], F]:
    """Add a function as a field of a type from another module. Its `root` parameter gets the object."""

    def add(resolver: F) -> F:
        add_field(
            owner, strawberry.field(_offered(resolver), name=name, description=description_of(resolver))
        )
        return resolver

    return add


def add_field(owner: type, declared: Any) -> None:
    declared.origin = owner
    get_object_definition(owner, strict=True).fields.append(declared)


class Sql(NamedTuple):
    """Marks a parameter that gets a value from the object's row, as in `Annotated[str, Sql("runs.digest")]`.

    Given several expressions by name, it gets a dictionary of their values. Only a stored type has a row.
    """

    expression: str | dict[str, str]

    def __hash__(self) -> int:
        return hash(repr(self))


_PAGING = [
    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
    for name, annotation in {
        "first": Annotated[
            int | None, described("How many to take from the start: 20 if left out, at most 100.")
        ],
        "after": Annotated[str | None, described("Start after this cursor.")],
        "last": Annotated[int | None, described("How many to take from the end, at most 100.")],
        "before": Annotated[str | None, described("End before this cursor.")],
    }.items()
]


def _offered(resolver: Any) -> Any:
    """The resolver with the signature that the schema has: `paging` spelt out, and nothing from the row."""
    signature = inspect.signature(resolver)
    parameters = dict(signature.parameters)
    for name, parameter in signature.parameters.items():
        kind, *marks = get_args(parameter.annotation) or (None,)
        if marks and isinstance(marks[0], Sql):
            vars(resolver).setdefault("needs", {})[name] = (kind, marks[0].expression)
            del parameters[name]
    offered = list(parameters.values())
    if "paging" in parameters:
        resolver = _gathering_paging(resolver)
        offered = [each for each in offered if each.name != "paging"] + _PAGING
    resolver.__signature__ = signature.replace(parameters=offered)
    return resolver


def _gathering_paging(resolver: Callable[..., Any]) -> Callable[..., Any]:
    def resolve(
        *root: Any, first: Any = None, after: Any = None, last: Any = None, before: Any = None, **rest: Any
    ) -> Any:
        return resolver(*root, paging=Paging(first, after, last, before), **rest)

    async def resolve_later(*root: Any, **arguments: Any) -> Any:
        return await resolve(*root, **arguments)

    return functools.wraps(resolver)(resolve_later if inspect.iscoroutinefunction(resolver) else resolve)


def enum_type(cls: type[Enum], description: str, /, *, name: str | None = None, **values: str) -> None:
    """Offer an enum from a lower layer, with a description for each of its members."""
    strawberry.enum(cls, name=name, description=description)
    definition: StrawberryEnumDefinition = cls.__strawberry_definition__  # type: ignore[attr-defined]
    for value in definition.values:
        value.description = values[value.name]
