"""What a request really loads and builds is bounded, whatever its estimate says."""

import json

import pytest

from kernelgraph.graph.execution import metering
from tests.builders import ranked_bundle

BYTES, NODES = "KERNELGRAPH_MAX_RESPONSE_BYTES", "KERNELGRAPH_MAX_QUERY_NODES"
SUBMIT = """mutation ($text: String!) {
  submitRuns(input: {document: $text}) { userErrors { message } submission { %s } } }"""
both_executors = pytest.mark.parametrize("plans", [True, False], ids=["compiled", "stock"])


def aliases(count, selection):
    return " ".join(f"a{n}: {selection}" for n in range(count))


def refusal(body):
    assert body["data"] is None
    [error] = body["errors"]
    assert error["extensions"]["code"] == "LIMIT_EXCEEDED"
    return error["message"]


@pytest.fixture
async def ten_runs(publish):
    await publish(ranked_bundle(*range(1, 11)))


@both_executors
async def test_the_size_limit_is_exact_for_keys_numbers_texts_and_shared_objects(start_api, ten_runs, plans):
    query = f"""{{ runs {{ nodes {{ {"k" * 500}: status {aliases(5, "primary { value }")} id manifest
        protocol {{ title runs {{ totalCount nodes {{ digest }} }} }} environment {{ gpu }} }} }} }}"""
    size = len((await start_api(compile_plans=plans).send(query)).content)
    assert await start_api(compile_plans=plans, max_response_bytes=size).data(query)
    assert BYTES in refusal(await start_api(compile_plans=plans, max_response_bytes=size - 1).post(query))


@both_executors
async def test_a_huge_response_is_refused_before_it_is_encoded(start_api, ten_runs, plans, monkeypatch):
    monkeypatch.setattr(metering.Meter, "encode", None)
    api, key = start_api(compile_plans=plans, max_response_bytes=100_000), "k" * 20_000
    for selection in (
        f"{key}: __typename",
        f"environment {{ {key}: gpu }}",
        f"environment {{ runs(first: 1) {{ nodes {{ {key}: status }} }} }}",
    ):
        assert BYTES in refusal(await api.post(f"{{ runs {{ nodes {{ {selection} }} }} }}"))


@both_executors
async def test_nodes_are_counted_as_they_come(start_api, ten_runs, plans):
    api = start_api(compile_plans=plans, max_query_nodes=100)
    query = "{ runs(first: %d) { nodes { protocol { runs(first: 20) { nodes { %s } } } } } }"
    assert await api.data(query % (7, "digest"))
    assert NODES in refusal(await api.post(query % (10, "digest")))
    assert NODES in refusal(await api.post(query % (7, aliases(20, "__typename"))))


@both_executors
async def test_full_pages_of_short_rankings_are_answered(start_api, ten_runs, plans):
    data = await start_api(compile_plans=plans).data(
        """{ comparisonGroups(first: 100) { nodes { ranking(first: 100) { nodes {
            rank run { primary { value } implementation { project { slug } } } } } } } }"""
    )
    assert len(data["comparisonGroups"]["nodes"][0]["ranking"]["nodes"]) == 10


@both_executors
async def test_a_query_that_outgrows_its_first_try_is_answered_whole(start_api, ten_runs, plans):
    ring = "protocol { runs(first: 10) { nodes { %s } } }"
    query = "{ runs(first: 10) { nodes { %s } } }" % (ring % (ring % aliases(3, "primary { value }")))
    assert json.dumps(await start_api(compile_plans=plans).data(query)).count('"value"') == 3_000


async def test_errors_count_with_their_paths(start_api, ten_runs):
    api = start_api(max_response_bytes=50_000)
    query = "{ %s: runs { nodes { workload { operation { runs(first: -1) { totalCount } } } } } }"
    assert len((await api.post(query % "k"))["errors"]) == 10
    assert BYTES in refusal(await api.post(query % ("k" * 10_000)))


async def test_rows_that_are_loaded_and_not_shown_count(api, ten_runs, monkeypatch):
    pages = " ".join(f"a{n}: runs(first: {n}) {{ nodes {{ sourceRefs }} }}" for n in range(10, 80))
    assert await api.data(f"{{ {pages} }}")
    monkeypatch.setattr(metering, "_LOADED_BYTES", 100_000)
    assert "from the database" in refusal(await api.post(f"{{ {pages} }}"))


async def test_a_members_files_count_in_queries_mutations_and_pages(start_api, make_token):
    api, token = start_api(max_response_bytes=100_000), await make_token("member")
    text = {"text": json.dumps(ranked_bundle(1)) + "\n" * 20_000}
    many = aliases(3, "files { content }")  # Within the limit but for the escapes.
    message = refusal(await api.post(SUBMIT % many, text, token=token))
    assert BYTES in message
    assert "stays stored" in message
    own = "{ viewer { submissions { nodes { %s } } } }"
    assert (
        len((await api.data(own % "files { content }", token=token))["viewer"]["submissions"]["nodes"]) == 1
    )
    assert BYTES in refusal(await api.post(own % many, token=token))
    page = await start_api(max_response_bytes=150).http.get(
        "/account/submissions", headers={"Authorization": f"Bearer {token}"}
    )
    assert "larger than 150 bytes" in page.text


@pytest.mark.parametrize("character", ["a", "%", "\\"])
async def test_a_search_may_have_500_characters(api, character):
    query = "query ($s: String) { operations(search: $s) { totalCount } projects(search: $s) { totalCount } }"
    assert await api.data(query, {"s": character * 500})
    assert "at most 500" in (await api.post(query, {"s": character * 501}))["errors"][0]["message"]
