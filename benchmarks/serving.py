"""Requests a second against the better of PostGraphile 4 and 5, over the same catalog in one PostgreSQL."""

import argparse
import random
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from benchmarks import catalogs, harness, warm_cache
from benchmarks.catalogs import SETTINGS, Subjects
from benchmarks.comparison import (
    Comparison,
    Side,
    check_same_values,
    compare,
    our_bodies,
    peer_bodies,
    warm_up,
)
from benchmarks.harness import print_table
from benchmarks.peer import filling
from benchmarks.peer.forms import PeerForm, layout_of
from benchmarks.peer.servers import jwts, node_program, peers
from benchmarks.queries import COMMON, PAGES, Case
from benchmarks.random_queries import random_cases
from benchmarks.scaled_catalog import write_scaled

CASES = [*COMMON, *PAGES, *random_cases()]
CATALOGS = {"real": 1, "10x": 10}
CALLERS = ("anonymous", "signed-in")
_READERS = 4


class Row(NamedTuple):
    catalog: str
    caller: str
    case: str
    comparison: Comparison


class Measured(NamedTuple):
    rows: list[Row]
    subjects: Subjects
    peak_memory_mb: float


def measure_catalog(name: str, cases: Sequence[Case], work: Path, options: argparse.Namespace) -> Measured:
    """Every case with the response cache off."""
    home, export = work / name, options.export
    if CATALOGS[name] > 1:
        export = work / f"{name}.jsonl.zst"
        if not (home / "imported").exists():
            write_scaled(options.export, export, CATALOGS[name])
    with ExitStack() as stack:
        url = stack.enter_context(harness.catalog(home, export))
        with harness.service(url, work, response_cache_mb=0, **SETTINGS, **filling.LIMITS) as server:
            catalogs.seed_attestations(home, url, server)
            filling.fill(url, layout_of(CASES), server, again=options.refill)
            subjects = catalogs.subjects(url, server)
        tokens, database = catalogs.tokens(home, url, "reader", _READERS), harness.postgres_pid(home)
        server = stack.enter_context(harness.service(url, work, response_cache_mb=0, **SETTINGS))
        peer_servers = stack.enter_context(peers(options.node, url, work))

        sides = {}
        for case in CASES:
            asked = subjects[case.subjects]
            ours = Side(server, our_bodies(case, asked), tokens, database)
            bodies = peer_bodies(PeerForm(case), asked)
            theirs = {key: Side(peer, bodies, jwts(_READERS), database) for key, peer in peer_servers.items()}
            sides[case.name] = ours, theirs
        warm_up(list(sides.values()), options.warm_up)

        rows = []
        for case in cases:
            ours, theirs = sides[case.name]
            check_same_values(PeerForm(case), ours, theirs)
            for caller in options.callers:
                comparison = compare(ours, theirs, options.seconds, signed_in=caller == "signed-in")
                print(f"{name}, {caller}, {case.name}: {comparison.ratio:.2f}×", file=sys.stderr)
                rows.append(Row(name, caller, case.name, comparison))
        return Measured(rows, subjects, server.peak_memory_mb())


def measure_warm_cache(real: Measured, work: Path, options: argparse.Namespace) -> float:
    """Print the table of the warm cache, and return the worker's peak memory."""
    peer_rates = {r.case: r.comparison.peer_per_second for r in real.rows if r.caller == "anonymous"}
    cases = [case for case in (*COMMON, *PAGES) if case.name in peer_rates]
    if not cases:
        return 0
    # A database of its own, so that the peer's tables stay equal to ours.
    home, rows = work / "posted", []
    with harness.catalog(home, options.export) as url, harness.service(url, work, **SETTINGS) as server:
        catalogs.seed_attestations(home, url, server)
        (token,) = catalogs.tokens(home, url, "poster", 1)
        runs = [run.peer_key for run in random.Random(0).sample(real.subjects["runs"], 10)]
        for case in cases:
            bodies = our_bodies(case, real.subjects[case.subjects])
            ours, fixed, posted = warm_cache.measure(server, bodies, runs, token, options.seconds * 1.5)
            rows.append(
                [
                    case.name,
                    f"{ours.per_second:,.0f}",
                    f"{ours.per_second / peer_rates[case.name]:.1f}×",
                    f"{fixed.per_second:,.0f}",
                    f"{ours.per_second / fixed.per_second:.0%}",
                    f"{posted:.1f}",
                ]
            )
        print_table(
            ["Cache warm", "Ours /s", "To the peer", "Fixed bytes /s", "Share", "Attestations /s"], rows
        )
        return server.peak_memory_mb()


def print_comparisons(rows: Sequence[Row]) -> None:
    header = ["Peer", "Peer /s", "Ours /s", "Ratio", "Peer p99, ms", "Our p99, ms"]
    header += ["Peer CPU, ms", "Our CPU, ms", "CPU ratio"]
    for title, group in _groups(rows):
        print_table([title, *header], [[row.case, *_cells(row.comparison)] for row in group])
    print("\nCPU is the server's + PostgreSQL's, for one request.")


def print_summary(rows: Sequence[Row]) -> None:
    table = []
    for title, group in (*_groups(rows), ("All", rows)):
        worst = min(group, key=lambda row: row.comparison.ratio)
        each = [row.comparison for row in group]
        table.append(
            [
                title,
                f"{statistics.geometric_mean(c.ratio for c in each):.2f}×",
                f"{worst.comparison.ratio:.2f}× ({worst.case})",
                f"{sum(c.ours.p99_ms > c.peer_p99_ms for c in each)} of {len(each)}",
                f"{statistics.geometric_mean(c.cpu_ratio for c in each):.2f}×",
            ]
        )
    print_table(["Cache off", "Geometric mean", "Worst case", "Our p99 is worse", "Mean by CPU"], table)


def _groups(rows: Sequence[Row]) -> Iterator[tuple[str, list[Row]]]:
    for catalog, caller in dict.fromkeys((row.catalog, row.caller) for row in rows):
        yield f"{catalog}, {caller}", [row for row in rows if (row.catalog, row.caller) == (catalog, caller)]


def _cells(each: Comparison) -> list[str]:
    return [
        each.fastest_peer,
        f"{each.peer_per_second:,.0f}",
        f"{each.ours.per_second:,.0f}",
        f"{each.ratio:.2f}×",
        f"{each.peer_p99_ms:.1f}",
        f"{each.ours.p99_ms:.1f}",
        each.cheapest_peer.cpu_text,
        each.ours.cpu_text,
        f"{each.cpu_ratio:.2f}×",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="KernelIndex's catalog export")
    parser.add_argument("--node", type=node_program, default="node", help="Node.js 22 or newer")
    parser.add_argument("--work", type=Path, help="a folder that keeps the databases between runs")
    parser.add_argument("--refill", action="store_true", help="fill the peer's kept tables again")
    parser.add_argument("--only", nargs="+", default=["*"], metavar="NAME", help="cases; * matches any text")
    parser.add_argument("--catalogs", nargs="+", choices=CATALOGS, default=list(CATALOGS))
    parser.add_argument("--callers", nargs="+", choices=CALLERS, default=CALLERS)
    parser.add_argument("--no-warm-cache", action="store_true", help="measure only with the cache off")
    parser.add_argument("--seconds", type=float, default=1, help="of each measured load")
    parser.add_argument(
        "--warm-up", type=int, default=6000, help="requests for each peer, before the first case"
    )
    parser.add_argument("--show", action="store_true", help="print both sides' queries, and measure nothing")
    options = parser.parse_args()
    for pattern in options.only:
        if not any(fnmatch(case.name, pattern) for case in CASES):
            parser.error(f"no case is named {pattern}; choose from {', '.join(case.name for case in CASES)}")
    cases = [case for case in CASES if any(fnmatch(case.name, pattern) for pattern in options.only)]
    if options.show:
        for case in cases:
            print(f"# {case.name}\n{case.ours.strip()}\n# The peer's form\n{PeerForm(case).query}\n")
        return

    with ExitStack() as stack:
        work = options.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        work.mkdir(parents=True, exist_ok=True)
        measured = {name: measure_catalog(name, cases, work, options) for name in options.catalogs}
        rows = [row for each in measured.values() for row in each.rows]
        print_comparisons(rows)
        print_summary(rows)
        peaks = [each.peak_memory_mb for each in measured.values()]
        if "real" in measured and not options.no_warm_cache:
            peaks.append(measure_warm_cache(measured["real"], work, options))
        print(f"\nPeak memory of a worker: {max(peaks):.0f} MB")


if __name__ == "__main__":
    main()
