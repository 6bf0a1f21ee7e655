"""Prepares a catalog for the comparison with PostGraphile: people, attestations and what requests ask for."""

import random
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import harness
from benchmarks.harness import Server
from benchmarks.queries import ATTEST

# Permalinks hold the service's address, and the peer stores them.
SETTINGS = {"public_url": "http://localhost:8000", "attestations_per_day": 10**9}
_ATTESTED_SHARE = 0.1


class Subject(NamedTuple):
    variables: dict[str, Any]
    peer_key: str | int


Subjects = dict[str, list[Subject]]


def tokens(home: Path, url: str, role: str, people: int) -> list[str]:
    """API tokens of made-up people. They are kept beside the database, since each takes a second to make."""
    kept = home / f"tokens-{role}-{people}"
    if not kept.exists():
        kept.write_text(
            "".join(harness.kernelgraph(url, "token", "create", f"{role}-{n}") for n in range(people))
        )
    return kept.read_text().split()


def seed_attestations(home: Path, url: str, server: Server) -> None:
    """Give a tenth of the runs one to three attestations, once."""
    if (home / "attested").exists():
        return
    print("Posting attestations.", flush=True)
    chance, authors = random.Random(0), tokens(home, url, "author", 3)
    for page in server.pages("runs(first: 100, after: $after)", "digest"):
        for run in page["nodes"]:
            if chance.random() < _ATTESTED_SHARE:
                for author in chance.sample(authors, chance.randint(1, 3)):
                    attest(server, run["digest"], author)
    (home / "attested").touch()


def attest(server: Server, run: str, token: str) -> None:
    if errors := server.ask({"query": ATTEST, "variables": {"run": run}}, token)["postAttestation"][
        "userErrors"
    ]:
        raise SystemExit(f"An attestation of {run} was refused: {errors}")


def subjects(url: str, server: Server) -> Subjects:
    """Everything in the catalog that a request can ask for, by kind. The peer's tables must be filled."""
    runs = harness.fetch(url, "select digest, observed_at from peer.runs order by pk")
    implementations = harness.fetch(url, "select digest from peer.implementations")
    groups = harness.fetch(url, "select key, ranked_count from peer.comparison_groups where key is not null")
    operations = harness.fetch(url, "select slug, main_axis from peer.operations")
    pages = [page["pageInfo"] for page in server.pages("runs(first: 100, after: $after)", "id")]
    # Only those that a full page follows.
    cursors = [None, *(page["endCursor"] for page in pages)][:-2]
    instants = sorted({at.isoformat() for _, at in runs if at > runs[-100]["observed_at"]})
    return {
        "runs": [Subject({"id": digest}, digest) for digest, _ in runs],
        "implementations": [Subject({"digest": digest}, digest) for (digest,) in implementations],
        "leaderboards": [Subject({"key": key}, key) for key, _ in groups],
        "large groups": [Subject({"key": key}, key) for key, ranked in groups if ranked >= 50],
        "operations": [Subject({"slug": slug}, slug) for slug, _ in operations],
        "operations with their main axis": [Subject({"slug": s, "axis": axis}, s) for s, axis in operations],
        "cursors": [Subject({"after": cursor}, 100 * number) for number, cursor in enumerate(cursors)],
        "instants": [Subject({"filter": {"observedBefore": each}}, each) for each in instants],
    }
