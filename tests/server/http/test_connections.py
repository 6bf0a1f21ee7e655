"""What one connection does with the bytes that it is sent: order, limits, upgrades and trailers."""

import asyncio
import json
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
import uvicorn

from kernelgraph.server.http.exchange import PIECE_BYTES
from kernelgraph.server.http.replies import JSON, make_reply
from kernelgraph.server.http.transfers import SMALL_BODY_BYTES
from kernelgraph.server.supervisor import server_config
from kernelgraph.settings import Settings
from tests.server.api.test_response_cache import cache_is
from tests.server.test_slow_clients import gauge, gauge_is
from tests.support.api import Api
from tests.support.tools import need
from tests.support.waiting import TIMEOUT_SECONDS, eventually

GET = b"GET /graphql?query={__typename} HTTP/1.1\r\n"
BODY = b'{"query": "{ __typename }"}'
POST = b"POST /graphql HTTP/1.1\r\ncontent-type: application/json\r\ncontent-length: %d\r\n" % len(BODY)
ANSWER = b'{"data":{"__typename":"Query"}}'
H2C = b"connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: AAMAAABkAAQCAAAAAAIAAAAA\r\n"
CHUNKED = b"POST /graphql HTTP/1.1\r\ncontent-type: application/json\r\ntransfer-encoding: chunked\r\n"
JAVA_CLIENT = """
import java.net.URI;
import java.net.http.*;

class Ask {
    public static void main(String[] arguments) throws Exception {
        var client = HttpClient.newHttpClient();
        for (int padding : new int[] {0, 300_000, 0}) {
            var body = HttpRequest.BodyPublishers.ofString(arguments[1] + " ".repeat(padding));
            var request = HttpRequest.newBuilder(URI.create(arguments[0]))
                .header("Content-Type", "application/json").POST(body).build();
            System.out.println(client.send(request, HttpResponse.BodyHandlers.ofString()).body());
        }
    }
}
"""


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


def chunks(body, trailers=b""):
    return b"%x\r\n%s\r\n0\r\n%s\r\n" % (len(body), body, trailers)


def posted(query, *headers):
    body = json.dumps({"query": query}).encode()
    head = b"POST /graphql HTTP/1.1\r\ncontent-type: application/json\r\ncontent-length: %d\r\n" % len(body)
    return head + b"".join(header + b"\r\n" for header in headers), body


async def test_a_cached_reply_is_the_same_and_is_counted_and_logged(start_api, capfd):
    uncached = start_api(cors_origins="https://example.org", response_cache_mb=0)
    api = start_api(cors_origins="https://example.org", log_level="info")
    await cache_is(api, usable=True)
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
        usual, _, cached = (ask(each, head, body) for each in (uncached, api, api))
        identifiers.append(cached[1]["x-request-id"])
        for name in ("date", "x-request-id"):
            assert all((cached[1].pop(name), usual[1].pop(name)))
        assert (cached, cached[0]) == (usual, status)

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


async def test_a_cached_reply_keeps_its_turn_and_every_limit(start_api, superuser):
    api = start_api(max_concurrent_requests=1, max_request_bytes=100, requests_per_minute=300)
    await cache_is(api, usable=True)
    assert ask(api, GET)[0] == 200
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


async def test_replies_that_are_not_read_are_held_in_the_budget(api):
    fields = (await api.data("{ __schema { types { fields { name } } } }"))["__schema"]["types"]
    alias = b"a" * (100_000 // sum(len(each["fields"] or ()) for each in fields))
    large = GET.replace(b"__typename", b"__schema{types{fields{%s:name}}}" % alias)
    whole = ask(api, large)[2]
    assert SMALL_BODY_BYTES < len(whole) <= PIECE_BYTES
    assert await gauge(api, "unsent_response_bytes") == 0

    for reads in (True, False):
        with connection(api) as stream:
            # More than the system's buffers hold.
            stream.write((large + b"\r\n") * 30)
            stream.flush()
            await gauge_is(api, "unsent_response_bytes", lambda held: held == len(whole))
            if reads:
                assert [read_response(stream)[2] for _ in range(30)] == [whole] * 30
                await gauge_is(api, "unsent_response_bytes", lambda held: held == 0)
        await gauge_is(api, "unsent_response_bytes", lambda held: held == 0)


def test_a_kept_connection_is_closed_when_idle(start_api):
    api = start_api(request_timeout_seconds=0.2)
    with connection(api) as stream:
        for _ in range(2):
            stream.write(GET + b"\r\n")
            stream.flush()
            assert read_response(stream)[0] == 200
        assert stream.read() == b""


async def test_a_post_keeps_its_turn_and_every_limit(start_api, superuser):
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


@pytest.mark.parametrize("piece", [10_000, 40])
def test_an_offer_of_http2_is_declined_and_the_request_is_answered(api, piece):
    requests = [
        POST + H2C + b"\r\n" + BODY,
        GET + H2C + b"\r\n",
        CHUNKED + H2C + b"\r\n" + chunks(BODY),
        POST + b"\r\n" + BODY,
        POST + H2C + b"connection: close\r\n\r\n" + BODY,
    ]
    sent = b"".join(requests)
    with connection(api) as stream:
        for offset in range(0, len(sent), piece):
            stream.write(sent[offset : offset + piece])
            stream.flush()
            time.sleep(0.005)  # so that each piece is a read of its own
        assert [read_response(stream)[::2] for _ in requests] == [(200, ANSWER)] * len(requests)
        assert stream.read() == b""


def test_the_body_after_an_offer_of_http2_is_never_taken_for_a_request(api):
    inner = b"GET /healthz HTTP/1.1\r\n\r\n"
    with connection(api) as stream:
        stream.write(GET + H2C + b"content-length: %d\r\n\r\n" % len(inner) + inner + GET + b"\r\n")
        stream.flush()
        assert [read_response(stream)[2] for _ in range(2)] == [ANSWER] * 2


async def test_a_finished_response_is_sent_before_a_shutdown_closes_its_connection():
    async def app(scope, receive, send):
        await make_reply(200, ANSWER, JSON).send(send)
        for each in list(server.server_state.connections):
            each.shutdown()
        server.should_exit = True

    with socket.create_server(("127.0.0.1", 0)) as listener:
        api = Api(f"http://127.0.0.1:{listener.getsockname()[1]}")
        server = uvicorn.Server(server_config(app, Settings(), lifespan="off"))
        answer, _ = await asyncio.gather(asyncio.to_thread(ask, api, GET), server.serve([listener]))
    assert answer[2] == ANSWER


def test_connect_is_refused(api):
    assert ask(api, b"CONNECT /graphql HTTP/1.1\r\n")[0] == 400


@pytest.mark.parametrize("padding", [0, 2_000_000])
def test_curl_may_offer_http2(api, padding):
    options = ["--http2", "--silent", "--noproxy", "*", "--json", "@-", "--write-out", " %{num_connects}\n"]
    command = [need("curl"), *options, *[f"{api.url}/graphql"] * 2]
    done = subprocess.run(command, input=BODY + b" " * padding, capture_output=True, check=True)
    assert done.stdout.splitlines() == [ANSWER + b" 1", ANSWER + b" 0"]


def test_javas_client_may_offer_http2(api, tmp_path):
    (tmp_path / "Ask.java").write_text(JAVA_CLIENT)
    command = [need("java"), tmp_path / "Ask.java", f"{api.url}/graphql", BODY]
    assert subprocess.run(command, capture_output=True, check=True).stdout.splitlines() == [ANSWER] * 3


@pytest.mark.parametrize("offer", [b"", H2C])
async def test_a_trailer_is_no_header(api, make_token, offer):
    credential = b"authorization: Bearer %s\r\n" % (await make_token("member")).encode()
    viewer = b'{"query": "{ viewer { user { login } } }"}'
    others = (
        b"accept: image/png\r\norigin: https://example.org\r\nconnection: upgrade\r\nupgrade: websocket\r\n"
    )
    head = CHUNKED + offer
    with connection(api) as stream:
        for request, expected in (
            (head + credential + b"\r\n" + chunks(viewer), {"user": {"login": "member"}}),
            (head + b"\r\n" + chunks(viewer, others + credential), None),
            (head + b"\r\n" + chunks(viewer), None),
        ):
            stream.write(request)
            stream.flush()
            status, headers, body = read_response(stream)
            assert (status, json.loads(body)) == (200, {"data": {"viewer": expected}})
            assert "vary" not in headers
