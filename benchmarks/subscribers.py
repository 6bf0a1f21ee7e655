"""One worker's memory with idle subscribers, and the delay from a commit to the last of them."""

import argparse
import asyncio
import json
import resource
import statistics
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, aclosing
from pathlib import Path

from websockets.asyncio.client import connect as connect_websocket

from benchmarks import harness
from benchmarks.harness import Server, print_table
from benchmarks.queries import ATTEST
from kernelgraph.settings import Settings
from kernelgraph.workflows.accounts.tokens import create_operator_token
from kernelgraph.workflows.startup import connect

BODY = {"query": "subscription { events { cursor node { id kind at summary run { id title } } } }"}
SUBSCRIBERS_PER_ADDRESS = 10
PAUSE_SECONDS = 0.37  # out of step with the worker's polling


async def over_websocket(port: int, headers: dict[str, str]) -> AsyncIterator[str]:
    """Yields once when it has subscribed, and then each event."""
    url = f"ws://127.0.0.1:{port}/graphql"
    async with connect_websocket(
        url, subprotocols=["graphql-transport-ws"], additional_headers=headers, proxy=None
    ) as socket:
        await socket.send('{"type": "connection_init"}')
        await socket.recv()
        await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": BODY}))
        yield ""
        async for message in socket:
            yield str(message)


async def over_sse(port: int, headers: dict[str, str]) -> AsyncIterator[str]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    body = json.dumps(BODY)
    fields = {"Host": "localhost", "Accept": "text/event-stream", "Content-Type": "application/json"}
    lines = "".join(f"{name}: {value}\r\n" for name, value in (fields | headers).items())
    writer.write(f"POST /graphql HTTP/1.1\r\n{lines}Content-Length: {len(body)}\r\n\r\n{body}".encode())
    try:
        if b" 200 " not in (status := await reader.readline()):
            raise SystemExit(f"A subscription was refused: {status!r}")
        yield ""
        async for line in reader:
            if line.startswith(b"data:"):
                yield line.decode()
    finally:
        writer.close()


TRANSPORTS = {"WebSocket": over_websocket, "SSE": over_sse}


async def make_tokens(url: str, count: int) -> list[str]:
    async with connect(Settings(database_url=url)) as services:
        return [await create_operator_token(services, f"subscriber-{number}") for number in range(count)]


async def measure(server: Server, transport: str, tokens: list[str], poster: str, rounds: int) -> list[str]:
    """One subscriber for each token; an empty token is an anonymous subscriber."""
    run = server.ask({"query": "{ runs(first: 1) { nodes { id } } }"})["runs"]["nodes"][0]["id"]
    before, streams, delays = server.peak_memory_mb(), [], []
    async with AsyncExitStack() as stack:
        for number, token in enumerate(tokens):
            address = number // SUBSCRIBERS_PER_ADDRESS
            headers = {"X-Forwarded-For": f"198.18.{address // 256}.{address % 256}"}
            headers |= {"Authorization": f"Bearer {token}"} if token else {}
            stream = TRANSPORTS[transport](server.client.base_url.port, headers)
            streams.append(await stack.enter_async_context(aclosing(stream)))
            await anext(stream)
        await asyncio.sleep(1)
        cpu_before = server.cpu_seconds()
        for _ in range(rounds):
            await asyncio.sleep(PAUSE_SECONDS)
            started = time.perf_counter()
            outcome = server.outcome({"query": ATTEST, "variables": {"run": run}}, poster)
            async with asyncio.timeout(60):
                messages = [await anext(stream) for stream in streams]
            delays.append(1000 * (time.perf_counter() - started))
            if outcome != "answered" or not all("ATTESTATION_POSTED" in each for each in messages):
                raise SystemExit(f"The post was {outcome}, and the subscribers got: {set(messages)}")
        after, cpu = server.peak_memory_mb(), 1000 * (server.cpu_seconds() - cpu_before) / rounds
    return [f"{each:.0f}" for each in (before, after, statistics.median(delays), max(delays), cpu)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="KernelIndex's catalog export")
    parser.add_argument("--subscribers", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=10, help="events for each row")
    parser.add_argument("--work", type=Path, help="a folder that keeps the database between runs")
    options = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    with ExitStack() as stack:
        work = options.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(harness.catalog(work / "real", options.export))
        poster, *tokens = asyncio.run(make_tokens(url, options.subscribers + 1))
        rows = []
        for transport in TRANSPORTS:
            for who, theirs in (("anonymous", [""] * len(tokens)), ("signed in", tokens)):
                with harness.service(
                    url, work, trusted_proxies="127.0.0.1", attestations_per_day=10**9
                ) as server:
                    figures = asyncio.run(measure(server, transport, theirs, poster, options.rounds))
                rows.append([f"{transport}, {who}", *figures])
    print_table(
        ["Subscribers", "Before, MB", "Peak, MB", "Median delay, ms", "Longest, ms", "Worker's CPU, ms"], rows
    )


if __name__ == "__main__":
    main()
