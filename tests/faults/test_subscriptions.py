"""npm's clients get every event once and in order, while PostgreSQL and the worker restart."""

import asyncio
import json
from collections import defaultdict
from contextlib import ExitStack

import pytest

from kernelgraph.settings import Settings
from kernelgraph.workflows.accounts.tokens import create_operator_token
from kernelgraph.workflows.startup import connect
from tests.builders import digest, ranked_bundle
from tests.faults.attesting import Stream
from tests.support.api import running_api
from tests.support.events import Reader
from tests.support.importing import import_documents
from tests.support.pgbouncer import running_pgbouncer
from tests.support.subscriptions import over_sse, over_websocket
from tests.support.tools import NODE_PROJECT, need
from tests.support.waiting import eventually

CLIENTS = ("graphql-ws", "graphql-sse", "apollo")


@pytest.mark.parametrize("pooler", [False, True], ids=["direct", "pgbouncer"])
async def test_real_clients_miss_nothing_across_restarts(own_postgres, node_modules, tmp_path, pooler):
    with ExitStack() as stack, ExitStack() as worker:
        url, bundle = stack.enter_context(own_postgres.database()), ranked_bundle(100)
        async with connect(Settings(database_url=url)) as services:
            await import_documents(services, bundle)
            token = await create_operator_token(services, "member")
        if pooler:
            url = stack.enter_context(running_pgbouncer(own_postgres.cluster, url))
        settings = Settings(database_url=url, database_pooler=pooler, attestations_per_day=10_000)
        writer = stack.enter_context(running_api(settings))
        api = worker.enter_context(running_api(settings))
        reader = Reader(writer, token)
        start, output = await reader.cursor(), tmp_path / "events.jsonl"

        def received():
            ids = defaultdict(list)
            for line in map(json.loads, output.read_text().split("\n")[:-1]):
                ids[line["client"]].append(line["id"])
            return [ids[client] for client in CLIENTS]

        async def until_each_has(count):
            await eventually(
                lambda: node.returncode is not None or min(map(len, received())) >= count,
                f"each client has {count} events",
            )
            assert node.returncode is None

        script = (NODE_PROJECT / "subscribers.js", f"{api.url}/graphql", token, start)
        node = await asyncio.create_subprocess_exec(
            need("node"), *script, stdout=stack.enter_context(output.open("w"))
        )
        try:
            posts = Stream(writer, digest(bundle["runs"][0]), token)
            await posts.post("first")
            await until_each_has(1)
            async with over_websocket(api, after=start) as ws, over_sse(api, after=start) as sse:
                assert await ws.edge() == await sse.edge()
                async with posts.flowing():
                    await asyncio.to_thread(own_postgres.restart)
                # These two never reconnect.
                for _ in posts.acknowledged:
                    assert await ws.edge() == await sse.edge()
            async with posts.flowing():
                await asyncio.to_thread(worker.close)
                await posts.progress()
                await asyncio.to_thread(
                    worker.enter_context, running_api(settings, port=api.http.base_url.port)
                )

            expected, after = [], start
            while (page := await reader.page("id", after))["nodes"]:
                expected += [event["id"] for event in page["nodes"]]
                after = page["pageInfo"]["endCursor"]
            assert len(expected) == 1 + len(posts.acknowledged)
            await until_each_has(len(expected))
            assert received() == [expected] * 3
        finally:
            if node.returncode is None:
                node.kill()
            await node.wait()
