"""Times `kernelgraph import` against parsing the same export, and against an export ten times as large.

    python -m benchmarks.imports catalog.jsonl.zst

Each import is the whole command, start-up and commit included, into an empty database with PostgreSQL's
default durability. Times are medians.
"""

import argparse
import io
import json
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import zstandard

from benchmarks.harness import KERNELGRAPH, kernelgraph, print_table
from benchmarks.scaled_catalog import write_scaled
from kernelgraph_db.local.sharing import shared_cluster


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def parse_seconds(export: Path) -> float:
    start = time.perf_counter()
    with zstandard.open(export, "rb") as file:
        for line in io.BufferedReader(file):
            json.loads(line)
    return time.perf_counter() - start


def import_cost(export: Path) -> Cost:
    with TemporaryDirectory() as home, shared_cluster(Path(home), lambda _: None) as cluster:
        kernelgraph(cluster.url(), "migrate")
        environment = os.environ | {"KERNELGRAPH_DATABASE_URL": cluster.url()}
        # An installed package has its bytecode, and does not compile itself at each start.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        start = time.perf_counter()
        process = subprocess.Popen(
            [*KERNELGRAPH, "import", export], env=environment, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"Importing {export} failed.")
    return Cost(seconds, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("export", type=Path, help="KernelIndex's export, as .jsonl.zst")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--times", type=int, default=10, help="the size of the larger export")
    arguments = parser.parse_args()

    parses, small, large = [], [], []
    with TemporaryDirectory() as work:
        scaled = Path(work, "scaled.jsonl.zst")
        # A child starts with its parent's peak memory, so this process must stay small.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_scaled, arguments.export, scaled, arguments.times).result()
        for _ in range(arguments.rounds):
            parses += [parse_seconds(arguments.export) for _ in range(3)]
            small.append(import_cost(arguments.export))
            large.append(import_cost(scaled))

    parse = statistics.median(parses)
    one, many = (
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.peak_mb for cost in costs))
        for costs in (small, large)
    )
    print_table(
        ("Work", "Seconds", "Ratio", "Peak memory"),
        [
            ("decompress and parse with `json`", f"{parse:.2f}", "", ""),
            ("import", f"{one.seconds:.2f}", f"{one.seconds / parse:.1f}× parsing", f"{one.peak_mb:.0f} MB"),
            (
                f"import {arguments.times}× the catalog",
                f"{many.seconds:.2f}",
                f"{many.seconds / one.seconds:.1f}× the import",
                f"{many.peak_mb:.0f} MB",
            ),
        ],
    )


if __name__ == "__main__":
    main()
