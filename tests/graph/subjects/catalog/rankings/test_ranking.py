"""Rankings, standings and records through the graph, now and as they stood."""

from datetime import UTC, datetime

import pytest

from kernelgraph.workflows.services import Services
from tests import builders as b
from tests.support.catalog import Graph, retract, supersede

ROWS = """totalCount pageInfo { endCursor hasNextPage }
    nodes { rank tied ratioToLeader evidenceLevel run { title } }"""
STANDING = "rank tied outOf ineligibleReasons ratioToLeader leader { title }"
VIEWS = [
    f"minEvidence: {level}, bestPerProject: {best}"
    for level in ("REPORTED", "REPRODUCIBLE", "VERIFIED", "REPLICATED")
    for best in ("false", "true")
]


@pytest.fixture
def graph(services):
    return Graph(services)


async def group(graph, fields):
    [only] = (await graph(f"{{ comparisonGroups {{ nodes {{ {fields} }} }} }}"))["nodes"]
    return only


async def ranking(graph, arguments="first: 20"):
    return (await group(graph, f"ranking({arguments}) {{ {ROWS} }}"))["ranking"]


def titles(page):
    return [(row["rank"], row["run"]["title"]) for row in page["nodes"]]


def measured(name, value, unit):
    entry = {"metric": "speed", "statistic": "mean", "unit": unit, "value": value}
    return b.run_document(None, name=name, measurements=[entry])


async def test_a_ranking_is_dense_and_leaves_out_what_is_ineligible(graph, publish):
    catalog = b.ranked_bundle(100, 200, 200, 400, 0)
    failed = b.run_document(1, name="wrong", status="incorrect_numerical")
    await publish(catalog, failed)
    page = await ranking(graph)
    assert titles(page) == [(1, "run-0"), (2, "run-2"), (2, "run-1"), (3, "run-3")]
    assert [(row["tied"], row["ratioToLeader"]) for row in page["nodes"]] == [
        (False, 1),
        (True, 2),
        (True, 2),
        (False, 4),
    ]
    assert await group(
        graph,
        "policyVersion runCount rankedCount lowerIsBetter leader { title } runs { totalCount }"
        " unrankedRuns { totalCount nodes { standing { ineligibleReasons rank ratioToLeader } } }",
    ) == {
        "policyVersion": "ranking-v1",
        "runCount": 6,
        "rankedCount": 4,
        "lowerIsBetter": True,
        "leader": {"title": "run-0"},
        "runs": {"totalCount": 6},
        "unrankedRuns": {
            "totalCount": 2,
            "nodes": [
                {"standing": {"ineligibleReasons": [reason], "rank": None, "ratioToLeader": None}}
                for reason in ("NON_POSITIVE_DURATION", "NOT_PASSED")
            ],
        },
    }


async def test_rates_rank_highest_first_and_other_metrics_not_at_all(graph, publish):
    runs = [measured("slow", 50, "tflops"), measured("fast", 200, "tflops"), measured("small", 9, "bytes")]
    runs.append(b.run_document(None, name="silent"))
    await publish(*runs)
    found = [(await graph.run(run, f"standing {{ {STANDING} }}"))["standing"] for run in runs]
    assert [(s["rank"], s["outOf"], s["ratioToLeader"], s["ineligibleReasons"]) for s in found] == [
        (2, 2, 0.25, []),
        (1, 2, 1, []),
        (None, 0, None, ["UNKNOWN_METRIC_DIRECTION"]),
        (None, 0, None, ["NO_PRIMARY_MEASUREMENT"]),
    ]


async def test_a_group_without_a_key_is_found_by_its_id(graph, publish):
    await publish(b.run_document())
    query = "query($key: String!) { comparisonGroup(key: $key) { id key } }"
    keyless = await group(graph, "id key")
    assert keyless["key"] is None
    assert await graph(query, key=keyless["id"]) == keyless
    await publish(b.workload())
    keyed = await group(graph, "id key")
    assert await graph(query, key=keyed["key"]) == keyed
    assert await graph(query, key="sha256:0") is None


def two_projects():
    """Project a has the 100 and the reproducible 300; project b has the reproducible 200 and 400."""
    kernels = {n: b.implementation(f"k{n}", open_source=n > 100) for n in (100, 200, 300, 400)}
    return b.bundle(
        projects=[b.project("a"), b.project("b")],
        workloads=[b.workload()],
        implementations=list(zip("abab", kernels.values(), strict=True)),
        runs=[b.run_document(n, name=f"r{n}", implementation=k, logs=True) for n, k in kernels.items()],
    )


async def test_filters_hide_rows_and_keep_ranks(graph, publish):
    await publish(two_projects(), b.run_document(500, name="r500"), b.run_document(600, name="r600"))
    pages = [await ranking(graph, view) for view in VIEWS]
    ranks = [[row["rank"] for row in page["nodes"]] for page in pages]
    assert ranks == [[1, 2, 3, 4, 5, 6], [1, 2, 5, 6], [2, 3, 4], [2, 3], [], [], [], []]
    assert [page["totalCount"] for page in pages] == [len(each) for each in ranks]
    assert pages[2]["nodes"][0]["ratioToLeader"] == 2


async def test_as_of_gives_what_was_answered_then(graph, publish, services):
    catalog = two_projects()
    runs = catalog["runs"]
    backdated = b.run_document(10, name="backdated", observed_at="2020-01-01T00:00:00Z")

    async def answers(as_of="null"):
        pages = [await ranking(graph, f"{view}, asOf: {as_of}") for view in VIEWS[:4]]
        return pages, [await graph.run(run, f"standing(asOf: {as_of}) {{ {STANDING} }}") for run in runs]

    history = []
    for step in (
        lambda: publish(*runs),
        lambda: publish(catalog),
        lambda: publish(backdated),
        lambda: retract(services, runs[0], at="2021-01-01T00:00:00Z"),
        lambda: supersede(services, runs[1], runs[3]),
    ):
        await step()
        history.append((f'"{datetime.now(UTC).isoformat()}"', await answers()))
    assert len({str(then) for _, then in history}) == 5
    for instant, then in history:
        assert await answers(instant) == then
    assert await answers('"2999-01-01T00:00:00Z"') == history[-1][1]

    early = await graph.run(backdated, f"standing(asOf: {history[0][0]}) {{ rank outOf ineligibleReasons }}")
    assert early["standing"] == {"rank": None, "outOf": 4, "ineligibleReasons": ["NOT_YET_PUBLISHED"]}
    assert (await ranking(graph, 'asOf: "2026-03-02T00:00:00Z"'))["nodes"] == []


async def test_a_past_ranking_pages_and_is_computed_once(graph, publish):
    await publish(b.ranked_bundle(100, 200, 200, 300))
    as_of = f'asOf: "{datetime.now(UTC).isoformat()}", first: 2'
    await publish(b.run_document(50))
    first = await ranking(graph, as_of)
    computing = len(graph.statements)
    second = await ranking(graph, f'{as_of}, after: "{first["pageInfo"]["endCursor"]}"')
    assert titles(first) + titles(second) == [(1, "run-0"), (2, "run-2"), (2, "run-1"), (3, "run-3")]
    assert (first["pageInfo"]["hasNextPage"], second["pageInfo"]["hasNextPage"]) == (True, False)
    assert len(graph.statements) == computing - 1


async def test_a_cursor_outlasts_new_leaders_and_its_own_run(graph, publish, services):
    catalog = b.ranked_bundle(100, 200, 300, 400)
    await publish(catalog)
    after = f'after: "{(await ranking(graph, "first: 2"))["pageInfo"]["endCursor"]}"'
    await publish(b.run_document(50), b.run_document(350, name="new"))
    assert titles(await ranking(graph, after)) == [(4, "run-2"), (5, "new"), (6, "run-3")]
    await retract(services, catalog["runs"][1])
    assert titles(await ranking(graph, after)) == [(3, "run-2"), (4, "new"), (5, "run-3")]


async def test_a_cursor_outlasts_a_new_run_in_its_tie(graph, publish):
    await publish(b.ranked_bundle(100, 101, 102, interval=(90, 110)))
    first = await ranking(graph, "first: 1")
    await publish(b.run_document(99, interval=(90, 110), observed_at="2026-03-02T00:00:00Z"))
    rest = await ranking(graph, f'after: "{first["pageInfo"]["endCursor"]}"')
    assert titles(first) + titles(rest) == [(1, "run-2"), (1, "run-1"), (1, "run-0")]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
async def test_records_are_the_same_in_any_order_of_import(graph, publish, services, order):
    runs = b.ranked_bundle(300, 300, 100)["runs"]
    for index in order:
        await publish(runs[index])
    await retract(services, runs[2])
    await retract(services, runs[1])
    await supersede(services, runs[0], runs[1])
    fields = "totalCount nodes { at cause run { title } previous { title } }"
    events = (await group(graph, f"records {{ {fields} }}"))["records"]
    first, third = {"title": "run-0"}, {"title": "run-2"}
    assert [tuple(event.values()) for event in events["nodes"]] == [
        ("2026-03-01T12:00:00.000Z", "NEW_RUN", first, None),
        ("2026-03-01T12:02:00.000Z", "NEW_RUN", third, first),
        ("2026-04-01T00:00:00.000Z", "RETRACTION", first, third),
        ("2026-04-02T00:00:00.000Z", "SUPERSESSION", None, first),
    ]
    assert await graph(f"{{ records {{ {fields} }} }}") == {"totalCount": 4, "nodes": events["nodes"][::-1]}


async def test_one_request_cannot_replay_without_bound(services, publish):
    graph = Graph(Services(services.db, services.settings.model_copy(update={"max_query_nodes": 15})))
    await publish(b.ranked_bundle(*range(1, 20)))
    then = f'standing(asOf: "{datetime.now(UTC).isoformat()}") {{ outOf }}'
    await publish(late := b.run_document())
    assert await graph.run(late, f"a: {then} b: {then}") == {"a": {"outOf": 19}, "b": {"outOf": 19}}
    earlier = 'standing(asOf: "2020-01-01T00:00:00Z") { rank }'
    both = f'{{ run(id: "{b.digest(late)}") {{ a: {then} b: {earlier} }} }}'
    code, message = await graph.refusal(both)
    assert code == "LIMIT_EXCEEDED"
    assert "at most 15 (KERNELGRAPH_MAX_QUERY_NODES) runs" in message
