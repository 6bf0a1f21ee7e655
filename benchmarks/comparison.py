"""Measures one case on our server and on the better of the peers."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from benchmarks import harness
from benchmarks.catalogs import Subject
from benchmarks.harness import Body, Server
from benchmarks.peer.forms import PeerForm
from benchmarks.queries import Case

_CHECKED_ANSWERS = 12
_TRIAL_REQUESTS = 100
# A peer is not measured if its trial is this many times slower than the other's, and has the worse p99.
_CLEARLY_WORSE = 1.25


class Figures(NamedTuple):
    per_second: float
    p99_ms: float
    server_cpu_ms: float
    database_cpu_ms: float

    @property
    def cpu_ms(self) -> float:
        return self.server_cpu_ms + self.database_cpu_ms

    @property
    def cpu_text(self) -> str:
        return f"{self.server_cpu_ms:.2f} + {self.database_cpu_ms:.2f}"


@dataclass
class Side:
    """A server, with the requests that it gets for one case."""

    server: Server
    bodies: Sequence[Body]
    tokens: Sequence[str]
    database_pid: int

    def measure(self, seconds: float, signed_in: bool, read: bool = False) -> Figures:
        before = self._cpu_seconds()
        token = ",".join(self.tokens) if signed_in else ""
        result = self.server.load(self.bodies, seconds, token=token, read=read)
        # Lets the requests that were in flight end, so that they do not slow the next load.
        time.sleep(result.median_ms / 1000)
        spent = [after - earlier for earlier, after in zip(before, self._cpu_seconds(), strict=True)]
        return Figures(result.per_second, result.p99_ms, *(1000 * each / result.requests for each in spent))

    def warm(self, requests: float, seconds: float, signed_in: bool) -> Figures:
        """Repeat a load until so many are answered: V8 compiles by count, however busy the machine is."""
        while True:
            figures = self.measure(seconds, signed_in, read=True)
            requests -= figures.per_second * seconds
            if requests <= 0:
                return figures

    def _cpu_seconds(self) -> tuple[float, float]:
        return self.server.cpu_seconds(), harness.cpu_seconds(self.database_pid)


class Comparison(NamedTuple):
    ours: Figures
    peers: dict[str, Figures]

    @property
    def fastest_peer(self) -> str:
        return max(self.peers, key=lambda name: self.peers[name].per_second)

    @property
    def peer_per_second(self) -> float:
        return self.peers[self.fastest_peer].per_second

    @property
    def peer_p99_ms(self) -> float:
        return min(each.p99_ms for each in self.peers.values())

    @property
    def cheapest_peer(self) -> Figures:
        return min(self.peers.values(), key=lambda each: each.cpu_ms)

    @property
    def ratio(self) -> float:
        return self.ours.per_second / self.peer_per_second

    @property
    def cpu_ratio(self) -> float:
        return self.cheapest_peer.cpu_ms / self.ours.cpu_ms


def our_bodies(case: Case, subjects: Sequence[Subject]) -> list[Body]:
    return [{"query": case.ours, "variables": {**case.variables, **each.variables}} for each in subjects]


def peer_bodies(form: PeerForm, subjects: Sequence[Subject]) -> list[Body]:
    return [{"query": form.query, "variables": {"key": each.peer_key}} for each in subjects]


def check_same_values(form: PeerForm, ours: Side, peers: dict[str, Side]) -> None:
    """Compare the answers to some of the requests, every other one signed in."""
    for turn, index in enumerate(random.choices(range(len(ours.bodies)), k=_CHECKED_ANSWERS)):
        mine, *others = (
            side.server.ask(side.bodies[index], side.tokens[0] if turn % 2 else "")
            for side in (ours, *peers.values())
        )
        for name, other in zip(peers, others, strict=True):
            if found := form.differences(mine, other):
                raise SystemExit(
                    f"We and PostGraphile {name} differ for {ours.bodies[index]['variables']}: {found[0]}\n"
                    "If our answers were meant to change, fill the peer's tables again with --refill."
                )


def warm_up(cases: Sequence[tuple[Side, dict[str, Side]]], requests: int) -> None:
    """Send each peer so many requests from all the cases. We have no JIT to warm, and get a tenth."""
    ours, *peers = zip(*((side, *others.values()) for side, others in cases), strict=True)
    for sides, count in ((ours, requests / 10), *((peer, requests) for peer in peers)):
        bodies = [body for side in sides for body in random.choices(side.bodies, k=100)]
        for signed_in in (False, True):
            replace(sides[0], bodies=bodies).warm(count / 2, 1, signed_in)


def compare(ours: Side, peers: dict[str, Side], seconds: float, signed_in: bool) -> Comparison:
    """A short trial warms each server up, fails on any error, and shows which peers are worth measuring."""
    trials = {name: peer.warm(_TRIAL_REQUESTS, seconds / 2, signed_in) for name, peer in peers.items()}
    trial = Comparison(ours.warm(0, seconds / 2, signed_in), trials)
    contenders = [
        name
        for name, each in trials.items()
        if each.per_second * _CLEARLY_WORSE > trial.peer_per_second or each.p99_ms <= trial.peer_p99_ms
    ]
    measured = {name: peers[name].measure(seconds, signed_in) for name in contenders}
    return Comparison(ours.measure(seconds, signed_in), measured)
