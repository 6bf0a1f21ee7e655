"""Batches small lookups from concurrent requests into one SQL statement."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from kernelgraph_db import change_tags
from kernelgraph_db.database import Reader, Row, Session

# A query function: a session, any arguments of its own, then the keys. It gives a value for each key found.
KeyedQuery: TypeAlias = Callable[..., Awaitable[Mapping[Any, Any]]]
_Lookup: TypeAlias = tuple[Session, KeyedQuery, tuple[Hashable, ...]]

# Past this a statement's own cost hardly counts, and PostgreSQL can run the next while its rows are built.
BATCH_ROWS = 250


class _Waiter(NamedTuple):
    answer: asyncio.Future[Any]
    keys: Sequence[Hashable]
    # Whether it wants the value of its one key, rather than all that the batch found.
    single: bool
    # Where the tags of what was read for it go.
    tags: set[str] | None


@dataclass(slots=True)
class _Batch:
    waiters: list[_Waiter]
    keys: set[Hashable]
    rows: int = 0


class LookupPool:
    """Collects the lookups of one turn of the event loop, since a statement costs more than a row.

    A batch starts after all its lookups were made, so none reads older data than it would alone.
    With `turns`, it first waits for one of those, and goes on collecting meanwhile.
    """

    def __init__(self, timeout_seconds: float, turns: asyncio.Semaphore | None = None) -> None:
        self._timeout = timeout_seconds
        self._turns = turns
        self._open: dict[_Lookup, _Batch] = {}
        self._running: set[asyncio.Task[None]] = set()

    def ask(
        self, session: Session, query: KeyedQuery, arguments: tuple[Hashable, ...], key: Hashable
    ) -> asyncio.Future[Any]:
        """The key's value, or None."""
        return self._join((session, query, arguments), (key,), 1, single=True)

    def ask_many(
        self,
        session: Session,
        query: KeyedQuery,
        arguments: tuple[Hashable, ...],
        keys: Sequence[Hashable],
        rows: int,
    ) -> asyncio.Future[Mapping[Any, Any]]:
        """What the batch found, for these keys and for those of other requests. These give `rows` at most."""
        return self._join((session, query, arguments), keys, rows, single=False)

    def fetch_alone(self, session: Session, query: str, *args: Any) -> Coroutine[Any, Any, list[Row]]:
        """A statement that is not shared, and takes its turn as a batch does."""
        if self._turns is None:
            return session.fetch(query, *args)
        return _fetch_in_turn(self._turns, session, query, *args)

    def _join(
        self, lookup: _Lookup, keys: Sequence[Hashable], rows: int, *, single: bool
    ) -> asyncio.Future[Any]:
        loop, batch = asyncio.get_running_loop(), self._open.get(lookup)
        adds_keys = batch is None or not batch.keys.issuperset(keys)
        if batch is None or (adds_keys and batch.rows >= BATCH_ROWS):
            batch = self._open[lookup] = _Batch([], set())
            run = self._run if self._turns is None else self._run_in_turn
            task = loop.create_task(run(lookup, batch))
            self._running.add(task)
            task.add_done_callback(self._running.discard)
        answer = loop.create_future()
        batch.waiters.append(_Waiter(answer, keys, single, change_tags.collected()))
        if adds_keys:
            batch.keys.update(keys)
            batch.rows += rows
        return answer

    async def _run_in_turn(self, lookup: _Lookup, batch: _Batch) -> None:
        assert self._turns is not None
        async with self._turns:
            await self._run(lookup, batch)

    async def _run(self, lookup: _Lookup, batch: _Batch) -> None:
        if self._open.get(lookup) is batch:
            del self._open[lookup]
        waiters, (session, query, arguments) = batch.waiters, lookup
        keys = list({key: None for each in waiters if not each.answer.done() for key in each.keys})
        if not keys:
            return
        failure = None
        with change_tags.collecting() as tags:
            try:
                async with asyncio.timeout(self._timeout):
                    found = await query(session, *arguments, keys)
            except Exception as error:
                failure = error
        for answer, asked, single, collected in waiters:
            if collected is not None:
                collected.update(tags)
            if answer.done():
                continue
            if failure is not None:
                answer.set_exception(failure)
            else:
                answer.set_result(found.get(asked[0]) if single else found)


async def _fetch_in_turn(turns: asyncio.Semaphore, session: Session, query: str, *args: Any) -> list[Row]:
    async with turns:
        return await session.fetch(query, *args)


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
