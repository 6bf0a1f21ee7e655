import pytest

from kernelgraph.server.http import transfers
from kernelgraph.server.http.transfers import MIN_BYTES_PER_SECOND, Transfer, TransferBudget


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(transfers, "_clock", lambda: now[0])
    return now


def test_the_slowest_give_way_and_only_as_many_as_needed(clock):
    budget, dropped = TransferBudget(30), []
    held = {name: Transfer(lambda name=name: dropped.append(name)) for name in ("steady", "drip", "stalled")}
    assert all(budget.reserve(each, 10) for each in held.values())
    held["stalled"].advance(1000 * MIN_BYTES_PER_SECOND)
    assert not budget.reserve(Transfer(None), 10)
    for _ in range(20):
        clock[0] += 0.25
        held["steady"].advance(MIN_BYTES_PER_SECOND // 2)
        held["drip"].advance(1000)

    assert not budget.reserve(Transfer(None), 21)
    assert dropped == []
    assert budget.reserve(Transfer(None), 10)
    assert dropped == ["stalled"]
    assert budget.reserve(Transfer(None), 10)
    assert dropped == ["stalled", "drip"]
    budget.release(held["stalled"])
    assert budget.used == 30


def test_a_body_larger_than_the_budget_goes_alone(clock):
    budget = TransferBudget(30)
    assert budget.reserve(Transfer(None), 40)
    clock[0] += 60
    assert not budget.reserve(Transfer(None), 1)
