import asyncio

import pytest

from kernelgraph_db.batching import Batcher


class Work:
    """Doubles its items, once the test lets it."""

    def __init__(self):
        self.batches, self.started, self.allowed = [], asyncio.Event(), asyncio.Event()

    async def __call__(self, factor, items):
        self.batches.append(items)
        self.started.set()
        await self.allowed.wait()
        return [factor * item for item in items]


async def test_what_arrives_during_a_batch_makes_up_the_next():
    batcher, work = Batcher(2), Work()
    first = batcher.submit(work, 100)
    await work.started.wait()
    batcher.submit(work, -1).cancel()
    later = [batcher.submit(work, number) for number in range(40)]
    work.allowed.set()
    assert await asyncio.gather(first, *later) == [200, *range(0, 80, 2)]
    assert work.batches == [[100], list(range(31)), list(range(31, 40))]


async def test_an_error_reaches_its_own_batch_alone():
    batcher, work = Batcher(2), Work()
    work.allowed.set()
    for result in [batcher.submit(work, 1), batcher.submit(work, None)]:
        with pytest.raises(TypeError):
            await result
    assert await batcher.submit(work, 1) == 2


async def test_a_batch_stops_only_when_nobody_waits_for_it():
    batcher, work = Batcher(2), Work()
    abandoned = [batcher.submit(work, 1), batcher.submit(work, 2)]
    await work.started.wait()
    work.started.clear()
    leaving, staying = batcher.submit(work, 3), batcher.submit(work, 4)
    for result in abandoned:
        result.cancel()
    await asyncio.wait_for(work.started.wait(), 10)
    leaving.cancel()
    await asyncio.sleep(0.01)
    work.allowed.set()
    assert await staying == 8
