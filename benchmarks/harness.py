"""Starts the processes under test, and loads them with wrk on loopback."""

import asyncio
import json
import os
import random
import signal
import socket
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import asyncpg
import httpx2

from kernelgraph_db.local.cluster import Cluster
from kernelgraph_db.local.sharing import shared_cluster

HERE = Path(__file__).parent
KERNELGRAPH = [sys.executable, "-m", "kernelgraph"]
Body = dict[str, Any]
_MOST_BODIES = 10_000


class Result(NamedTuple):
    per_second: float
    median_ms: float
    p99_ms: float
    requests: float


def medians(rounds: Sequence[Result]) -> Result:
    return Result(*(statistics.median(column) for column in zip(*rounds, strict=True)))


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    client: httpx2.Client
    work: Path

    def ask(self, body: Body, token: str = "") -> Any:
        answer = self._post(body, token)
        if "errors" in answer:
            raise SystemExit(f"{body} failed: {answer['errors']}")
        return answer["data"]

    def outcome(self, body: Body, token: str = "") -> str:
        """Send a request, and give its error code if it has one."""
        try:
            answer = self._post(body, token)
        except httpx2.TransportError:
            return "turned away while sending"
        if "errors" in answer:
            return str(answer["errors"][0]["extensions"]["code"])
        payloads = [each for each in answer["data"].values() if isinstance(each, dict)]
        return "user error" if any(each.get("userErrors") for each in payloads) else "answered"

    def pages(self, listing: str, selection: str) -> Iterator[Any]:
        """Each page of a root connection that takes `$after`."""
        fields = f"nodes {{ {selection} }} pageInfo {{ hasNextPage endCursor }}"
        query, after = f"query ($after: String) {{ page: {listing} {{ {fields} }} }}", None
        while True:
            page = self.ask({"query": query, "variables": {"after": after}})["page"]
            yield page
            if not page["pageInfo"]["hasNextPage"]:
                return
            after = page["pageInfo"]["endCursor"]

    def load(
        self,
        bodies: Sequence[Body],
        seconds: float,
        connections: int = 16,
        token: str = "",
        read: bool = False,
    ) -> Result:
        """Send bodies in a random order. Any failed request fails the benchmark.

        `token` may be several, separated by commas. With `read`, an answer that has `errors` fails too,
        which costs wrk some time.
        """
        listing = self.work / f"bodies-{self.process.pid}.txt"
        listing.write_text("\n".join(_lines(random.sample(bodies, min(len(bodies), _MOST_BODIES)))))
        options = ["-t1", f"-c{connections}", f"-d{int(seconds) + 5}s", "--timeout=10s"]
        options.append(f"-s{HERE / 'random_bodies.lua'}")
        command = ["wrk", *options, str(self.client.base_url.join("/graphql"))]
        command += ["--", listing, token, "read" if read else ""]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as wrk:
            # wrk's own durations are whole seconds. It reports when it is interrupted, too.
            wrk.stdout.readline()
            time.sleep(seconds)
            wrk.send_signal(signal.SIGINT)
            output = wrk.stdout.read()
        listing.unlink()
        report = json.loads(output.splitlines()[-1])
        if report["failures"]:
            raise SystemExit(f"Some requests failed:\n{output}")
        # The requests in flight are half done. Leaving them out would count against the slower server.
        requests = report["requests"] + connections / 2
        return Result(requests / report["seconds"], report["median_ms"], report["p99_ms"], requests)

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.process.pid)

    def peak_memory_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def _post(self, body: Body, token: str) -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.client.post("/graphql", json=body, headers=headers).json()


def _lines(bodies: Sequence[Body]) -> Iterator[str]:
    """The file that random_bodies.lua reads, in which a long query is not repeated."""
    for query, group in groupby(bodies, key=lambda body: body.get("query")):
        yield f'{{"query": {json.dumps(query)}'
        for body in group:
            rest = {key: value for key, value in body.items() if key != "query"}
            yield f", {json.dumps(rest)[1:]}" if rest else "}"


def cpu_seconds(pid: int) -> float:
    """The processor time of a process and its children, whether or not they still run."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with suppress(FileNotFoundError, ProcessLookupError):
            seconds += cpu_seconds(int(child))
    return seconds


@contextmanager
def server(command: Sequence[str | Path], work: Path, **environment: str) -> Iterator[Server]:
    """Start a command that takes `--port`, and wait until it answers there."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = work / f"server-{port}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, "--port", str(port)], env=os.environ | environment, stdout=output, stderr=output
        )
    try:
        with httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:
            for _ in range(600):
                with suppress(httpx2.TransportError):
                    client.post("/graphql", json={"query": "{ __typename }"})
                    break
                if process.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.1)
            yield Server(process, client, work)
    finally:
        process.terminate()
        process.wait()
        log.unlink()


def service(url: str, work: Path, **settings: object) -> Any:
    """One kernelgraph worker with its defaults, access log included, but for the rate limit."""
    chosen = {"database_url": url, "requests_per_minute": 0} | settings
    return server(
        [*KERNELGRAPH, "serve"], work, **{f"KERNELGRAPH_{k.upper()}": str(v) for k, v in chosen.items()}
    )


def kernelgraph(url: str, *arguments: str | Path) -> str:
    environment = os.environ | {"KERNELGRAPH_DATABASE_URL": url}
    return subprocess.run(
        [*KERNELGRAPH, *arguments], env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@contextmanager
def catalog(home: Path, export: Path) -> Iterator[str]:
    """The URL of a PostgreSQL that holds an export. A folder that was filled before is used as it is."""
    home.mkdir(parents=True, exist_ok=True)
    with shared_cluster(home, print, {"shared_buffers": "512MB"}) as cluster:
        url, imported = cluster.url(), home / "imported"
        kernelgraph(url, "migrate")
        if not imported.exists():
            print(kernelgraph(url, "import", export))
            imported.touch()
        # Now, so that autovacuum does not start during a measurement.
        execute(url, "vacuum analyze")
        yield url


def postgres_pid(home: Path) -> int:
    return int((Cluster(home).data / "postmaster.pid").read_text().split()[0])


def execute(url: str, statements: str) -> None:
    asyncio.run(_connected(url, lambda connection: connection.execute(statements)))


def fetch(url: str, query: str) -> list[asyncpg.Record]:
    return asyncio.run(_connected(url, lambda connection: connection.fetch(query)))


async def _connected(url: str, use: Callable[[asyncpg.Connection], Awaitable[Any]]) -> Any:
    connection = await asyncpg.connect(url)
    try:
        return await use(connection)
    finally:
        await connection.close()


def tally(outcomes: Counter[str]) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
