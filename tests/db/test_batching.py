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
        return {item: factor * item for item in items}


async def test_what_arrives_during_a_batch_makes_up_the_next():
    batcher, work = Batcher(32), Work()
    first = batcher.submit(work, (2,), 100)
    await work.started.wait()
    batcher.submit(work, (2,), -1).cancel()
    later = [batcher.submit(work, (2,), number) for number in range(40)]
    work.allowed.set()
    assert await asyncio.gather(first, *later) == [200, *range(0, 80, 2)]
    assert work.batches == [[100], list(range(31)), list(range(31, 40))]


async def test_an_error_reaches_its_own_batch_alone():
    batcher, work = Batcher(32), Work()
    work.allowed.set()
    for result in [batcher.submit(work, (2,), 1), batcher.submit(work, (2,), None)]:
        with pytest.raises(TypeError):
            await result
    assert await batcher.submit(work, (2,), 1) == 2


async def test_a_batch_stops_only_when_nobody_waits_for_it():
    batcher, work = Batcher(32), Work()
    abandoned = [batcher.submit(work, (2,), 1), batcher.submit(work, (2,), 2)]
    await work.started.wait()
    work.started.clear()
    leaving, staying = batcher.submit(work, (2,), 3), batcher.submit(work, (2,), 4)
    for result in abandoned:
        result.cancel()
    await asyncio.wait_for(work.started.wait(), 10)
    leaving.cancel()
    await asyncio.sleep(0.01)
    work.allowed.set()
    assert await staying == 8


async def test_equal_keys_take_one_place_and_never_join_a_batch_that_has_started():
    batcher, work = Batcher(2), Work()
    first = batcher.submit(work, (2,), 1)
    await work.started.wait()
    later = [batcher.submit(work, (2,), key) for key in (1, 1, 1, 2, 2, 3, 1)]
    later.pop(0).cancel()
    work.allowed.set()
    assert await asyncio.gather(first, *later) == [2, 2, 2, 4, 4, 6, 2]
    assert work.batches == [[1], [1, 2], [3]]


async def test_other_arguments_wait_for_no_batch_and_a_batch_can_time_out():
    batcher, stuck, free = Batcher(timeout_seconds=0.01), Work(), Work()
    free.allowed.set()

    def work(chosen, keys):
        return chosen(2, keys)

    waiting = batcher.submit(work, (stuck,), 1)
    assert await batcher.submit(work, (free,), 1) == 2
    with pytest.raises(TimeoutError):
        await waiting


async def test_a_slow_batch_holds_up_the_next_only_for_its_patience():
    batcher, stuck = Batcher(1, patience_seconds=0.001), asyncio.Event()

    async def work(keys):
        if "slow" in keys[0]:
            await stuck.wait()
        return dict.fromkeys(keys, "done")

    slow = [batcher.submit(work, (), key) for key in ("slow", "slower")]
    assert await asyncio.wait_for(batcher.submit(work, (), "quick"), 10) == "done"
    stuck.set()
    assert await asyncio.gather(*slow) == ["done", "done"]


async def test_stopping_leaves_nobody_waiting():
    batcher, work = Batcher(), Work()
    running = batcher.submit(work, (2,), 1)
    await work.started.wait()
    queued, unstarted = batcher.submit(work, (2,), 2), batcher.submit(work, (3,), 1)
    batcher.stop()
    asked = [running, queued, unstarted, batcher.submit(work, (3,), 2)]
    await asyncio.wait(asked, timeout=10)
    assert all(each.cancelled() for each in asked)
    assert work.batches == [[1]]
