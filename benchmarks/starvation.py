"""An ordinary client's latency while another client does its worst. Fails past ten times the idle median."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from threading import Event

from benchmarks import harness, heavy_requests
from benchmarks.harness import Body, Server, print_table
from benchmarks.queries import ATTEST, ONE_RUN
from benchmarks.scaled_catalog import write_scaled

MOST_SLOWDOWN = 10
SMALL_OPERATION = """select slug from run_facets join operations on digest = operation_digest
    group by slug having count(*) between 10 and 20 order by slug limit 1"""
RANKINGS = """query ($slug: String) { comparisonGroups(operation: $slug, first: 100) { nodes {
  ranking(first: 100) { nodes {
    rank run { primary { value } implementation { project { slug } } } } } } } }"""
RETRACT = """mutation ($run: ID!) {
  retractRun(input: {run: $run, reason: "Made up.", dryRun: true}) { userErrors { message } } }"""

Action = Callable[[], str]


@contextmanager
def repeating(actions: Sequence[Action]) -> Iterator[Counter[str]]:
    """Repeat each action in a thread of its own, and count the outcomes."""
    stop, outcomes = Event(), Counter[str]()

    def repeat(action: Action) -> None:
        while not stop.is_set():
            outcomes.update([action()])

    with ThreadPoolExecutor(len(actions) or 1) as threads:
        running = [threads.submit(repeat, action) for action in actions]
        try:
            yield outcomes
        finally:
            stop.set()
        for each in running:
            each.result()


def latencies_ms(probes: dict[str, Action], seconds: float) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {name: [] for name in probes}
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        for name, probe in probes.items():
            time.sleep(0.02)  # Without a pause, most samples would fall between two stalls.
            started = time.perf_counter()
            if (outcome := probe()) not in ("answered", "OK"):
                raise SystemExit(f"{name}: {outcome}")
            found[name].append(1000 * (time.perf_counter() - started))
    return found


def measure(server: Server, url: str, export: Path, seconds: float) -> bool:
    member = harness.kernelgraph(url, "token", "create", "member").strip()
    curator = harness.kernelgraph(url, "token", "create", "curator", "--role", "curator").strip()
    [(key,)] = harness.fetch(url, heavy_requests.LARGEST_GROUP)
    digests = [row[0] for row in harness.fetch(url, "select digest from runs order by id limit 9")]
    [(slug,)] = harness.fetch(url, SMALL_OPERATION)

    def sending(body: Body, token: str = "") -> Action:
        return partial(server.outcome, body, token)

    def importing() -> str:
        command = [*harness.KERNELGRAPH, "import", "--dry-run", str(export)]
        subprocess.run(
            command, env=os.environ | {"KERNELGRAPH_DATABASE_URL": url}, check=True, capture_output=True
        )
        return "imported"

    probes = {
        "/healthz": lambda: server.client.get("/healthz").reason_phrase,
        "One run, signed in": sending({"query": ONE_RUN.ours, "variables": {"id": digests[0]}}, member),
        "An operation's rankings": sending({"query": RANKINGS, "variables": {"slug": slug}}),
        "A search": sending(heavy_requests.searches(1)),
        "An attestation": sending({"query": ATTEST, "variables": {"run": digests[0]}}, member),
    }
    preview = heavy_requests.submission(heavy_requests.runs_like_the_leader(server, key, 1000))
    retractions = [sending({"query": RETRACT, "variables": {"run": run}}, curator) for run in digests[1:]]
    loads = {
        "Idle": [],
        "16 × 100 searches": [sending(heavy_requests.searches(100))] * 16,
        "16 × 25 searches": [sending(heavy_requests.searches(25))] * 16,
        "The same, each a new text": [lambda: server.outcome(heavy_requests.searches(25, time.time()))] * 16,
        "Previews of 1,000 runs": [sending(preview, curator)],
        "8 retractions behind an import": [importing, *retractions],
    }
    latencies_ms(probes, 1)
    rows, idle, passed = [], dict[str, float](), True
    for load, actions in loads.items():
        with repeating(actions) as outcomes:
            time.sleep(2 if actions else 0)
            found = latencies_ms(probes, seconds)
        medians = {name: statistics.median(times) for name, times in found.items()}
        idle = idle or medians
        passed &= all(medians[name] <= MOST_SLOWDOWN * idle[name] for name in probes)
        cells = [f"{medians[name]:.1f} ({medians[name] / idle[name]:.1f}×)" for name in probes]
        rows.append([load, *cells, f"{max(map(max, found.values())):.0f}", harness.tally(outcomes)])
    print_table(["Median in ms, beside", *probes, "Slowest", "The other client"], rows)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="KernelIndex's catalog export")
    parser.add_argument("--work", type=Path, help="a folder that keeps the database between runs")
    parser.add_argument("--seconds", type=float, default=8, help="how long to measure under each load")
    options = parser.parse_args()
    with ExitStack() as stack:
        work = options.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        work.mkdir(parents=True, exist_ok=True)
        if not (padded := work / "big-group.jsonl.zst").exists():
            write_scaled(options.export, padded, times=1, big_group=10_000)
        url = stack.enter_context(harness.catalog(work / "big-group", padded))
        uncapped = {"attestations_per_day": 10**9, "dry_runs_per_day": 10**9}
        server = stack.enter_context(harness.service(url, work, response_cache_mb=0, **uncapped))
        if not measure(server, url, options.export, options.seconds):
            raise SystemExit(f"A median is more than {MOST_SLOWDOWN} times the idle one.")


if __name__ == "__main__":
    main()
