"""The graphql-transport-ws protocol, and the checks that a request would get."""

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from kernelgraph.browser import SESSION_COOKIE
from tests.support.subscriptions import EVENTS, hear, initialised, open_socket, say, until_subscribed

INIT = '{"type": "connection_init"}'
SUBSCRIBE = '{"type": "subscribe", "id": "1", "payload": {"query": "subscription { events { cursor } }"}}'


async def close_code(socket, *messages):
    with pytest.raises(ConnectionClosed) as closed:
        for message in messages:
            await socket.send(message)
        while True:
            await hear(socket)
    return closed.value.rcvd and closed.value.rcvd.code


async def test_a_client_that_breaks_the_protocol_or_a_limit_is_told_why(start_api):
    api = start_api(cors_origins="https://app.example")
    for options, status in (
        ({"path": "/"}, 404),
        ({"subprotocols": ["graphql-ws"]}, 400),
        ({"origin": "https://elsewhere.example"}, 403),
    ):
        with pytest.raises(InvalidStatus) as refused:
            await open_socket(api, **options)
        assert refused.value.response.status_code == status
    for messages, code in (
        ([SUBSCRIBE], 4401),
        ([INIT, INIT], 4429),
        ([INIT, SUBSCRIBE, SUBSCRIBE], 4409),
        (['{"type": "connection_init", "payload": {"headers": {"authorization": "Bearer kg_no"}}}'], 4403),
        (["not JSON"], 4400),
        (["[" * 1000 + "]" * 1000], 4400),
        ([INIT, '{"type": "subscribe", "id": "1", "payload": {"query": 1}}'], 4400),
        ([INIT, '{"type": "next"}'], 4400),
        (["x" * 70_000], 1009),
        ([[""] * 2000], None),
    ):
        async with open_socket(api, origin="https://app.example") as socket:
            assert await close_code(socket, *messages) == code, messages[-1][:80]
    async with open_socket(start_api(request_timeout_seconds=0.3)) as silent:
        assert await close_code(silent) == 4408
    async with open_socket(start_api(requests_per_minute=3)) as hasty:
        assert await close_code(hasty, INIT, *['{"type": "ping"}'] * 2) == 1013


async def test_one_socket_carries_many_operations_and_a_cookie_needs_the_csrf_token_to_write(start_api):
    api = start_api(demo=True)
    await api.http.post("/auth/demo/member")
    cookie = {"Cookie": f"{SESSION_COOKIE}={api.http.cookies[SESSION_COOKIE]}"}
    csrf = (await api.http.get("/auth/csrf")).json()["token"]
    write = {"query": 'mutation { createApiToken(input: {name: "test"}) { userErrors { code } } }'}
    async with initialised(api, origin=api.url, additional_headers=cookie) as socket:
        for name in "ab":
            await say(socket, "subscribe", id=name, payload={"query": EVENTS})
        await until_subscribed(api, 2)
        await say(socket, "complete", id="a")
        await until_subscribed(api, 1)
        await say(socket, "ping")
        assert await hear(socket) == {"type": "pong"}
        await say(socket, "subscribe", id="a", payload=write)
        assert (await hear(socket))["payload"][0]["extensions"]["code"] == "FORBIDDEN"
    async with initialised(api, {"X-CSRF-Token": csrf}, origin=api.url, additional_headers=cookie) as socket:
        await say(socket, "subscribe", id="a", payload=write)
        assert (await hear(socket))["payload"] == {"data": {"createApiToken": {"userErrors": []}}}
        assert await hear(socket) == {"id": "a", "type": "complete"}
