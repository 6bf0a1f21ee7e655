"""One run: its names, its fields and what surrounds it."""

import json
import re
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from kernelgraph.formats.entries import ArtifactEntry
from kernelgraph.formats.reading import Reading
from kernelgraph.workflows.ingest.demo import load_demo
from kernelgraph.workflows.ingest.importing import import_entries
from tests import builders as b
from tests.support.catalog import Graph, retract


@pytest.fixture
def graph(services):
    return Graph(services)


async def test_every_name_of_a_run_finds_it(graph, publish, superuser):
    document, uuid = b.run_document(), uuid4()
    await publish(document, b.run_document(name="other"))
    digest = b.digest(document)
    await superuser.execute("insert into run_uuids select $1, id from runs where digest = $2", uuid, digest)
    run = await graph.run(document, "id permalink")
    assert run["permalink"] == f"http://127.0.0.1:8000/runs/{digest}"
    for name in (
        *run.values(),
        str(uuid),
        str(uuid).upper(),
        digest[7:],
        digest[:15],
        f" {digest[7:15].upper()} ",
    ):
        assert await graph.run(name, "digest") == {"digest": digest}, name
    group_id = (await graph.run(document, "standing { group { id } }"))["standing"]["group"]["id"]
    for name in ("", "sha256:", digest[7:10], digest + "0", str(uuid4()), "%", "界", group_id):
        assert await graph.run(name, "digest") is None, name


async def test_a_prefix_that_fits_two_runs_names_neither(graph, publish):
    seen, parts = {}, b.run_document()
    for latency in range(1, 5000):
        timing = {"primaryStatistic": "median", "latencyNs": {"median": latency}}
        document = parts | {"run": parts["run"] | {"spec": parts["run"]["spec"] | {"timing": timing}}}
        if (twin := seen.setdefault(b.digest(document)[:11], document)) is not document:
            break
    await publish(document)
    assert await graph.run(b.digest(twin)[:11], "digest") == {"digest": b.digest(document)}
    await publish(twin)
    assert await graph.run(b.digest(twin)[:11], "digest") is None


async def test_a_run_shows_what_it_published(graph, publish):
    document = b.run_document(
        5_100_000_000,
        title="慢 🐢",
        correctness={"comparator": "allclose", "maximumAbsoluteError": 0.5},
        sourceNative={"source": "board", "externalId": "7", "metrics": {"speedup_factor": 2}},
    )
    await publish(document)
    assert await graph.run(
        document,
        """title labels status observedAt externalId sourceMetrics sourceSummary evidenceLevel manifest madeUp
        source { slug } primary { value nanoseconds display } measurements { statistic } standing { profile }
        correctness { passed policyPublished comparator maximumAbsoluteError maximumRelativeError }""",
    ) == {
        "title": "慢 🐢",
        "labels": {},
        "status": "PASSED",
        "observedAt": "2026-03-01T12:00:00.000Z",
        "externalId": "submission/7",
        "sourceMetrics": {"speedup_factor": 2},
        "sourceSummary": "2.00× reference",
        "evidenceLevel": "REPORTED",
        "manifest": document,
        "madeUp": False,
        "source": {"slug": "board"},
        "primary": {"value": 5.1e9, "nanoseconds": 5.1e9, "display": "5.10 s"},
        "measurements": [{"statistic": "median"}],
        "standing": {"profile": "SOURCE_NATIVE"},
        "correctness": {
            "passed": True,
            "policyPublished": True,
            "comparator": "allclose",
            "maximumAbsoluteError": 0.5,
            "maximumRelativeError": None,
        },
    }


async def test_manifests_that_arrive_later_complete_a_run(graph, publish):
    catalog = b.ranked_bundle(100, open_source=True, logs=True)
    [document] = catalog["runs"]
    fields = """evidenceLevel workload { label caseCount cases { axes } operation { slug } }
        operation { displayName } implementation { name revision repository sourceAvailable
        project { name runs { totalCount } } }"""
    await publish(document)
    assert await graph.run(document, fields + " standing { rank group { key } }") == {
        "evidenceLevel": "REPORTED",
        "workload": None,
        "operation": None,
        "implementation": None,
        "standing": {"rank": 1, "group": {"key": None}},
    }
    await publish(catalog | {"runs": []})
    assert await graph.run(document, fields) == {
        "evidenceLevel": "REPRODUCIBLE",
        "workload": {
            "label": "rows=1024 · fp32",
            "caseCount": 1,
            "cases": [{"axes": {"rows": 1024}}],
            "operation": {"slug": "scale"},
        },
        "operation": {"displayName": "Scale"},
        "implementation": {
            "name": "run-0",
            "revision": "run-0",
            "repository": "https://example.org/kernels",
            "sourceAvailable": True,
            "project": {"name": "project-0", "runs": {"totalCount": 1}},
        },
    }


async def test_the_workload_decides_the_operation(graph, publish):
    other = b.operation("other")
    kernel = b.implementation(of=other)
    document = b.run_document(implementation=kernel)
    await publish(other, b.operation(), b.workload(), kernel, document)
    assert await graph.run(document, "operation { slug }") == {"operation": {"slug": "scale"}}
    assert await graph('{ runs(filter: {operation: "other"}) { totalCount } }') == {"totalCount": 0}


async def test_node_finds_every_kind_again(graph, publish):
    catalog = b.ranked_bundle(100)
    await publish(catalog)
    run = await graph.run(
        catalog["runs"][0],
        """id protocol { id } environment { id } workload { id } operation { id }
        implementation { id project { id } } standing { group { id } }""",
    )
    ids = {name.title(): run[name]["id"] for name in run.keys() - {"id", "standing"}} | {
        "Run": run["id"],
        "Project": run["implementation"]["project"]["id"],
        "ComparisonGroup": run["standing"]["group"]["id"],
    }
    assert len(ids) == 8
    for name, id in ids.items():
        found = await graph("query($id: ID!) { node(id: $id) { __typename id } }", id=id)
        assert found == {"__typename": name, "id": id}


async def test_artifacts_say_where_they_are(graph, publish, services):
    log, source = ArtifactEntry.holding(b"passed", "logs"), "sha256:" + "2" * 64
    kernel = b.implementation(source={"contentDigest": source})
    document = b.run_document(implementation=kernel, logs=log.digest)
    await publish(kernel, document)
    fields = "artifacts { role digest uri stored sizeBytes }"
    assert (await graph.run(document, fields))["artifacts"] == [
        {
            "role": "logs",
            "digest": log.digest,
            "uri": "https://example.org/run.log",
            "stored": False,
            "sizeBytes": None,
        },
        {"role": "source", "digest": source, "uri": None, "stored": False, "sizeBytes": None},
    ]
    await import_entries(services, [log], Reading(services.settings))
    stored = (await graph.run(document, fields))["artifacts"][0]
    assert (stored["stored"], stored["sizeBytes"]) == (True, 6)


async def test_a_cited_rank_can_be_checked_after_it_has_changed(graph, publish, services):
    catalog = b.ranked_bundle(100, 200)
    await publish(catalog)
    document, before = catalog["runs"][1], datetime.now(UTC).date()
    cited = await graph.run(
        document, "permalink citation bib: citation(format: BIBTEX) csl: citation(format: CSL_JSON)"
    )
    permalink = cited.pop("permalink")
    assert all(permalink in text and "rank 2 of 2 as of" in text for text in cited.values())
    assert any(f"accessed {day}" in cited["citation"] for day in (before, datetime.now(UTC).date()))
    assert cited["bib"].startswith("@misc{")
    assert json.loads(cited["csl"])["author"] == [{"literal": "project-1"}]

    await publish(b.run_document(50))
    await retract(services, document)
    instant = re.search(r"as of (\S+)", cited["citation"])[1]
    later = await graph.run(document, f'citation standing(asOf: "{instant}") {{ rank outOf }}')
    assert later["standing"] == {"rank": 2, "outOf": 2}
    assert re.search("unranked as of .*; retracted", later["citation"])


async def test_made_up_runs_say_so_even_when_cited(graph, services):
    await load_demo(services)
    runs = await graph.walk("runs(PAGE)", "madeUp citation source { slug madeUp }")
    assert {
        (run["source"]["slug"], run["source"]["madeUp"], run["madeUp"], "made-up data" in run["citation"])
        for run in runs
    } == {("made-up", True, True, True), ("sol-execbench", False, False, False)}
