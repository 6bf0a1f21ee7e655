"""A worker's peak memory for the page and the CSV of a leaderboard with 10,000 runs, nearly each a record."""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks import harness
from benchmarks.scaled_catalog import write_scaled

_RUNS = 10_000
_LARGEST = "select key from comparison_groups join group_standings on id = group_id order by run_count desc"


def measure(export: Path, work: Path) -> None:
    scaled = work / "records.jsonl.zst"
    if not scaled.exists():
        write_scaled(export, scaled, times=1, big_group=_RUNS, all_records=True)
    with harness.catalog(work / "records", scaled) as url, harness.service(url, work) as server:
        path = f"/leaderboards/{harness.fetch(url, _LARGEST)[0][0]}"

        def download(address: str) -> int:
            with server.client.stream("GET", address) as response:
                return sum(map(len, response.raise_for_status().iter_bytes()))

        rows = []
        for name, addresses in {
            "The page": [path],
            "The CSV": [f"{path}.csv"],
            "The CSV, 16 at once": [f"{path}.csv"] * 16,
        }.items():
            started = time.perf_counter()
            with ThreadPoolExecutor(len(addresses)) as threads:
                size = max(threads.map(download, addresses))
            seconds = time.perf_counter() - started
            rows.append([name, f"{size / 1000:,.0f}", f"{seconds:.1f}", f"{server.peak_memory_mb():.0f}"])
        harness.print_table(
            [f"A leaderboard of {_RUNS:,} runs", "Each, kB", "Seconds", "Peak so far, MB"], rows
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="KernelIndex's catalog export")
    parser.add_argument("--work", type=Path, help="a folder that keeps the database between runs")
    options = parser.parse_args()
    with ExitStack() as stack:
        measure(options.export, options.work or Path(stack.enter_context(tempfile.TemporaryDirectory())))


if __name__ == "__main__":
    main()
