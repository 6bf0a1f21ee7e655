"""The root types, which each subject adds its fields to, and lookup by global id."""

from collections.abc import Awaitable, Callable
from typing import Annotated, TypeAlias, TypeVar

import strawberry
from strawberry import ID

from kernelgraph.domain.ids import parse_id
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import described, field, object_type
from kernelgraph.graph.ids import global_id


@strawberry.interface(description="An object that `node` can fetch again by its id.")
class Node:
    def key(self) -> str | int:
        """What the type's `node_loader` finds this object by."""
        raise NotImplementedError

    @field
    def id(self) -> ID:
        """An opaque id, unique across all types."""
        return global_id(type(self).__name__, self.key())


NodeLoader: TypeAlias = Callable[[Context, str], Awaitable[Node | None]]
L = TypeVar("L", bound=NodeLoader)
_node_loaders: dict[str, NodeLoader] = {}


def node_loader(type_name: str) -> Callable[[L], L]:
    """Register how `node` finds a type by its key. Give None for what the caller may not see."""

    def register(loader: L) -> L:
        _node_loaders[type_name] = loader
        return loader

    return register


async def load_node(context: Context, type_name: str, key: str) -> Node | None:
    loader = _node_loaders.get(type_name)
    return None if loader is None else await loader(context, key)


@object_type
class Query:
    """Where every read starts."""

    @field
    async def node(self, info: Info, id: Annotated[ID, described("The object's id.")]) -> Node | None:
        """Any object by its id. Null when there is none, or when the caller may not see it."""
        return await load_node(info.context, *parse_id(id) or ("", ""))


@object_type
class Mutation:
    """Every write. A fault that the caller can mend comes back in the payload's `userErrors`."""


@object_type
class Subscription:
    """What the service pushes, over a WebSocket (graphql-transport-ws) or as server-sent events."""
