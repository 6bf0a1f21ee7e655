"""Lets those who ask at the same moment share a statement or a commit."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, TypeAlias

from kernelgraph_db import change_tags

# Takes any arguments of its own, then the keys. It gives a value for each key that it finds.
Work: TypeAlias = Callable[..., Awaitable[Mapping[Any, Any]]]
# For each key, those who wait for it, each with the place where the tags of its reads go.
_Waiters: TypeAlias = dict[Hashable, list[tuple[asyncio.Future[Any], set[str] | None]]]


class _Queue:
    """Those who wait for one kind of work."""

    __slots__ = ("tasks", "timer", "waiting")

    def __init__(self) -> None:
        self.waiting: _Waiters = {}
        self.tasks: set[asyncio.Task[None]] = set()
        self.timer: asyncio.TimerHandle | None = None


class Batcher:
    """Runs one batch of each kind of work at a time. What arrives meanwhile makes up the next.

    So a lone request never waits for company. And a batch starts after all its requests were made, so none
    reads older data than it would alone. After `patience_seconds`, the next starts beside a slow one.
    """

    def __init__(
        self,
        largest: int | None = None,
        *,
        patience_seconds: float | None = None,
        timeout_seconds: float | None = None,
    ) -> None:
        self._largest = largest
        self._patience = patience_seconds
        self._timeout = timeout_seconds
        self._queues: dict[tuple[Work, tuple[Any, ...]], _Queue] = {}
        self._is_stopped = False

    def submit(self, work: Work, arguments: tuple[Any, ...], key: Hashable) -> asyncio.Future[Any]:
        """The key's value, None if it has none, or its batch's error.

        Cancelling it leaves the key out of a batch that has not started, and stops a running batch
        once nobody waits for that.
        """
        result: asyncio.Future[Any] = asyncio.Future()
        if self._is_stopped:
            result.cancel()
            return result
        queue = self._queues.get((work, arguments))
        if queue is None:
            queue = self._queues[work, arguments] = _Queue()
            self._start(work, arguments, queue)
        elif queue.timer is None and self._patience is not None:
            self._start_later(work, arguments, queue)
        queue.waiting.setdefault(key, []).append((result, change_tags.collected()))
        return result

    def stop(self) -> None:
        """Cancel every batch and all who wait, now or later."""
        self._is_stopped = True
        for queue in self._queues.values():
            _cancel(queue.waiting)
            for task in queue.tasks:
                task.cancel()
        self._queues = {}

    def _start(self, work: Work, arguments: tuple[Any, ...], queue: _Queue) -> None:
        queue.timer = None
        queue.tasks.add(asyncio.create_task(self._drain(work, arguments, queue)))

    def _start_later(self, work: Work, arguments: tuple[Any, ...], queue: _Queue) -> None:
        assert self._patience is not None
        queue.timer = asyncio.get_running_loop().call_later(
            self._patience, self._start, work, arguments, queue
        )

    async def _drain(self, work: Work, arguments: tuple[Any, ...], queue: _Queue) -> None:
        waiting = queue.waiting
        try:
            while waiting:
                batch = {key: waiting.pop(key) for key in list(islice(waiting, self._largest))}
                if queue.timer is not None:
                    queue.timer.cancel()
                    queue.timer = None
                if waiting and self._patience is not None:
                    self._start_later(work, arguments, queue)
                await self._run(work, arguments, batch)
        finally:
            queue.tasks.discard(asyncio.current_task())
            if not queue.tasks and self._queues.get((work, arguments)) is queue:
                del self._queues[work, arguments]

    async def _run(self, work: Work, arguments: tuple[Any, ...], batch: _Waiters) -> None:
        keys = [key for key, each in batch.items() if not each[0][0].done() or _any_waits(each)]
        if not keys:
            return
        failure, deadline = None, asyncio.timeout(self._timeout)
        with change_tags.collecting() as tags:
            watch = _Watch((result for result, _ in chain.from_iterable(batch.values())), deadline)
            try:
                async with deadline:
                    found = await work(*arguments, keys)
            except asyncio.CancelledError:
                _cancel(batch)
                raise
            except Exception as error:
                failure = error
            finally:
                watch.end()
        for key in keys:
            for result, collected in batch[key]:
                if collected is not None:
                    collected.update(tags)
                if result.done():
                    continue
                if failure is None:
                    result.set_result(found.get(key))
                else:
                    result.set_exception(failure)


def _cancel(waiting: _Waiters) -> None:
    for result, _ in chain.from_iterable(waiting.values()):
        result.cancel()


def _any_waits(waiters: list[tuple[asyncio.Future[Any], Any]]) -> bool:
    return not all(result.done() for result, _ in waiters)


class _Watch:
    """Ends a deadline early once all results are cancelled. It watches one at a time, which costs less."""

    def __init__(self, results: Iterator[asyncio.Future[Any]], deadline: asyncio.Timeout) -> None:
        self._results = results
        self._deadline = deadline
        self._watched: asyncio.Future[Any] | None = next(results)
        self._watched.add_done_callback(self._move_on)

    def end(self) -> None:
        if self._watched is not None:
            self._watched.remove_done_callback(self._move_on)
        self._watched = None

    def _move_on(self, _: object) -> None:
        if self._watched is None:
            return
        self._watched = next((each for each in self._results if not each.done()), None)
        if self._watched is not None:
            self._watched.add_done_callback(self._move_on)
        elif not self._deadline.expired():
            self._deadline.reschedule(0)
