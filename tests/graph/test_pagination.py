from datetime import UTC, datetime
from itertools import product

import pytest

from kernelgraph.graph.pagination import window_of
from kernelgraph_db.paging import Window
from tests import builders as build
from tests.graph.world import SCHEMA

PAGING = "first: $first, after: $after, last: $last, before: $before"
LISTS = {
    "runs": f"page: runs({PAGING}) {{ PAGE }}",
    "ranking": f"comparisonGroups(first: 1) {{ nodes {{ page: ranking({PAGING}) {{ PAGE }} }} }}",
    "past": f'comparisonGroups(first: 1) {{ nodes {{ page: ranking(asOf: "THEN", {PAGING}) {{ PAGE }} }} }}',
}


def test_every_connection_pages_both_ways():
    paged = {
        f"{name}.{field_name}": field.args.keys()
        for name, kind in SCHEMA.type_map.items()
        for field_name, field in getattr(kind, "fields", {}).items()
        if str(field.type).removesuffix("!").endswith("Connection")
    }
    assert len(paged) > 30
    assert [name for name, args in paged.items() if not {"first", "after", "last", "before"} <= args] == []


@pytest.mark.parametrize("name", LISTS)
async def test_pages_between_cursors_follow_the_relay_specification(api, publish, name):
    await publish(build.ranked_bundle(1000, 2000, 2000, 3000))
    then = datetime.now(UTC).isoformat()
    await publish(build.run_document(500, name="later"))
    selection = "edges { cursor } pageInfo { hasNextPage hasPreviousPage }"
    field = LISTS[name].replace("PAGE", selection).replace("THEN", then)
    query = f"query($first: Int, $after: String, $last: Int, $before: String) {{ {field} }}"

    async def ask(**variables):
        data = await api.data(query, variables)
        page = data.get("page") or data["comparisonGroups"]["nodes"][0]["page"]
        info = page["pageInfo"]
        return [edge["cursor"] for edge in page["edges"]], info["hasPreviousPage"], info["hasNextPage"]

    whole, *_ = await ask()
    assert len(whole) == (4 if name == "past" else 5)
    for after, before in product((None, 0, 1), (None, 1, 3)):
        bounds = {"after": None if after is None else whole[after], "before": before and whole[before]}
        between = whole[0 if after is None else after + 1 : before]
        assert await ask(first=2, **bounds) == (between[:2], after is not None, len(between) > 2)
        assert await ask(last=2, **bounds) == (between[-2:], len(between) > 2, before is not None)


def test_a_computed_list_gives_one_item_beyond_the_page_in_the_direction_of_travel():
    def fetched(*window):
        return window_of([1, 2, 3, 4, 5, 6], lambda item: (item,), Window(*window))

    assert fetched(2, (1,)) == [2, 3, 4]
    assert fetched(2, None, (6,), True) == [5, 4, 3]
    assert fetched(2, (3,), (5,), True) == [4]
    assert fetched(2, (5,), (2,)) == []
