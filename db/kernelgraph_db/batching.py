"""Lets concurrent requests share a statement or a commit."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

from kernelgraph_db.change_tags import tag_unknown_read

C = TypeVar("C")
T = TypeVar("T")
R = TypeVar("R")
# Takes the batcher's context and some items, and gives a result for each item, in order.
Work: TypeAlias = Callable[[C, list[T]], Awaitable[Sequence[R]]]

_LARGEST_BATCH = 32


class Batcher(Generic[C]):
    """Runs one batch of each kind of work at a time. What arrives meanwhile makes up the next.

    So a lone request never waits for company, and a batch starts after all its requests were made.
    """

    def __init__(self, context: C) -> None:
        self._context = context
        self._waiting: dict[Work[C, Any, Any], list[tuple[Any, asyncio.Future[Any]]]] = {}
        self._running: set[asyncio.Task[None]] = set()

    def submit(self, work: Work[C, T, R], item: T) -> asyncio.Future[R]:
        """The item's result, or its batch's error.

        Cancelling it leaves the item out of a batch that has not started, and stops a running batch
        once nobody waits for that.
        """
        tag_unknown_read()  # the work may run in another request's context
        loop = asyncio.get_running_loop()
        if work not in self._waiting:
            self._waiting[work] = []
            task = loop.create_task(self._drain(work))
            self._running.add(task)
            task.add_done_callback(self._running.discard)
        result: asyncio.Future[R] = loop.create_future()
        self._waiting[work].append((item, result))
        return result

    async def _drain(self, work: Work[C, Any, Any]) -> None:
        waiting = self._waiting[work]
        try:
            while waiting:
                batch = [(item, result) for item, result in waiting[:_LARGEST_BATCH] if not result.done()]
                del waiting[:_LARGEST_BATCH]
                if batch:
                    await self._run(work, batch)
        finally:
            del self._waiting[work]

    async def _run(self, work: Work[C, Any, Any], batch: list[tuple[Any, asyncio.Future[Any]]]) -> None:
        items, results = zip(*batch, strict=True)
        deadline = asyncio.timeout(None)
        waiters = len(results)

        def leave(_: object) -> None:
            nonlocal waiters
            waiters -= 1
            if waiters == 0:
                deadline.reschedule(0)

        for result in results:
            result.add_done_callback(leave)
        try:
            async with deadline:
                values = await work(self._context, list(items))
            for result, value in zip(results, values, strict=True):
                if not result.done():
                    result.set_result(value)
        except Exception as error:
            for result in results:
                if not result.done():
                    result.set_exception(error)
        finally:
            waiters = -1  # The batch is over, so there is nothing left to stop.
