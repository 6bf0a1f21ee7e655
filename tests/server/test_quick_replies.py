"""A reply that the connection sends itself, cached or not, is the one that the whole app would have sent."""

import asyncio
import json
import re
import socket
from contextlib import contextmanager
from functools import partial
from operator import lt
from urllib.parse import urlsplit

import pytest

from kernelgraph.server.http.middleware import RequestMiddleware
from kernelgraph.server.http.responses import PIECE_BYTES
from kernelgraph.server.http.transfers import SMALL_BODY_BYTES
from tests.server.test_slow_clients import gauge, gauge_is
from tests.support.waiting import TIMEOUT_SECONDS, eventually, wait_until

GET = b"GET /graphql?query={__typename} HTTP/1.1\r\n"
BODY = b'{"query": "{ __typename }"}'
POST = b"POST /graphql HTTP/1.1\r\ncontent-type: application/json\r\ncontent-length: %d\r\n" % len(BODY)
# A request that has this goes through the whole app.
BY_TASK = b"connection: close\r\n"
HITS = r'requests_total\{cached="true"'


@pytest.fixture
def tasks(monkeypatch):
    """The paths of the requests that got a task."""
    paths, call, answer = [], RequestMiddleware.__call__, RequestMiddleware._answer_directly

    async def counted(self, scope, receive, send):
        paths.append(scope.get("path"))
        await call(self, scope, receive, send)

    async def counted_direct(self, *arguments):
        paths.append("direct")
        await answer(self, *arguments)

    monkeypatch.setattr(RequestMiddleware, "__call__", counted)
    monkeypatch.setattr(RequestMiddleware, "_answer_directly", counted_direct)
    return paths


@contextmanager
def connection(api):
    address = ("127.0.0.1", urlsplit(api.url).port)
    with socket.create_connection(address, TIMEOUT_SECONDS) as client, client.makefile("rwb") as stream:
        yield stream


def read_response(stream):
    status, headers = int(stream.readline().split()[1]), {}
    while line := stream.readline().strip():
        name, value = line.decode().split(": ", 1)
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return status, headers, stream.read(int(headers.get("content-length", 0)))


def ask(api, head, body=b""):
    with connection(api) as stream:
        stream.write(head + b"\r\n" + body)
        stream.flush()
        return read_response(stream)


def ask_until_taskless(api, tasks, head, body=b""):
    def taskless():
        before = len(tasks)
        response = ask(api, head, body)
        return len(tasks) == before and response

    return wait_until(taskless, "a request is answered without a task")


async def test_it_has_the_same_headers_and_is_counted_and_logged(start_api, tasks, capfd):
    api = start_api(cors_origins="https://example.org")
    etag = ask(api, GET)[1]["etag"].encode()
    identifiers = []
    for head, body, status in (
        (POST, BODY, 200),
        (GET, b"", 200),
        (GET + b"accept: application/graphql-response+json\r\n", b"", 200),
        (GET + b"origin: https://example.org\r\n", b"", 200),
        (GET + b"origin: https://example.com\r\n", b"", 200),
        (GET + b"if-none-match: %s\r\n" % etag, b"", 304),
    ):
        quick, usual = ask_until_taskless(api, tasks, head, body), ask(api, head + BY_TASK, body)
        identifiers.append(quick[1]["x-request-id"])
        assert usual[1].pop("connection") == "close"
        for name in ("date", "x-request-id"):
            assert all((quick[1].pop(name), usual[1].pop(name)))
        assert (quick, quick[0]) == (usual, status)

    for origin, allowed in (("https://example.org", True), ("https://example.com", False)):
        headers = ask(api, GET + f"origin: {origin}\r\n".encode())[1]
        assert headers.get("access-control-allow-origin") == (origin if allowed else None)
    assert b"UNAUTHENTICATED" in ask(api, GET + b"authorization: Bearer unknown\r\n")[2]
    assert ask(api, GET.replace(b"GET", b"PUT"))[0] == 405
    assert ask(api, GET + b"accept: image/png\r\n")[0] == 406
    assert ask(api, GET.replace(b"graphql", b"other"))[0] == 404

    metrics = (await api.http.get("/metrics")).text
    assert re.search(r'^kernelgraph_requests_total\{cached="true".*status="304".* 2.0$', metrics, re.M)
    logged = {}

    def all_logged():
        entries = map(json.loads, capfd.readouterr().err.splitlines())
        logged.update({entry["request_id"]: entry for entry in entries})
        return logged.keys() >= set(identifiers)

    await eventually(all_logged, "the requests are in the log")
    shown = [(logged[each]["status"], logged[each]["cached"], logged[each]["client"]) for each in identifiers]
    assert shown == [(status, True, "127.0.0.1") for status in (*[200] * 5, 304)]


async def test_it_keeps_its_turn_and_every_limit(start_api, tasks, superuser):
    api = start_api(max_concurrent_requests=1, max_request_bytes=100, requests_per_minute=300)
    ask_until_taskless(api, tasks, GET)
    assert ask(api, GET + b"content-length: 101\r\n", b" " * 101)[0] == 413

    with connection(api) as stream:
        stream.write(b"\r\n".join((GET, b"GET /nowhere HTTP/1.1\r\n", GET, b"")))
        stream.flush()
        assert [read_response(stream)[0] for _ in range(3)] == [200, 404, 200]

    async with superuser.transaction():
        await superuser.execute("lock table sources")
        stuck = asyncio.create_task(api.data("{ sources { slug } }"))
        waiting = "select count(*) from pg_locks where not granted and relation = 'sources'::regclass"
        await eventually(lambda: superuser.fetchval(waiting), "a request waits for the lock")
        assert ask(api, GET)[0] == 503
    await stuck

    statuses = [ask(api, GET)[0] for _ in range(300)]
    assert (statuses[0], statuses[-1]) == (200, 429)


async def test_a_large_one_that_is_not_read_is_held_in_the_budget(start_api, tasks):
    api = start_api()
    fields = (await api.data("{ __schema { types { fields { name } } } }"))["__schema"]["types"]
    alias = b"a" * (100_000 // sum(len(each["fields"] or ()) for each in fields))
    large = GET.replace(b"__typename", b"__schema{types{fields{%s:name}}}" % alias)
    whole = ask_until_taskless(api, tasks, large)[2]
    assert SMALL_BODY_BYTES < len(whole) <= PIECE_BYTES
    assert await gauge(api, "unsent_response_bytes") == 0

    for reads in (True, False):
        with connection(api) as stream:
            sent, before = 0, tasks.count("/graphql")
            while not await gauge(api, "unsent_response_bytes"):  # until the system's buffers are full
                answered = await gauge(api, HITS)
                stream.write(large + b"\r\n")
                stream.flush()
                await gauge_is(api, HITS, partial(lt, answered))
                sent += 1
            assert tasks.count("/graphql") == before
            if reads:
                assert [read_response(stream)[2] for _ in range(sent)] == [whole] * sent
                await gauge_is(api, "unsent_response_bytes", lambda held: held == 0)
        await gauge_is(api, "unsent_response_bytes", lambda held: held == 0)


def test_a_kept_connection_is_closed_when_idle(start_api, tasks):
    api = start_api(request_timeout_seconds=0.2)
    ask_until_taskless(api, tasks, GET)
    with connection(api) as stream:
        for _ in range(2):
            stream.write(GET + b"\r\n")
            stream.flush()
            assert read_response(stream)[0] == 200
        assert stream.read() == b""


def posted(query, *headers):
    body = json.dumps({"query": query}).encode()
    head = b"POST /graphql HTTP/1.1\r\ncontent-type: application/json\r\ncontent-length: %d\r\n" % len(body)
    return head + b"".join(header + b"\r\n" for header in headers), body


async def test_an_uncached_post_is_answered_directly_and_alike(start_api, tasks, capfd):
    api = start_api(cors_origins="https://example.org", response_cache_mb=0)
    larger_than_a_piece = "{ __schema { types { name description fields { name description } } } }"
    for head, body in (
        posted("{ gpus }"),
        posted("{ gpus }", b"origin: https://example.org"),
        posted("{ nothing }", b"accept: application/graphql-response+json"),
        posted("{ viewer { id } }", b"authorization: Bearer unknown"),
        posted("subscription { events { id } }"),
        posted(None),
        posted(larger_than_a_piece.replace("{ __schema", "{ a: __schema")[:-1] + larger_than_a_piece[1:]),
    ):
        direct, usual = ask(api, head, body), ask(api, head + BY_TASK, body)
        assert tasks[-2:] == ["direct", "/graphql"]
        identifier = direct[1]["x-request-id"]
        for name in ("date", "x-request-id"):
            assert all((direct[1].pop(name), usual[1].pop(name)))
        usual[1].pop("connection")
        assert direct == usual
    assert len(direct[2]) > PIECE_BYTES
    await eventually(lambda: f'"{identifier}","client"' in capfd.readouterr().err, "the request is logged")


async def test_a_direct_post_keeps_its_turn_and_every_limit(start_api, tasks, superuser):
    api = start_api(
        max_concurrent_requests=1, max_request_bytes=100, requests_per_minute=20, response_cache_mb=0
    )
    assert ask(api, *posted("{ gpus }" + " " * 100))[0] == 413

    with connection(api) as stream:
        async with superuser.transaction():
            await superuser.execute("lock table sources")
            stream.write(b"\r\n".join(posted("{ sources { slug } }")))
            stream.flush()
            waiting = "select count(*) from pg_locks where not granted and relation = 'sources'::regclass"
            await eventually(lambda: superuser.fetchval(waiting), "a request waits for the lock")
            assert tasks[-1] == "direct"
            assert ask(api, POST, BODY)[0] == 503
            stream.write(b"GET /nowhere HTTP/1.1\r\n\r\n")
            stream.flush()
        assert [read_response(stream)[0] for _ in range(2)] == [200, 404]

    statuses = [ask(api, POST, BODY)[0] for _ in range(20)]
    assert (statuses[0], statuses[-1]) == (200, 429)


async def test_a_credential_that_cannot_be_checked_in_time_may_be_sent_again(start_api, superuser):
    api = start_api(request_timeout_seconds=0.3)
    async with superuser.transaction():
        await superuser.execute("lock table api_tokens")
        status, headers, body = ask(api, *posted("{ gpus }", b"authorization: Bearer unknown"))
    assert (status, headers["retry-after"]) == (503, "1")
    assert json.loads(body)["errors"][0]["extensions"]["code"] == "UNAVAILABLE"
