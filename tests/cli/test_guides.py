"""The commands of the guides for a terminal, a CI job and an agent, as they are written."""

import os
import subprocess
import sysconfig

import pytest
from ruamel.yaml import YAML

from kernelgraph.workflows.ingest.demo import load_demo
from tests.formats.traces.samples import leaderboard, trace, write_files
from tests.support.guides import blocks_in
from tests.support.tools import need

OWN = "{ viewer { submissions { nodes { state sourceLicense } } } }"
PENDING = [{"state": "PENDING", "sourceLicense": "Apache-2.0"}]
SERVER = {"strawberry", "graphql", "starlette", "uvicorn", "asyncpg", "sqlalchemy", "kernelgraph_db", "mcp"}
PLACES = (
    "scripting.md#from-a-terminal",
    "publishing.md#submit-runs",
    "reproduce.md#report-a-problem",
    "scripting.md#from-a-ci-job",
    "scripting.md#from-an-agent",
)


@pytest.fixture
async def token(make_token):
    return await make_token("member")


@pytest.fixture
def shell(api, token, tmp_path):
    write_files(tmp_path / "results", trace(8, 0.0021), trace(16, 0.0084))
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    base = os.environ | {"PATH": path, "KERNELGRAPH_URL": api.url, "KERNELGRAPH_TOKEN": token}
    return lambda script, **env: subprocess.run(
        ["bash", "-ec", script], env=base | env, cwd=tmp_path, input="", capture_output=True, encoding="utf-8"
    )


async def test_the_guides_commands_work_on_the_demo_and_load_no_server(api, services, shell, token):
    need("curl")
    await load_demo(services)
    script = "".join(block for place in PLACES for block in blocks_in(place, "sh"))
    done = shell(script + "kernelgraph show 0000 || echo status $?", PYTHONPROFILEIMPORTTIME="1")
    imports, said = [], []
    for line in done.stderr.splitlines():
        (imports if line.startswith("import time:") else said).append(line.rpartition("|")[2].strip())
    assert done.returncode == 0, said
    for expected in (
        "rmsnorm",
        "58.0 µs",
        '"rank": 1',
        "Dry run",
        "Reported.",
        "Passed:",
        "# kernelgraph",
        "status 1",
    ):
        assert expected in done.stdout
    assert said[-1].endswith("has no run 0000.")
    assert (await api.data(OWN, token=token))["viewer"]["submissions"]["nodes"] == PENDING
    assert "httpx2" in imports and not SERVER.intersection(imports)


def test_the_workflow_passes_actionlint():
    [workflow] = blocks_in("scripting.md", "yaml")
    done = subprocess.run([need("actionlint"), "-"], input=workflow, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


async def test_the_workflows_steps_work(api, publish, shell, token):
    await publish(leaderboard())
    [run] = (await api.data("{ runs { nodes { digest } } }"))["runs"]["nodes"]
    jobs = YAML(typ="safe").load(blocks_in("scripting.md", "yaml")[0])["jobs"].values()
    steps = [
        step["run"] for job in jobs for step in job["steps"] if step.get("run", "").startswith("kernelgraph")
    ]
    done = shell("\n".join(steps), RUN=run["digest"])
    assert done.returncode == 0, done.stderr
    assert "Passed:" in done.stdout and "Verdict: AGREES" in done.stdout
    assert (await api.data(OWN, token=token))["viewer"]["submissions"]["nodes"] == PENDING
