"""Routes reads to a streaming standby while its lag is known to be under a second."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self

import asyncpg

from kernelgraph_db.pools import (
    DatabaseUnavailable,
    Fetch,
    Pool,
    Row,
    Transaction,
    borrowed,
    open_pool,
    open_reading_pool,
    read,
    terminate,
)
from kernelgraph_db.queries.replication import flushed_position, replayed_position

MAX_LAG_SECONDS = 1.0
_PROBE_INTERVAL_SECONDS = 0.1
_PROBE_TIMEOUT_SECONDS = 2

log = logging.getLogger(__name__)


class Replica:
    """A standby's connection pool, with a background task that measures its lag.

    Lag is measured on this process's clock: a standby that has replayed the position at which the
    primary stood at some moment holds every commit before that moment. Replay timestamps could not
    tell an idle primary from a broken stream.
    """

    def __init__(
        self, readers: Pool, standby_probe: Pool, primary_probe: Pool, role_name: str, pooler: bool
    ) -> None:
        self._readers = readers
        self._standby_probe = standby_probe
        self._primary_probe = primary_probe
        self._role_name = role_name
        self._pooler = pooler
        self._busy: set[Transaction] = set()
        self._positions: deque[tuple[float, int]] = deque(
            maxlen=math.ceil(MAX_LAG_SECONDS / _PROBE_INTERVAL_SECONDS) + 1
        )
        self._current_as_of = -math.inf
        self._watcher = asyncio.create_task(self._watch())

    @classmethod
    async def open(cls, url: str, primary_url: str, role_name: str, pool_size: int, pooler: bool) -> Self:
        """Open the pools, even if the standby is down. Probes get their own, so that they never queue."""
        return cls(
            await open_reading_pool(url, pool_size, pooler, role_name),
            await open_reading_pool(url, 1, pooler, role_name),
            await open_pool(primary_url, 1, pooler, {}),
            role_name,
            pooler,
        )

    async def close(self) -> None:
        self._watcher.cancel()
        for pool in (self._readers, self._standby_probe, self._primary_probe):
            pool.terminate()
        await asyncio.wait([self._watcher])

    @property
    def usable(self) -> bool:
        return time.monotonic() - self._current_as_of < MAX_LAG_SECONDS

    def reader_with_fallback(self, primary: Fetch) -> Fetch:
        """A fetch function for one request. After a fallback it stays on the primary, for monotonic reads."""
        fell_back = False

        async def fetch(query: str, /, *args: Any) -> list[Row]:
            nonlocal fell_back
            if not fell_back and self.usable:
                with suppress(DatabaseUnavailable):
                    rows = await self._read(query, *args)
                    if not fell_back:
                        return rows
            fell_back = True
            return await primary(query, *args)

        return fetch

    async def _read(self, query: str, /, *args: Any) -> list[Row]:
        async with borrowed(self._readers) as connection:
            if not self.usable:
                raise DatabaseUnavailable("the replica fell behind")
            self._busy.add(connection)
            try:
                return await read(connection, self._role_name if self._pooler else None, query, *args)
            finally:
                self._busy.discard(connection)

    async def _watch(self) -> None:
        reported: bool | None = None
        while True:
            cause = "it is over a second behind"
            try:
                await self._probe()
            except (DatabaseUnavailable, asyncpg.PostgresError) as error:
                cause = str(error)
                self._mark_unusable()
            if self.usable != reported:
                reported = self.usable
                if reported:
                    log.info("Anonymous reads go to the replica")
                else:
                    log.warning("Anonymous reads go to the primary, not the replica: %s", cause)
            await asyncio.sleep(_PROBE_INTERVAL_SECONDS)

    async def _probe(self) -> None:
        moment = time.monotonic()
        self._positions.append((moment, await _run_probe(self._primary_probe, flushed_position)))
        replayed = await _run_probe(self._standby_probe, replayed_position)
        if replayed is None:
            raise DatabaseUnavailable("it is not a standby")
        self._current_as_of = max(
            [self._current_as_of, *(moment for moment, position in self._positions if position <= replayed)]
        )

    def _mark_unusable(self) -> None:
        """Mark the replica unusable, and abort the reads in flight, in case the standby hangs."""
        self._current_as_of = -math.inf
        for connection in list(self._busy):
            terminate(connection)


async def _run_probe(pool: Pool, probe: Callable[[Transaction], Awaitable[Any]]) -> Any:
    async with borrowed(pool) as connection:
        # Cancelling a statement needs the server's help, which one that hangs cannot give.
        deadline = asyncio.get_running_loop().call_later(_PROBE_TIMEOUT_SECONDS, terminate, connection)
        try:
            return await probe(connection)
        finally:
            deadline.cancel()
