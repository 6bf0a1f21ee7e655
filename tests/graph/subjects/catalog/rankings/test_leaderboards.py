import asyncio

import pytest

from kernelgraph.graph.subjects.catalog.rankings import ranking
from tests import builders as build


async def now(anyone):
    return (await anyone.read("{ latestPublicationAt }"))["latestPublicationAt"]


async def groups(anyone, selection, arguments=""):
    data = await anyone.read(f"{{ comparisonGroups{arguments} {{ totalCount nodes {{ {selection} }} }} }}")
    assert data["comparisonGroups"]["totalCount"] == len(data["comparisonGroups"]["nodes"])
    return data["comparisonGroups"]["nodes"]


async def test_a_dispute_is_that_of_the_instant(anyone, admin, runs):
    machine, instants = await admin.register(), []
    for day, latency in enumerate((1000, 5000, 1000), start=1):
        await admin.record(machine.rerun(runs[0], latency, day=day))
        instants.append(await now(anyone))
    for instant, disputed in zip(instants, (False, True, False), strict=True):
        [group] = await groups(anyone, f'ranking(asOf: "{instant}", first: 2) {{ nodes {{ disputed }} }}')
        assert [row["disputed"] for row in group["ranking"]["nodes"]] == [disputed, False]
        selection = f'standing(asOf: "{instant}") {{ disputed leaderDisputed }}'
        for run, own in ((runs[0], disputed), (runs[1], False)):
            assert (await anyone.run(run, selection))["standing"] == {
                "disputed": own,
                "leaderDisputed": disputed,
            }


@pytest.mark.parametrize("retracted", [1, 4])
async def test_as_of_holds_when_a_publication_lands_during_the_request(
    anyone, curator, runs, monkeypatch, retracted
):
    instant, load_page = await now(anyone), ranking.load_page

    def late(context, *arguments):
        async def retract_then_load():
            for run in runs[:retracted]:
                await curator.do("retractRun", run=build.digest(run), reason="Wrong.")
            return await load_page(context, *arguments)

        return asyncio.create_task(retract_then_load())

    monkeypatch.setattr(ranking, "load_page", late)
    [group] = await groups(anyone, f'ranking(asOf: "{instant}") {{ nodes {{ rank }} }}')
    assert [row["rank"] for row in group["ranking"]["nodes"]] == [1, 2, 2, 3]
    assert (await anyone.run(runs[0], "standing { rank }"))["standing"]["rank"] is None


async def test_failed_runs_belong_under_the_real_leaderboard(anyone, runs, publish):
    await publish(
        build.run_document(None, name="crashed", status="runtime_error"),
        build.run_document(None, name="alone", status="runtime_error", protocol=build.protocol("2.0")),
    )
    selection = """
        key twinOf { key } own: unrankedRuns { totalCount }
        unrankedRuns(withTwin: true) { totalCount nodes { title } }
    """
    board, *others = await groups(anyone, selection)
    twin, alone = sorted(others, key=lambda group: group["twinOf"] is None)
    assert (board["twinOf"], twin["twinOf"], alone["twinOf"]) == (None, {"key": board["key"]}, None)
    assert (board["own"]["totalCount"], board["unrankedRuns"]["totalCount"]) == (0, 1)
    assert board["unrankedRuns"] == twin["unrankedRuns"] != alone["unrankedRuns"]
    for arguments in ("", ', gpu: "b200"'):
        boards = await groups(anyone, "key", f"(leaderboardsOnly: true{arguments})")
        assert [each["key"] for each in boards] == [board["key"], alone["key"]]


async def test_ranked_since_passes_over_runs_that_never_ranked(anyone, publish):
    await publish(build.run_document(900, name="wrong", status="incorrect_numerical"))
    assert await groups(anyone, "rankedSince") == [{"rankedSince": None}]
    await publish(build.run_document(name="right"))
    first = await now(anyone)
    await publish(build.run_document(name="later"))
    assert await groups(anyone, "rankedSince") == [{"rankedSince": first}]


async def test_an_outline_keeps_the_first_record_and_the_last_of_each_period(anyone, publish, api):
    await publish(build.ranked_bundle(*range(9000, 0, -1000)))

    async def values(arguments):
        [group] = await groups(
            anyone, f"records({arguments}) {{ nodes {{ run {{ primary {{ value }} }} }} }}"
        )
        return [event["run"]["primary"]["value"] // 1000 for event in group["records"]["nodes"]]

    assert await values("outline: 3") == [9, 5, 1]
    assert await values("outline: 9, newestFirst: true") == list(range(1, 10))
    refused = await api.post("{ comparisonGroups { nodes { records(outline: 1) { totalCount } } } }")
    assert "at least 2" in refused["errors"][0]["message"]
