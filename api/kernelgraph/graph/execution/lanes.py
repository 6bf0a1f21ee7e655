"""Queues that keep costly and large requests from using up a worker. Other requests enter none."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext

from kernelgraph.graph.execution.cost import Cost
from kernelgraph.graph.execution.weights import SEARCH_WEIGHT

Lane = AbstractAsyncContextManager[object]

_LARGE_VALUES = 10_000
_LARGE_ROWS = 2_000
# A page with a few searches weighs less.
_HEAVY_WEIGHT = 10_000
_SHORT_TEXT = 1_000
_LONG_TEXT = 4_000
_PAUSE_PER_SECOND_OF_WORK = 4
_NO_LANE = nullcontext()


class _Throttle:
    """Spaces out work that blocks the event loop, so that it takes a fifth of the time at most."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._not_before = 0.0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._lock:
            await asyncio.sleep(self._not_before - time.monotonic())
            started = time.thread_time()
            try:
                yield
            finally:
                work = time.thread_time() - started
                self._not_before = time.monotonic() + _PAUSE_PER_SECOND_OF_WORK * work


class Lanes:
    """A request enters these in the order of the methods, so no two wait for each other."""

    def __init__(self, pool_size: int) -> None:
        self._texts, self._long_texts = _Throttle(), _Throttle()
        # Together they take half of the reading connections.
        self.weighted = asyncio.Semaphore(max(1, pool_size // 2 - 1))
        self._heavy = asyncio.Lock()
        self._possibly_large = asyncio.Semaphore(2)
        self._large_query = asyncio.Lock()
        # A mutation may wait long for an import, and no query should wait with it.
        self._large_mutation = asyncio.Lock()

    def new_text(self, query: str) -> Lane:
        """For parsing, validating and compiling a query, which can take a tenth of a second."""
        if len(query) <= _SHORT_TEXT:
            return _NO_LANE
        return (self._long_texts if len(query) > _LONG_TEXT else self._texts).turn()

    def by_weight(self, cost: Cost) -> Lane:
        if not _queues_by_weight(cost):
            return _NO_LANE
        return self._heavy if cost.weight > _HEAVY_WEIGHT else self.weighted

    def first_try(self, cost: Cost) -> Lane:
        """For a query on a small allowance, whose last statement may still load many rows."""
        return self._possibly_large if _may_be_large(cost) else _NO_LANE

    def large_query(self) -> Lane:
        return self._large_query

    def mutation(self, cost: Cost) -> Lane:
        """A mutation cannot start again, so its estimate decides."""
        return self._large_mutation if _may_be_large(cost) else _NO_LANE


def starts_at_once(cost: Cost) -> bool:
    """Whether a query enters no lane unless it proves large."""
    return not (_may_be_large(cost) or _queues_by_weight(cost))


def queues_lookups(cost: Cost) -> bool:
    """Whether a request is so light that only its statements take turns in `Lanes.weighted`, not itself.

    It must not wait for a turn from inside a later lane, since those who hold the turns may wait for that.
    """
    return 0 < cost.weight < SEARCH_WEIGHT and not _may_be_large(cost)


def _queues_by_weight(cost: Cost) -> bool:
    return bool(cost.weight) and not queues_lookups(cost)


def _may_be_large(cost: Cost) -> bool:
    return cost.values > _LARGE_VALUES or cost.rows > _LARGE_ROWS
