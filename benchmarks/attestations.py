"""Attestations that one worker commits a second, against PostGraphile's plain insert mutation."""

import argparse
import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks import catalogs, harness
from benchmarks.comparison import Figures, Side
from benchmarks.harness import HERE, print_table
from benchmarks.peer.servers import jwts, node_program, peers
from benchmarks.queries import ATTEST

PEOPLE = 16
INSERT = """mutation ($run: String!) {
  createAttestation(
    input: {attestation: {run: $run, type: "REPRODUCED", body: "Made up.", observed: "58.4 us"}}
  ) { attestation { id } } }"""


def measure(side: Side, url: str, table: str, seconds: float) -> Figures:
    """One load. A refusal has the status 200 too, so the rows are counted."""
    ((before,),) = harness.fetch(url, f"select count(*) from {table}")
    figures = side.measure(seconds, signed_in=True)
    ((after,),) = harness.fetch(url, f"select count(*) from {table}")
    if after - before < figures.per_second * seconds - PEOPLE:
        raise SystemExit(
            f"{table} gained only {after - before} rows, at {figures.per_second:.0f} requests a second."
        )
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="KernelIndex's catalog export")
    parser.add_argument("--node", type=node_program, default="node", help="Node.js 22 or newer")
    parser.add_argument("--work", type=Path, help="a folder that keeps the database between runs")
    parser.add_argument("--seconds", type=float, default=3, help="of each load")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--warm-up", type=int, default=5000, help="requests for each server")
    options = parser.parse_args()

    with ExitStack() as stack:
        work = options.work or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home = work / "attestations"
        url = stack.enter_context(harness.catalog(home, options.export))
        harness.execute(url, (HERE / "peer/inserts.sql").read_text())
        runs = [{"run": digest} for (digest,) in harness.fetch(url, "select digest from runs")]
        tokens, database = catalogs.tokens(home, url, "poster", PEOPLE), harness.postgres_pid(home)
        server = stack.enter_context(harness.service(url, work, **catalogs.SETTINGS))
        ours = Side(server, [{"query": ATTEST, "variables": run} for run in runs], tokens, database)
        sides = {"kernelgraph": (ours, "attestations")}
        for name, peer in stack.enter_context(peers(options.node, url, work, "peer_inserts")).items():
            theirs = Side(peer, [{"query": INSERT, "variables": run} for run in runs], jwts(PEOPLE), database)
            sides[f"PostGraphile {name}"] = theirs, "peer_inserts.attestations"
        for side, _ in sides.values():
            side.warm(options.warm_up, 1, signed_in=True)
        rounds = [
            [measure(side, url, table, options.seconds) for side, table in sides.values()]
            for _ in range(options.rounds)
        ]
    medians = [
        Figures(*map(statistics.median, zip(*each, strict=True))) for each in zip(*rounds, strict=True)
    ]
    best = max(each.per_second for each in medians[1:])
    print_table(
        [f"{PEOPLE} people", "Committed /s", "To the better peer", "p99, ms", "CPU, ms: server + PostgreSQL"],
        [
            [
                name,
                f"{each.per_second:,.0f}",
                f"{each.per_second / best:.2f}×",
                f"{each.p99_ms:.1f}",
                each.cpu_text,
            ]
            for name, each in zip(sides, medians, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
