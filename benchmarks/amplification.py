"""The memory benchmark's cases in which a few bytes of input ask for hundreds of megabytes."""

import os
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import zstandard

from benchmarks import harness, heavy_requests
from benchmarks.harness import Server
from benchmarks.heavy_requests import empty_objects, submission


def request_rows(server: Server, url: str) -> list[list[str]]:
    """Each case's name, its outcomes and the worker's peak so far."""
    token = harness.kernelgraph(url, "token", "create", f"member-{os.getpid()}").strip()
    [(key,)] = harness.fetch(url, heavy_requests.LARGEST_GROUP)
    padded = heavy_requests.runs_like_the_leader(server, key, 1) + " " * 1_800_000
    steps = {
        "Plain lists under 25 aliases": (heavy_requests.PLAIN_LISTS, 16),
        "An alias of 20,000 characters": (heavy_requests.LONG_ALIAS, 16),
        "A submission of 1.8 MB": (submission(padded, dry_run=False), 1),
        "Its files under 100 aliases": (heavy_requests.OWN_FILES, 16),
        "Dry runs of 8 MB of empty objects": (submission(empty_objects(2_700_000)), 2),
        "The most that are parsed": (submission(empty_objects(370_000)), 8),
    }
    rows = []
    for name, (body, at_once) in steps.items():
        with ThreadPoolExecutor(at_once) as threads:
            outcomes = Counter(threads.map(partial(server.outcome, token=token), [body] * at_once))
        rows.append([name, harness.tally(outcomes), f"{server.peak_memory_mb():.0f}"])
    return rows


def print_imports(url: str, work: Path) -> None:
    """The peak of `import` for archives of a few kilobytes, which it has to refuse."""
    rows, file = [], work / "floats.json.zst"
    for count in (16_000_000, 3_900_000):
        with zstandard.open(file, "wb") as archive:
            archive.write(b'{"kind":"BenchmarkRun","spec":[')
            for _ in range(count // 1000):
                archive.write(b"1.5," * 1000)
            archive.write(b"1.5]}")
        # Not wait4, whose figure starts at the size of this process.
        command = [harness.KERNELGRAPH[0], "-c", _REPORT_PEAK, *harness.KERNELGRAPH, "import", str(file)]
        environment = os.environ | {"KERNELGRAPH_DATABASE_URL": url}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        cause = done.stderr.rpartition(file.name)[2].strip(": \n")
        rows.append([f"{count:,} floats in {file.stat().st_size:,} bytes", cause, done.stdout.strip()])
    harness.print_table(["Import", "Outcome", "Peak, MB"], rows)


_REPORT_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"""
