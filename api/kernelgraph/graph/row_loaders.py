"""Loaders for the queries that find rows by their `id`, or by another column."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeAlias, TypeVar

from kernelgraph.graph.context import Context, Loader, pooled_loader
from kernelgraph_db.database import Session

R = TypeVar("R", bound=Mapping[str, Any])
V = TypeVar("V")
ByIds: TypeAlias = Callable[[Session, list[int]], Awaitable[list[R]]]


def objects_by_id(by_ids: ByIds[R], build: Callable[[R], V]) -> Loader[int, V]:
    async def rows_of(session: Session, ids: list[int]) -> dict[int, R]:
        return {row["id"]: row for row in await by_ids(session, ids)}

    async def fetch(context: Context, ids: list[int]) -> dict[int, V]:
        return {number: build(row) for number, row in (await context.look_up(rows_of, ids)).items()}

    return Loader(fetch)


def rows_by_id(by_ids: ByIds[R]) -> Loader[int, R]:
    return objects_by_id(by_ids, lambda row: row)


def rows_by(column: str, query: Callable[[Session, list[Any]], Awaitable[list[R]]]) -> Loader[Any, list[R]]:
    """For each key, the rows that have it in this column, in the query's order."""

    async def grouped(session: Session, keys: list[Any]) -> dict[Any, list[R]]:
        found: dict[Any, list[R]] = {key: [] for key in keys}
        for row in await query(session, keys):
            found[row[column]].append(row)
        return found

    return pooled_loader(grouped)
