"""Runs side by side."""

import pytest

from tests import builders as b
from tests.support.catalog import Graph, retract

COMPARE = """query($runs: [ID!]!) { compare(runs: $runs) {
    runs { title } comparable winner { title } differences { path values blocksComparison } } }"""


@pytest.fixture
def graph(services):
    return Graph(services)


async def compare(graph, *runs):
    return await graph(COMPARE, runs=[b.digest(run) for run in runs])


async def test_a_winner_ranks_alone_above_the_rest(graph, publish, services):
    catalog = b.ranked_bundle(100, 200, 200)
    fast, slow, equal = catalog["runs"]
    await publish(catalog)
    found = await compare(graph, slow, fast, equal)
    assert [run["title"] for run in found["runs"]] == ["run-1", "run-0", "run-2"]
    assert (found["comparable"], found["winner"]) == (True, {"title": "run-0"})
    assert [(d["path"], d["blocksComparison"]) for d in found["differences"]] == [
        ("implementation.digest", False),
        ("implementation.projectRevision.version", False),
    ]
    assert (await compare(graph, slow, equal))["winner"] is None
    await retract(services, fast)
    assert (await compare(graph, slow, fast))["winner"] == {"title": "run-1"}


async def test_across_groups_each_difference_is_named_and_nobody_wins(graph, publish):
    small, large = b.workload(8), b.workload(16)
    ours = b.run_document(100, workload=small)
    theirs = b.run_document(
        None,
        status="timeout",
        workload=large,
        protocol=b.protocol("2.0"),
        environment=b.environment("NVIDIA H100"),
    )
    await publish(small, large, ours, theirs)
    found = await compare(graph, ours, theirs)
    assert (found["comparable"], found["winner"]) == (False, None)
    assert [tuple(each.values()) for each in found["differences"]] == [
        ("workload.digest", [b.digest(small), b.digest(large)], True),
        ("workload.axes.rows", ["8", "16"], True),
        ("workload.tensors.x.shape", ["[8]", "[16]"], True),
        ("protocol.harness.version", ["1.0", "2.0"], True),
        ("environment.hardware.product", ["NVIDIA B200", "NVIDIA H100"], True),
        ("metric", ["latency:median:ns", "none"], True),
        ("status", ["passed", "timeout"], False),
    ]


async def test_compare_needs_two_to_eight_known_runs(graph, publish):
    await publish(b.run_document())
    known = b.digest(b.run_document())
    for runs, message in (
        ([known], "compare takes 2 to 8 runs, not 1."),
        ([known] * 9, "compare takes 2 to 8 runs, not 9."),
        ([known, "nope"], "Run 2, 'nope', names no single run."),
    ):
        assert await graph.refusal(COMPARE, runs=runs) == ("BAD_USER_INPUT", message)
