"""What the first release stored of people, after the upgrade."""

import json

import pytest

from kernelgraph.workflows.ingest.exporting import export_file
from kernelgraph_migrations.runner import upgrade
from tests.formats.traces import samples
from tests.release.releases import RELEASES, released_database
from tests.support.evidence import Client
from tests.support.postgres import finish, sql
from tests.web.reading import read

[FIRST] = [folder for folder in RELEASES if folder.name == "306e0ac"]
SHOWN = {"digest": "sha256:" + "a" * 64, "title": "tiled", "primary": None, "would_rank": 1, "out_of": 1}
PENDING = """
insert into submissions (submitter_id, file_names, file_contents, size_bytes, preview)
values (2, '{document,definition.json,solution.json}', $1, 1000, $2)
"""


@pytest.fixture
def database_url(postgres):
    with released_database(postgres, FIRST) as url:
        sql(url, "update users set name = 'member@example.org' where login = 'member'")
        sql(url, "update users set name = '@example.org' where login = 'other'")
        files = (samples.trace(64, log="/home/pending/k.py"), samples.definition(), samples.solution())
        sql(url, PENDING, list(map(json.dumps, files)), json.dumps([SHOWN | {"warnings": []}]))
        finish(upgrade(url))
        yield url


async def test_names_are_cleaned_earlier_runs_keep_their_level_and_a_pending_one_leaks_nothing(
    api, services, database_url, tmp_path
):
    names = dict(sql(database_url, "select login, name from users"))
    assert (names["member"], names["other"], names["visitor"]) == ("member", None, "A Made-up Visitor")

    admin = Client(api, json.loads((FIRST / "answers.json").read_text(encoding="utf-8"))["token"])
    queue = await admin.read("{ review { submissions(state: PENDING) { nodes { id } } } }")
    done = await admin.do(
        "acceptSubmission", submission=queue["review"]["submissions"]["nodes"][-1]["id"], note=""
    )
    [accepted] = done["submission"]["runs"]
    assert [each["digest"] for each in done["preview"]] == [accepted["digest"]]
    stored = [content for (content,) in sql(database_url, "select content from artifacts")]
    assert b"~/k.py" in stored
    assert not any(b"pending" in content or b"def run" in content for content in filter(None, stored))

    listed = await admin.read("{ runs(first: 100) { nodes { digest admission evidenceLevel } } }")
    levels = {(run["admission"], run["evidenceLevel"]): run["digest"] for run in listed["runs"]["nodes"]}
    assert levels["SOURCE_NOT_STORED", "REPORTED"] == accepted["digest"]
    earlier = await read(api, f"/runs/{levels['SOURCE_NAMED', 'REPRODUCIBLE']}")
    assert "Its source is not public here. It was accepted before that was required." in earlier.text
    await export_file(services, path := tmp_path / "export.jsonl")
    assert '"admission":"SOURCE_NAMED"' in path.read_text(encoding="utf-8")
