"""How many may subscribe, what an idle one holds, slow readers, and shutting down."""

import asyncio
import json
import socket
from contextlib import AsyncExitStack, ExitStack
from urllib.parse import urlsplit

import httpx2
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from kernelgraph.graph.engine import Engine
from kernelgraph.graph.subscribers import Subscribers
from kernelgraph.settings import Settings
from kernelgraph.workflows.errors import LimitExceeded
from kernelgraph.workflows.startup import connect
from tests.builders import ranked_bundle
from tests.support.commands import environment, serving
from tests.support.events import Reader
from tests.support.subscriptions import (
    EVENTS,
    gauge,
    hear,
    initialised,
    over_sse,
    over_websocket,
    say,
    until_subscribed,
)
from tests.support.waiting import eventually

# About 180 kB for each event.
LARGE = "subscription { events { node { attestation { " + " ".join(f"a{n}: body" for n in range(90)) + "}}}}"


def client(number):
    return {"X-Forwarded-For": f"192.0.2.{number}"}


async def test_subscriptions_are_bounded_and_idle_ones_hold_no_connection_or_slot(
    start_api, runs, make_token
):
    api = start_api(
        max_subscriptions=5,
        max_subscriptions_per_client=2,
        trusted_proxies="127.0.0.1",
        database_pool_size=1,
        max_concurrent_requests=1,
    )
    token = await make_token("member")

    async def status(subscribe, number, **options):
        with pytest.raises((httpx2.HTTPStatusError, InvalidStatus)) as refused:
            async with subscribe(api, headers=client(number), **options):
                pass
        return refused.value.response.status_code

    async with AsyncExitStack() as stack:
        streams = []
        for subscribe, number in ((over_websocket, 1), (over_websocket, 1), (over_sse, 2), (over_sse, 2)):
            streams.append(
                await stack.enter_async_context(subscribe(api, token=token, headers=client(number)))
            )
            await until_subscribed(api, len(streams))
        assert [await status(over_websocket, 1), await status(over_sse, 1)] == [429, 429]
        async with over_websocket(api, headers=client(2)) as third:
            assert await third.refusal() == "LIMIT_EXCEEDED"
        assert await status(over_sse, 3, unused="x" * 10_000) == 429  # a large one counts as several

        await stack.enter_async_context(over_sse(api, headers=client(3)))
        assert await status(over_sse, 4) == 503
        async with over_websocket(api, headers=client(4)) as sixth:
            with pytest.raises(ConnectionClosed, match="1013"):
                await sixth.result()

        await Reader(api, token).attest(runs[0])
        assert [await each.kinds(1) for each in streams] == [["ATTESTATION_POSTED"]] * 4
    await until_subscribed(api, 0)


async def test_a_reader_that_stalls_is_dropped_and_delays_nobody(start_api, runs, make_token):
    api = start_api(send_timeout_seconds=0.5)
    member = Reader(api, await make_token("member"))
    with ExitStack() as stack:

        def narrow_socket():
            made = stack.enter_context(socket.socket())
            made.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            made.connect(("127.0.0.1", urlsplit(api.url).port))
            return made

        body = json.dumps({"query": LARGE})
        narrow_socket().sendall(
            "POST /graphql HTTP/1.1\r\nHost: test\r\nAccept: text/event-stream\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        async with initialised(api, sock=narrow_socket()) as stalled, over_sse(api) as healthy:
            await say(stalled, "subscribe", id="1", payload={"query": LARGE})
            stalled.transport.pause_reading()
            await eventually(lambda: _more_than(api, 4), "all three have subscribed")
            for number in range(5):
                await member.attest(runs[0], body=f"{number} {'x' * 1990}")
                assert await healthy.kinds(1) == ["ATTESTATION_POSTED"]
            await until_subscribed(api, 1)
            assert await gauge(api, "unsent_response_bytes") == await gauge(api, "open_websockets") == 0


async def _more_than(api, places):
    return await gauge(api, "subscription_places") > places and not await gauge(api, "requests_in_flight")


async def test_a_reader_that_keeps_reading_but_stays_behind_is_told_to_resume(
    api, database_url, runs, make_token
):
    member = Reader(api, await make_token("member"))
    start = await member.cursor()
    for number in range(4):
        await member.attest(runs[0], body=f"Try {number}.")
    sent = []

    async def anonymous():
        return None

    async def read_slowly(event, body):
        sent.append(body)
        await asyncio.sleep(0.06)

    async with connect(Settings(database_url=database_url, send_timeout_seconds=0.1)) as services:
        engine = Engine(services)
        await engine.execute("{ events { totalCount } }")
        subscribers, operation = Subscribers(engine), engine.prepare(EVENTS, {"after": start}, None)
        subscriber = await subscribers.start(operation, anonymous, asyncio.Semaphore())
        with pytest.raises(LimitExceeded, match="Subscribe again after the last cursor"):
            await subscribers.deliver(subscriber, read_slowly)
    assert 1 <= len(sent) <= 2


async def test_a_command_reaches_subscribers_and_a_shutdown_ends_them_cleanly(database_url, cli, tmp_path):
    (bundle := tmp_path / "bundle.json").write_text(json.dumps(ranked_bundle(100)))
    # A shutdown that waited for its timeout would outlast the test's patience.
    env = environment(database_url=database_url, request_timeout_seconds=600)
    with serving(log=tmp_path / "log", env=env) as served:
        async with over_sse(served.api) as sse, initialised(served.api, path="/graphql?secret=1") as ws:
            await say(ws, "subscribe", id="1", payload={"query": EVENTS})
            await until_subscribed(served.api, 2)
            assert cli("import", bundle).returncode == 0
            assert (await hear(ws))["payload"]["data"]["events"] == await sse.edge()
            served.process.terminate()
            assert await sse.result() is None
            with pytest.raises(ConnectionClosed, match="1012"):
                await hear(ws)
        await eventually(lambda: served.process.poll() is not None, "the service has stopped")
    log = served.log.read_text()
    assert served.process.returncode == 0
    assert '"status":101' in log
    assert [word for word in ("secret", "Traceback", '"error"') if word in log] == []
