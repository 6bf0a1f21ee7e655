"""Loaders for the queries that find rows by their `id`."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeAlias, TypeVar

from kernelgraph.graph.context import Context, Loader
from kernelgraph_db.database import Session

R = TypeVar("R", bound=Mapping[str, Any])
V = TypeVar("V")
ByIds: TypeAlias = Callable[[Session, list[int]], Awaitable[list[R]]]


def objects_by_id(by_ids: ByIds[R], build: Callable[[R], V]) -> Loader[int, V]:
    async def fetch(context: Context, ids: list[int]) -> dict[int, V]:
        return {row["id"]: build(row) for row in await by_ids(context.db, ids)}

    return Loader(fetch)


def rows_by_id(by_ids: ByIds[R]) -> Loader[int, R]:
    return objects_by_id(by_ids, lambda row: row)
