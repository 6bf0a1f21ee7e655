"""Runs a compiled plan, one level of loading at a time."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeAlias

import orjson
from graphql.execution import VariableValues

from kernelgraph.graph.context import Context
from kernelgraph.graph.execution.compiler import Plan
from kernelgraph.graph.execution.internals import accept_yielded_future
from kernelgraph.graph.execution.metering import Later, encode
from kernelgraph.graph.stored.objects import Stored
from kernelgraph.graph.stored.reading import Row, RowReader
from kernelgraph.graph.stored.selections import Selection
from kernelgraph_db.batching import Batcher

Step: TypeAlias = Callable[[Any, "PlanRun"], Any]

# What a remembered response takes beside its text.
_ENTRY_BYTES = 500
_ANY_ERROR = suppress(Exception)


def _as_it_is(value: Any, _: "PlanRun") -> Any:
    return value


class PlanRun(RowReader):
    """One run of a plan.

    Coroutines are stepped by hand, so one whose value is already loaded costs no task. One that has
    to wait is parked, and all parked ones resume together, so that their next loads share a batch.
    """

    def __init__(self, plan: Plan, context: Context, variables: VariableValues, shared: Batcher) -> None:
        RowReader.__init__(self, context, variables, shared)
        self.meter = context.meter
        self.arguments = [read(variables) for read in plan.arguments]
        self._plan = plan
        self._parked: list[tuple[asyncio.Future[Any], Any, Later, Step]] = []

    async def result(self, payload: object = None) -> dict[str, Any]:
        """The response's data. A mutation's plan takes what `Plan.mutate` gave."""
        resuming = self._parked
        try:
            data = self._plan.root(payload if self._plan.mutate else self, self)
            while self._parked:
                resuming, self._parked = self._parked, []
                for parked in resuming:
                    # Its error is for the coroutine that waits for it, which may handle it.
                    with _ANY_ERROR:
                        await parked[0]
                for _, work, later, complete in resuming:
                    self._step(work, later, complete)
        except BaseException:
            self._stop([*resuming, *self._parked])
            raise
        return data

    def later(self, work: Any, complete: Step = _as_it_is) -> Any:
        """What `complete` makes of a coroutine's result, or else what stands for that until it is known."""
        try:
            wait = work.send(None)
        except StopIteration as done:
            return complete(done.value, self)
        self._park(wait, work, later := Later(), complete)
        return later

    async def read_list(
        self, selection: Selection, parent: Stored | None, listed: Any, later: bool
    ) -> Row | None:
        return await self.read(selection, parent, await listed if later else listed)

    def remembered(
        self, token: object, key: Hashable, of: tuple[type[Stored], Selection], build: Step
    ) -> Any:
        """An object's response from the worker's memory, where it is kept as JSON."""
        entry = self.context.remembered.get((token, key))
        if entry is None:
            return self.later(self._remember(token, key, *of, build))
        meter = self.meter
        meter.bytes_left -= entry[1]
        meter.values_left -= entry[2]
        return entry[0]

    async def _remember(
        self, token: object, key: Hashable, cls: type[Stored], selection: Selection, build: Step
    ) -> Any:
        row = await self.read(selection, cls(key))
        if row is None:
            return None
        values_left = self.meter.values_left
        built = build(row, self)
        text = encode(built)
        entry = orjson.Fragment(text), len(text), values_left - self.meter.values_left
        self.context.remember((token, key), entry, len(text) + _ENTRY_BYTES)
        return built

    def _step(self, work: Any, later: Later, complete: Step) -> None:
        try:
            wait = work.send(None)
        except StopIteration as done:
            later.value = complete(done.value, self)
        else:
            self._park(wait, work, later, complete)

    def _park(self, wait: asyncio.Future[Any], work: Any, later: Later, complete: Step) -> None:
        accept_yielded_future(wait)
        self._parked.append((wait, work, later, complete))
        if len(self._parked) > self.meter.nodes:  # Each takes more memory than the node that it waits for.
            raise self.meter.too_many_nodes()

    def _stop(self, parked: list[Any]) -> None:
        # Parked coroutines refer to this run, a cycle that would keep their rows until a full collection.
        self._parked = []
        for wait, work, *_ in parked:
            if not wait.cancel() and not wait.cancelled():
                wait.exception()  # Retrieve it, or asyncio logs that nobody did.
            work.close()
