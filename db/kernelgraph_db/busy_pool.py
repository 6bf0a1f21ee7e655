"""Runs single statements on a pool, without returning each connection to it in between."""

import asyncio
from typing import Any

import asyncpg

from kernelgraph_db.pools import (
    LONGEST_KEPT_STATEMENT,
    Pool,
    Row,
    Transaction,
    acquire,
    release,
    release_after_error,
    terminate,
)

_KEEP_SECONDS = 1
# A prepared statement takes PostgreSQL up to 300 times its length, and asyncpg bounds only their number.
_PREPARED_CHARACTERS = 300_000


class BusyPool:
    """asyncpg spends a task and a timer on each loan, which is more than a short statement costs.

    So a connection whose statement succeeded is kept for the next one, and spare ones go back once a
    second. The pool still connects, cleans up after errors and closes idle connections. It must have no
    other user, who would wait for the kept connections.
    """

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._turns = asyncio.Semaphore(pool.get_max_size())
        self._kept: list[Transaction] = []
        self._returning: asyncio.Task[None] | None = None

    async def fetch(self, query: str, /, *args: Any) -> list[Row]:
        await self._turns.acquire()
        try:
            while self._kept and not _is_open(self._kept[-1]):
                await release(self._pool, self._kept.pop())
            connection = self._kept.pop() if self._kept else await acquire(self._pool)
            try:
                rows = await connection.fetch(query, *args)
            except BaseException as error:
                await release_after_error(self._pool, connection, error)
                raise
            if _has_prepared_too_much(connection, query):
                terminate(connection)
            self._kept.append(connection)
            if self._returning is None:
                self._returning = asyncio.create_task(self._return_later())
            return rows
        finally:
            self._turns.release()

    async def close(self) -> None:
        """Wait for the statements in flight, and close the pool."""
        size = self._pool.get_max_size()
        for _ in range(size):
            await self._turns.acquire()
        if self._returning is not None:
            self._returning.cancel()
        await self._return_kept()
        await self._pool.close()
        for _ in range(size):
            self._turns.release()  # A late statement then meets the closed pool's error.

    async def _return_later(self) -> None:
        try:
            await asyncio.sleep(_KEEP_SECONDS)
            await self._return_kept()
        finally:
            self._returning = None

    async def _return_kept(self) -> None:
        while self._kept:
            await release(self._pool, self._kept.pop())


def _has_prepared_too_much(connection: Any, query: str) -> bool:
    """Closing such a connection is the one public way to free its statements alone."""
    prepared: set[str] = connection.prepared
    if query in prepared or len(query) > LONGEST_KEPT_STATEMENT:
        return False
    prepared.add(query)
    return sum(map(len, prepared)) > _PREPARED_CHARACTERS


def _is_open(connection: Transaction) -> bool:
    try:
        return not connection.is_closed()
    except asyncpg.InterfaceError:  # The pool takes back one that the server has closed.
        return False
