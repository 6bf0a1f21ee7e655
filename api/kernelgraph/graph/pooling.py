"""Batches single-key lookups from concurrent requests into one SQL statement."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from kernelgraph_db import change_tags
from kernelgraph_db.database import Reader, Row, Session

# A query function: a session, any arguments of its own, then the keys. It gives a value for each key found.
KeyedQuery: TypeAlias = Callable[..., Awaitable[Mapping[Any, Any]]]
# Where a lookup's answer goes, and where the tags of what was read for it go.
_Waiter: TypeAlias = tuple[asyncio.Future[Any], set[str] | None]


class LookupPool:
    """Collects the lookups of one turn of the event loop, since a statement costs more than a row.

    A batch starts after all its lookups were made, so none reads older data than it would alone.
    """

    def __init__(self, timeout_seconds: float) -> None:
        self._timeout = timeout_seconds
        self._open: dict[object, dict[Any, list[_Waiter]]] = {}
        self._running: set[asyncio.Task[None]] = set()

    def ask(
        self, session: Session, query: KeyedQuery, arguments: tuple[Hashable, ...], key: Hashable
    ) -> asyncio.Future[Any]:
        loop, batch = asyncio.get_running_loop(), (session, query, arguments)
        waiters = self._open.get(batch)
        if waiters is None:
            waiters = self._open[batch] = {}
            task = loop.create_task(self._run(session, query, arguments))
            self._running.add(task)
            task.add_done_callback(self._running.discard)
        answer = loop.create_future()
        waiters.setdefault(key, []).append((answer, change_tags.collected()))
        return answer

    async def _run(self, session: Session, query: KeyedQuery, arguments: tuple[Hashable, ...]) -> None:
        waiters = self._open.pop((session, query, arguments))
        failure = None
        with change_tags.collecting() as tags:
            try:
                async with asyncio.timeout(self._timeout):
                    found = await query(session, *arguments, list(waiters))
            except Exception as error:
                failure = error
        for key, answers in waiters.items():
            for answer, collected in answers:
                if collected is not None:
                    collected.update(tags)
                if answer.done():
                    continue
                if failure is None:
                    answer.set_result(found.get(key))
                else:
                    answer.set_exception(failure)


@dataclass(frozen=True)
class _Statement:
    query: str
    # Arguments can be lists, so statements are compared by how these are written.
    written: str
    arguments: tuple[Any, ...] = field(compare=False)


async def _run_statement(session: Session, statement: _Statement, _: list[None]) -> dict[None, list[Row]]:
    return {None: await session.fetch(statement.query, *statement.arguments)}


def sharing_statements(session: Session, pool: LookupPool) -> Session:
    """A session that runs the identical statements of one turn of the event loop once."""

    async def fetch(query: str, /, *arguments: Any) -> list[Row]:
        statement = _Statement(query, repr(arguments), arguments)
        return list(await pool.ask(session, _run_statement, (statement,), None))

    return Reader(fetch)
