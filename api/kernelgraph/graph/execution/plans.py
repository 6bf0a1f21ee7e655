"""Runs a compiled plan, one level of loading at a time."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, TypeAlias

from graphql.execution import VariableValues

from kernelgraph.graph.context import Context
from kernelgraph.graph.execution.compiler import Plan
from kernelgraph.graph.execution.internals import accept_yielded_future
from kernelgraph.graph.execution.metering import Meter

Work: TypeAlias = Coroutine[Any, Any, Any]
Step: TypeAlias = Callable[[Any, "PlanRun"], Any]


class PlanRun:
    """One run of a plan. Resolvers get it as their `info`.

    Async resolvers are stepped by hand, so one whose value is already loaded costs no task. One that has
    to wait is parked, and all parked resolvers resume together, so that their next loads share a batch.
    """

    def __init__(self, plan: Plan, context: Context, variables: VariableValues, meter: Meter) -> None:
        self.context = context
        self.meter = meter
        self.arguments = [read(variables) for read in plan.arguments]
        self._plan = plan
        self._parked: list[tuple[Work, dict[str, Any], str, Step]] = []
        self._waits: set[asyncio.Future[Any]] = set()
        # For a step and a key: its response, the bytes and values that it counts as, and its object.
        self.built: dict[tuple[Step, Hashable], tuple[Any, int, int, object]] = {}

    async def result(self, payload: object = None) -> dict[str, Any]:
        """The response's data. A mutation's plan takes what `Plan.mutate` gave."""
        try:
            return await self._run_levels(payload if self._plan.mutate else self)
        finally:
            # Parked resolvers refer to this run, a cycle that would keep their rows until a full collection.
            self._parked.clear()
            self.context.start_held_batch()

    async def _run_levels(self, root: object) -> dict[str, Any]:
        context = self.context
        context.hold_next_batch()
        data = self._plan.root(root, self)
        while self._parked:
            parked, waits, self._parked, self._waits = self._parked, self._waits, [], set()
            await context.run_held_batch()
            for wait in waits:
                await wait
            context.hold_next_batch()
            for work, out, key, complete in parked:
                try:
                    wait = work.send(None)
                except StopIteration as done:
                    out[key] = complete(done.value, self)
                else:
                    self.park(wait, work, out, key, complete)
        return data

    def park(
        self, wait: asyncio.Future[Any], work: Work, out: dict[str, Any], key: str, complete: Step
    ) -> None:
        accept_yielded_future(wait)
        self._waits.add(wait)
        self._parked.append((work, out, key, complete))
        if len(self._parked) > self.meter.nodes:  # Each takes more memory than the node that it waits for.
            raise self.meter.too_many_nodes()

    def once(self, select: Step, root: object) -> Any:
        """`select(root)`, memoised for this run, and metered each time."""
        built = self.built.get((select, id(root)))
        if built is None:
            return self.remember(select, id(root), root)
        self.meter.spend(built[1], built[2])
        return built[0]

    def remember(self, step: Step, key: Hashable, value: object) -> Any:
        """`step(value)`, which is kept unless a part of it has to wait, as its size is then unknown."""
        meter = self.meter
        size, values, parked = meter.bytes_left, meter.values_left, len(self._parked)
        out = step(value, self)
        if len(self._parked) == parked:
            # Holding the object keeps its id from being used again.
            self.built[step, key] = (out, size - meter.bytes_left, values - meter.values_left, value)
        return out
