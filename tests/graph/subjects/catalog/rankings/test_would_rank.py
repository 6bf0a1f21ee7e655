import pytest

from tests.builders import bundle, ranked_bundle, run_document
from tests.support.catalog import retract

ASK = """query ($value: String!) {
  comparisonGroups { nodes { wouldRank(value: $value) { rank outOf tied ratioToLeader warnings } } }
}"""


async def place(api, value):
    [group] = (await api.data(ASK, {"value": value}))["comparisonGroups"]["nodes"]
    return group["wouldRank"]


def measured(value, unit, metric="throughput"):
    listed = [{"metric": metric, "statistic": "mean", "unit": unit, "value": value}]
    return bundle(runs=[run_document(None, measurements=listed)])


async def test_a_value_takes_its_place_in_the_ranking_of_the_moment(api, services, publish):
    catalog = ranked_bundle(1000, 2000, 2000, 4000)
    await publish(catalog)
    for value, rank, tied in [
        ("0.9 us", 1, False),
        ("2 µs", 2, True),
        ("3000ns", 3, False),
        ("1 ms", 4, False),
    ]:
        found = await place(api, value)
        assert (found["rank"], found["tied"], found["outOf"]) == (rank, tied, 5)
    assert "implausibly far ahead" in (await place(api, "100 ns"))["warnings"][0]

    await retract(services, catalog["runs"][0])
    after = {"rank": 2, "outOf": 4, "tied": False, "ratioToLeader": 1.5, "warnings": []}
    assert await place(api, "3 us") == after


@pytest.mark.parametrize(
    ("published", "value", "rank"),
    [((500, "tflops"), "600 TFLOP/s", 1), ((0.0079, "ms"), "7.9 us", 1), ((0.0079, "ms"), "8 us", 2)],
)
async def test_a_value_is_read_in_the_groups_own_unit(api, publish, published, value, rank):
    await publish(measured(*published))
    assert (await place(api, value))["rank"] == rank


async def test_a_value_of_another_kind_is_refused(api, publish):
    await publish(measured(500, "tflops"))
    for value, cause in [("5 us", "not by a duration"), ("600", "Add the unit"), ("-1 tflops", "above zero")]:
        [error] = (await api.post(ASK, {"value": value}))["errors"]
        assert error["extensions"]["code"] == "BAD_USER_INPUT" and cause in error["message"]


async def test_a_metric_that_is_not_ranked_has_no_place(api, publish):
    await publish(measured(3, "points", "score"))
    assert await place(api, "4 points") is None
