"""Loaders, for what a resolver reads by its own statement: `Context.load` gathers their keys."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from kernelgraph_db.database import Session

if TYPE_CHECKING:
    from kernelgraph.graph.context import Context

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
R = TypeVar("R", bound=Mapping[str, Any])
ByIds: TypeAlias = Callable[[Session, list[int]], Awaitable[list[R]]]


class Loader(Generic[K, V]):
    """Loads many keys in one statement. A key that `fetch` leaves out loads as None.

    With `weigh`, which gives a value's rough size in bytes, the worker remembers values until the next
    publication. That suits public things that only a publication can change.
    """

    def __init__(
        self,
        fetch: Callable[["Context", list[K]], Awaitable[Mapping[K, V]]],
        *,
        weigh: Callable[[V], int] | None = None,
    ) -> None:
        self.fetch = fetch
        self.weigh = weigh


def by_key(query: Callable[[Session, list[K]], Awaitable[Mapping[K, V]]]) -> Loader[K, V]:
    return Loader(lambda context, keys: query(context.db, keys))


def objects_by_id(by_ids: ByIds[R], build: Callable[[R], V]) -> Loader[int, V]:
    async def fetch(context: "Context", ids: list[int]) -> dict[int, V]:
        return {row["id"]: build(row) for row in await by_ids(context.db, ids)}

    return Loader(fetch)


def rows_by_id(by_ids: ByIds[R]) -> Loader[int, R]:
    return objects_by_id(by_ids, lambda row: row)


def rows_by(column: str, query: Callable[[Session, list[Any]], Awaitable[list[R]]]) -> Loader[Any, list[R]]:
    """For each key, the rows that have it in this column, in the query's order."""

    async def fetch(context: "Context", keys: list[Any]) -> dict[Any, list[R]]:
        found: dict[Any, list[R]] = {key: [] for key in keys}
        for row in await query(context.db, keys):
            found[row[column]].append(row)
        return found

    return Loader(fetch)
