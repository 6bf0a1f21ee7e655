"""Storing, checking and previewing standings."""

from datetime import UTC, datetime

import pytest

from kernelgraph.domain.manifests import validate_manifest
from kernelgraph.formats.entries import RunEntry
from kernelgraph.formats.reading import Reading
from kernelgraph.workflows.evidence import standings
from kernelgraph.workflows.evidence.derivation import preview_ranks
from kernelgraph.workflows.evidence.publications import publication
from kernelgraph.workflows.ingest.importing import import_entries
from tests import builders as b

TABLES = ("standings", "run_facets", "group_standings", "group_sources", "record_events", "evidence_changes")


async def faults(services):
    return [fault async for fault in standings.check_standings(services.db.reader)]


async def versions(superuser):
    """A row that is written again gets another xmin."""
    return {
        t: {tuple(row) for row in await superuser.fetch(f"select xmin::text, ctid::text from {t}")}
        for t in TABLES
    }


async def test_only_rows_that_changed_are_written(services, publish, superuser):
    await publish(
        b.ranked_bundle(100, 200, 300, open_source=True, logs=True, sourceNative={"source": "board"})
    )
    before = await versions(superuser)
    assert all(before.values())
    async with publication(services, actor=None) as p:
        assert (
            await standings.refresh_groups(p, [await superuser.fetchval("select id from comparison_groups")])
            == []
        )
    assert await versions(superuser) == before

    await publish(b.run_document(250, observed_at="2026-04-01T00:00:00Z"))
    written = {table: len(rows - before[table]) for table, rows in (await versions(superuser)).items()}
    assert written == dict.fromkeys(TABLES, 0) | {"standings": 2, "run_facets": 1, "group_standings": 1}


async def test_batches_of_any_size_give_the_same_standings(services, publish, monkeypatch, superuser):
    with monkeypatch.context() as patch:
        patch.setattr(standings, "_GROUPS_AT_ONCE", 3)
        patch.setattr(standings, "_RUNS_AT_ONCE", 3)
        await publish(
            *[b.ranked_bundle(*range(1, size + 1), workload=b.workload(size)) for size in range(1, 6)]
        )
    assert await superuser.fetchval("select count(rank) from standings") == 15
    assert await faults(services) == []


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("update standings set rank = 7 where rank = 2", "rank is 7 and should be 2"),
        (
            "update standings set level = 'VERIFIED' where rank = 2",
            "level is VERIFIED and should be REPORTED",
        ),
        ("delete from standings where rank = 2", "its row of standings is missing"),
        ("update group_standings set leader_value = 1", "leader_value is 1.0 and should be 100.0"),
        ("insert into record_events select id, now(), 'new_run' from comparison_groups", "should not exist"),
        (
            "insert into evidence_changes (run_id, publication, level, disputed, reason)"
            " select min(id), 1, 'VERIFIED', false, '' from runs",
            "evidence_changes does not end at",
        ),
    ],
)
async def test_the_check_names_what_differs(services, publish, superuser, damage, fault):
    await publish(b.ranked_bundle(100, 200))
    await superuser.execute(damage)
    [found] = await faults(services)
    assert fault in found


async def test_a_submitted_run_enters_when_accepted_and_needs_its_logs_stored(services, publish, superuser):
    catalog = b.ranked_bundle(200, open_source=True, logs=True)
    await publish(catalog)
    kernel, accepted = catalog["implementations"][0]["manifest"], datetime(2026, 6, 1, tzinfo=UTC)
    backdated = b.run_document(100, implementation=kernel, logs=True, observed_at="2020-01-01T00:00:00Z")
    entry = RunEntry(validate_manifest(backdated["run"]), accepted_at=accepted)
    await import_entries(services, [entry], Reading(services.settings))
    records = await superuser.fetch("select at from record_events order by at")
    assert [row["at"] for row in records] == [datetime.fromisoformat(b.OBSERVED_AT), accepted]
    levels = await superuser.fetch("select level from standings order by rank")
    assert [row["level"] for row in levels] == ["REPORTED", "REPRODUCIBLE"]


def place(preview):
    return preview.rank, preview.out_of, preview.landmarks


async def test_a_preview_ranks_newcomers_together_with_what_is_published(services, publish):
    catalog = b.ranked_bundle(100, 300)
    await publish(catalog)
    documents = [
        b.run_document(200),
        b.run_document(400),
        b.run_document(1, status="timeout"),
        b.run_document(500, workload=b.workload(7)),
    ]
    previews = await preview_ranks(services.db.reader, [validate_manifest(d["run"]) for d in documents])
    assert [place(previews[b.digest(document)]) for document in documents] == [
        (2, 4, [100, 100, 300]),
        (4, 4, [100, 100, 300]),
        (None, 4, [100, 100, 300]),
        (1, 1, []),
    ]
    known = validate_manifest(catalog["runs"][1]["run"])
    assert place((await preview_ranks(services.db.reader, [known]))[known.digest]) == (2, 2, [100, 100, 100])
