"""Requests a second from a warm response cache, while attestations arrive on other runs."""

import random
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from benchmarks import harness
from benchmarks.catalogs import attest
from benchmarks.harness import HERE, Body, Result, Server

ATTESTATIONS_PER_SECOND = 10
# Few enough that the largest answers fit in the cache together.
_MOST_BODIES = 500


class Warm(NamedTuple):
    ours: Result
    fixed_bytes: Result
    attestations_per_second: float


def measure(server: Server, bodies: Sequence[Body], runs: Sequence[str], token: str, seconds: float) -> Warm:
    """Load the server with those of the bodies whose answers show none of the runs, which get attested."""
    chosen = random.Random(0).sample(bodies, min(len(bodies), _MOST_BODIES))
    answered = [(body, server.client.post("/graphql", json=body).text) for body in chosen]
    answered = [(body, answer) for body, answer in answered if not any(run in answer for run in runs)]
    chosen = [body for body, _ in answered]
    file = server.work / "answer.json"
    file.write_text(sorted((answer for _, answer in answered), key=len)[len(answered) // 2])
    with harness.server([sys.executable, HERE / "fixed_bytes.py", file], server.work) as fixed:
        fixed_bytes = fixed.load(chosen, seconds)
    started = time.monotonic()
    with _attesting(server, runs, token) as posted:
        ours = server.load(chosen, seconds)
    return Warm(ours, fixed_bytes, len(posted) / (time.monotonic() - started))


@contextmanager
def _attesting(server: Server, runs: Sequence[str], token: str) -> Iterator[list[str]]:
    """Post on a fixed schedule, however slow the answers are. Gives the runs attested so far."""
    stop, posted = threading.Event(), []

    def post(run: str) -> None:
        attest(server, run, token)
        posted.append(run)

    def keep_posting() -> None:
        started, posts = time.monotonic(), []
        for number in count(1):
            posts.append(threads.submit(post, random.choice(runs)))
            if stop.wait(started + number / ATTESTATIONS_PER_SECOND - time.monotonic()):
                break
        for each in posts:
            each.result()

    with ThreadPoolExecutor(max_workers=8) as threads:
        posting = threads.submit(keep_posting)
        try:
            yield posted
        finally:
            stop.set()
        posting.result()
