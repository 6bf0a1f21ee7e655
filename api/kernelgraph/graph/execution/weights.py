"""Declared weights, for fields that cost the database far more than the nodes that they return."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from graphql import FieldNode, GraphQLField, NullValueNode

from kernelgraph.graph.execution.internals import resolver_of

F = TypeVar("F", bound=Callable[..., Any])

# A search compares trigrams of many names, which takes about as long as returning this many nodes.
SEARCH_WEIGHT = 2_000


class _Weight(NamedTuple):
    nodes: int
    arguments: tuple[str, ...]


def weighs(nodes: int, *, when: str | tuple[str, ...] = ()) -> Callable[[F], F]:
    """Give each use of a field a weight in nodes; with `when`, only a use that has such an argument.

    Put it below `@field` or `@field_of`.
    """

    def declare(resolver: F) -> F:
        vars(resolver)["weight"] = _Weight(nodes, (when,) if isinstance(when, str) else when)
        return resolver

    return declare


def weight_of(definition: GraphQLField, node: FieldNode) -> int:
    # Introspection's fields have no extensions, and no resolver of ours.
    weight = getattr(resolver_of(definition).function, "weight", None) if definition.extensions else None
    if weight is None:
        return 0
    given = {each.name.value for each in node.arguments or () if not isinstance(each.value, NullValueNode)}
    return weight.nodes if not weight.arguments or given.intersection(weight.arguments) else 0
