"""Fails the test in which a compiled plan broke and the stock executor answered in its place.

The client gets the right answer all the same, so no assertion on an answer can notice. An app in the test's
own process is watched directly, and a `kernelgraph` command through its log.
"""

import json
import traceback
from contextlib import contextmanager

import pytest

from kernelgraph.graph.execution.fallbacks import FallbackReason, Fallbacks, logger

_tracebacks = []
# The log of each running command, open at the first line that is still unread.
_logs = []
_WARNING = json.dumps({"level": "warning", "logger": logger.name})[1:-1].encode()


@contextmanager
def watching(log):
    with log.open("rb") as file:
        _logs.append(file)
        try:
            yield
        finally:
            _logs.remove(file)
            _read(file)


def _read(file):
    while (line := file.readline()).endswith(b"\n"):
        if _WARNING in line:
            _tracebacks.append(line.decode().replace("\\n", "\n"))
    file.seek(-len(line), 1)


def _taken():
    for file in _logs:
        _read(file)
    return [_tracebacks.pop(0) for _ in range(len(_tracebacks))]


def pytest_configure(config):
    config.addinivalue_line("markers", "breaks_a_plan: the test causes a plan mismatch on purpose")
    record = Fallbacks.record

    def watched(self, reason, error=None):
        if reason is FallbackReason.MISMATCH:
            _tracebacks.append("".join(traceback.format_exception(error)))
        record(self, reason, error)

    Fallbacks.record = watched


@contextmanager
def _failing_on_a_mismatch(item):
    try:
        yield
    finally:
        found = _taken()
    if found and not item.get_closest_marker("breaks_a_plan"):
        pytest.fail(f"A plan failed on a query that the stock executor answered:\n{found[0]}", pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    with _failing_on_a_mismatch(item):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item):
    with _failing_on_a_mismatch(item):
        return (yield)
