"""Whatever is written, and by whichever worker, a server with a response cache answers as one without."""

import asyncio
from collections import Counter, defaultdict
from itertools import count
from random import Random

import httpx2
import pytest

from kernelgraph.graph.engine import Engine
from kernelgraph.graph.ids import global_id
from kernelgraph.server.api.response_cache import ResponseCache
from kernelgraph.settings import Settings
from kernelgraph_db.database import CHANGES_CHANNEL
from tests.builders import digest, ranked_bundle
from tests.graph.random_queries import QueryWriter
from tests.graph.test_permissions import MUTATIONS, OK
from tests.graph.world import World
from tests.server.api.test_response_cache import cache_is
from tests.support.waiting import eventually

RANDOM_QUERIES = 12
WRITES = 16
ONE_RUN = """query ($id: ID!) { run(id: $id) {
  title maintainers { login } statements { totalCount } attestationSummary { reproduced medianRatio }
  attestations { totalCount nodes { body byMaintainer author { login } replies { nodes { body } } } } } }"""
# All that this reads of the community comes through a statement that requests share.
POOLED = "query ($id: ID!) { run(id: $id) { attestations { nodes { id } } } }"
CATALOG = "{ runs { nodes { title standing { rank } } } }"
ALL_RUNS = "{ runs { nodes { attestationSummary { reproduced } attestations { totalCount nodes { id } } } } }"
# A plan reads these counts in the statement for the runs.
COUNTS = "{ runs { nodes { attestationSummary { reproduced } attestations(first: 1) { totalCount } } } }"
BY_AUTHOR = "query ($id: ID!) { node(id: $id) { ... on User { attestations { totalCount } } } }"
NODE = "query ($id: ID!) { node(id: $id) { id } }"
# The fields that lead to what people write.
FAVOURED = {"run", "runs", "nodes", "attestations", "attestationSummary", "author", "replies", "totalCount"}
# A job can be made only while no other waits, and deleting an account takes a caller away.
ANY_WRITES = [name for name in MUTATIONS if "Job" not in name and name != "deleteAccount"]
COMMUNITY_WRITES = [
    name for name in ANY_WRITES if any(word in name for word in ("Attestation", "Reply", "Claim", "User"))
]


class Favouring(Random):
    def choice(self, options):
        favoured = [each for each in options if isinstance(each, str) and each in FAVOURED]
        return super().choice(favoured if favoured and self.random() < 0.6 else options)


class Workers:
    """Two workers with a cache, of which the first takes the writes, and an engine without one."""

    def __init__(self, world, other, client, superuser, heard):
        self.world, self.apis, self.client = world, (world.api, other), client
        self.uncached = Engine(world.services)
        self.superuser, self.heard, self.marks = superuser, heard, count()

    async def settle(self):
        """Notifications keep their order, so after this one both workers have heard of every write."""
        mark = f"mark:{next(self.marks)}"
        await self.superuser.execute(f"notify {CHANGES_CHANNEL}, '{mark}'")
        await eventually(lambda: len(self.heard[mark]) == 2, "both workers have heard")

    async def ask(self, api, query, variables):
        body = {"query": query, "variables": variables}
        return (await self.client.post(f"{api.url}/graphql", json=body)).json()

    async def attest(self, caller, run):
        fields = {"run": run, "type": "REPRODUCED", "body": "Text.", "observed": "1 us"}
        assert await self.world.attempt(caller, "postAttestation", fields) == OK


@pytest.fixture
def settings(database_url):
    """Links are the same from every worker."""
    return Settings(database_url=database_url, public_url="http://127.0.0.1", log_level="warning")


@pytest.fixture
def hits(monkeypatch):
    """The requests that were answered from a cache."""
    found, get = [], ResponseCache.get

    def counted(self, key):
        if reply := get(self, key):
            found.append(key)
        return reply

    monkeypatch.setattr(ResponseCache, "get", counted)
    return found


@pytest.fixture
async def workers(start_api, services, make_token, publish, superuser, monkeypatch):
    heard, drop = defaultdict(set), ResponseCache.drop

    def noted(self, tags):
        drop(self, tags)
        heard[" ".join(tags)].add(self)

    monkeypatch.setattr(ResponseCache, "drop", noted)
    world, other = World(start_api(), services, make_token, publish), start_api()
    await world.populate()
    for api in (world.api, other):
        await cache_is(api, usable=True)
    async with httpx2.AsyncClient(trust_env=False, verify=False, timeout=60) as client:
        yield Workers(world, other, client, superuser, heard)


@pytest.fixture
async def runs(publish):
    """The first is the one that `World` posts on."""
    bundle = ranked_bundle(1000, 2000, 3000)
    await publish(bundle)
    return [digest(each) for each in bundle["runs"]]


async def test_cached_answers_follow_random_writes(workers, runs, hits):
    random, world = Favouring(18), workers.world
    await world.reply()
    ids = [*runs, await world.owner(), *(global_id("Attestation", number) for number in (1, 2, 3))]
    pools = {"id": ids, "runs": [runs], "first": [2, 20], "ID": ids, "Boolean": [True, False]}
    queries = [(query, {"id": run}) for query in (ONE_RUN, POOLED) for run in runs]
    queries += [(query, {}) for query in (CATALOG, ALL_RUNS, COUNTS)]
    queries += [(BY_AUTHOR, {"id": ids[3]}), (NODE, {"id": ids[-1]})]
    wanted = len(queries) + RANDOM_QUERIES
    while len(queries) < wanted:
        try:
            query = QueryWriter(workers.uncached.schema, random, pools).write()
        except KeyError:  # an argument without values to try
            continue
        if "errors" not in await workers.uncached.execute(*query):
            queries.append(query)

    seen, last = Counter(), None

    async def compare(write):
        nonlocal last
        await workers.settle()
        expected = await asyncio.gather(*(workers.uncached.execute(*query) for query in queries))
        # Each worker has every other query. They go together, so that they share statements.
        asked = (workers.ask(workers.apis[n % 2], *query) for n, query in enumerate(queries))
        for query, answer, fresh in zip(queries, await asyncio.gather(*asked), expected, strict=True):
            assert answer == fresh, f"after {write}: {query}"
        seen["changed"] += sum(old != new for old, new in zip(last or expected, expected, strict=True))
        last = expected

    await compare("nothing")
    for _ in range(WRITES):
        roll = random.random()
        if roll < 0.4:
            await workers.attest(random.choice(["owner", "stranger", "curator"]), random.choice(runs))
            await compare("an attestation")
            continue
        name = random.choice(COMMUNITY_WRITES if roll < 0.8 else ANY_WRITES)
        outcomes, template = MUTATIONS[name]
        world.caller = next(each for each in ("owner", "admin") if outcomes[each] == OK)
        fields = await world.fill(template)
        await compare(f"preparing {name}")
        assert await world.attempt(world.caller, name, fields) == OK
        await compare(name)
    assert await world.attempt("owner", "deleteAccount", {"login": "owner"}) == OK
    await compare("deleteAccount")
    assert seen["changed"] > WRITES
    assert len(hits) > 5 * WRITES


async def test_an_attestation_keeps_what_is_about_other_runs(workers, runs, hits):
    await workers.world.reply()
    author = {"id": await workers.world.owner()}
    queries = {
        "catalog": (CATALOG, {}),
        "first run": (ONE_RUN, {"id": runs[0]}),
        "second run": (ONE_RUN, {"id": runs[1]}),
        "all runs": (ALL_RUNS, {}),
        "author": (BY_AUTHOR, author),
    }

    async def cached_in(api):
        names = []
        for name, query in queries.items():
            hits.clear()
            assert await workers.ask(api, *query) == await workers.uncached.execute(*query)
            names += [name] if hits else []
        return names

    async def cached():
        await workers.settle()
        writing, other = [await cached_in(api) for api in workers.apis]
        assert writing == other
        return other

    await cached()
    assert await cached() == list(queries)
    await workers.attest("stranger", runs[1])
    assert await cached() == ["catalog", "first run"]
    await workers.world.make_token("newcomer")
    assert await cached() == ["catalog"]
    await workers.world.run()
    assert await cached() == []
