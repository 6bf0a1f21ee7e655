"""The suite's own guard: a test that meets a plan mismatch fails, wherever the service runs."""

import subprocess
import sys

from tests.support.tools import ROOT

BREAKING = """
from kernelgraph.graph.execution.plans import PlanRun

def broken(*_, **__):
    raise AttributeError("the plan broke")
"""
TESTS = """
import os
from pathlib import Path

import pytest

from kernelgraph.settings import Settings
from tests.support.api import running_api
from tests.support.commands import environment, serving
from tests.support.postgres import finish

URL, QUERY = os.environ["KERNELGRAPH_DATABASE_URL"], "{ gpus }"

def ask_in_a_thread():
    with running_api(Settings(database_url=URL, log_level="error")) as api:
        assert finish(api.data(QUERY)) == {"gpus": []}

def test_in_a_thread(monkeypatch):
    monkeypatch.setattr(PlanRun, "result", broken)
    ask_in_a_thread()

@pytest.fixture(scope="module")
def served(tmp_path_factory):
    env = {"PYTHONPATH": Path(__file__).with_name("breaking")}
    with serving(log=tmp_path_factory.mktemp("served") / "log", env=env) as running:
        yield running

def test_in_a_process(served):
    assert finish(served.api.data(QUERY)) == {"gpus": []}

def test_with_sound_plans():
    ask_in_a_thread()
"""


def test_a_mismatch_fails_the_test_that_meets_it_and_no_other(database_url, tmp_path, monkeypatch):
    (tmp_path / "breaking").mkdir()
    (tmp_path / "breaking" / "sitecustomize.py").write_text(f"{BREAKING}\nPlanRun.result = broken\n")
    (tmp_path / "test_guarded.py").write_text(BREAKING + TESTS)
    monkeypatch.setenv("KERNELGRAPH_DATABASE_URL", database_url)
    options = ["-p", "tests.support.plan_mismatches", "-rA", f"--basetemp={tmp_path / 'temp'}"]
    command = [sys.executable, "-m", "pytest", *options, tmp_path / "test_guarded.py"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600).stdout
    ends = [line.split() for line in output.splitlines() if line.startswith(("PASSED", "FAILED", "ERROR"))]
    assert {name.partition("::")[2]: outcome for outcome, name, *_ in ends} == {
        "test_in_a_thread": "FAILED",
        "test_in_a_process": "FAILED",
        "test_with_sound_plans": "PASSED",
    }, output
    assert output.count("the stock executor answered:\n") >= 2 and "the plan broke" in output
