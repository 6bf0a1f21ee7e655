"""Searches with known answers on the real catalog."""

from kernelgraph.settings import Settings
from kernelgraph.workflows.startup import connect
from tests.support.catalog import Graph

MATCH = """
    fit best { run { primary { value } } }
    group { environment { gpu } workload { cases { axes } } operation { slug name family tags } }
"""


async def test_the_right_answers(real_catalog_url):
    async with connect(Settings(database_url=real_catalog_url)) as services:
        graph = Graph(services)

        async def find(text):
            query = f"""query($text: String, $after: String) {{ findKernels(query: $text) {{
                matches(first: 100, after: $after) {{
                    nodes {{ {MATCH} }} totalCount pageInfo {{ hasNextPage endCursor }} }} }} }}"""
            found, after = [], None
            while True:
                page = (await graph(query, text=text, after=after))["matches"]
                found, after = found + page["nodes"], page["pageInfo"]["endCursor"]
                if not page["pageInfo"]["hasNextPage"]:
                    assert len(found) == page["totalCount"]
                    return found

        def brief(match):
            return match["group"]["operation"]["slug"], match["fit"], match["best"]["run"]["primary"]["value"]

        def m(match):
            return match["group"]["workload"]["cases"][0]["axes"]["m"]

        found = await find("rmsnorm hidden 4096 batch 64 bf16 B200")
        assert brief(found[0]) == ("rmsnorm-h4096", "EXACT", 7954)
        assert brief(found[1])[:2] == ("025-rmsnorm-h4096", "IN_SUITE")
        assert await find("NVIDIA b200, torch.bfloat16 RMS norm for 64x4096") == found

        found = await find("gemm n=4096 k=14336 m=500")
        assert [(*brief(match), m(match)) for match in found] == [
            ("gemm-n4096-k14336", "NEARBY", 41882, 256),
            ("gemm-n4096-k14336", "NEARBY", 89957, 972),
        ]

        found = await find("gemm n=4096 k=14336 license:permissive")
        assert [brief(match)[0] for match in found] == ["gemm-n4096-k14336"] * 43
        assert list(map(m, found)) == sorted(map(m, found))

        on_gb200 = await find("gqa paged decode h5 kv1 GB200")
        assert {match["group"]["environment"]["gpu"] for match in on_gb200} == {"NVIDIA GB200"}
        assert not [match for match in await find("gqa paged decode h5 kv1 B200") if match in on_gb200]

        operations = await graph.walk("operations(PAGE)", "slug tags twins { slug }")
        assert sum(len(each["twins"]) for each in operations) == 2 * 26
        tagged = {each["slug"] for each in operations if "model:llama-3-1-8b" in each["tags"]}
        found = await find("model:llama-3.1-8b")
        assert len(tagged) == 14 and found and {brief(match)[0] for match in found} <= tagged
        assert await find("llama 3.1 8b") == found

        moe = {each["slug"] for each in await graph.walk('operations(search: "moe", PAGE)', "slug")}
        found = await find("moe")
        assert len(moe) == 61 and found and {brief(match)[0] for match in found} <= moe
