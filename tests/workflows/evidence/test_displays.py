"""Stored displays follow the manifests, in whatever order those arrive."""

import asyncio

import pytest

from kernelgraph.workflows.evidence.displays import check_displays
from kernelgraph.workflows.startup import connect
from kernelgraph_db.database import Role
from kernelgraph_db.queries.evidence import publications
from tests.builders import bundle, implementation, operation, project, ranked_bundle, run_document
from tests.support.waiting import eventually

TABLES = "select string_agg(tablename, ', ') from pg_tables where tablename like '%\\_displays'"
WAITING = """
    select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'
"""


async def faults(session):
    return [fault async for fault in check_displays(session)]


async def test_a_later_operation_and_project_reach_an_implementations_display(publish, superuser):
    scale = operation("scale-rows")
    kernel = implementation(of=scale, title="Scale rows · tiled")
    shown = "select name, project_digest is not null from implementation_displays"

    await publish(bundle(implementations=[kernel], runs=[run_document(implementation=kernel)]))
    assert tuple(await superuser.fetchrow(shown)) == ("Scale rows · tiled", False)
    assert await faults(superuser) == []

    await publish(bundle(operations=[scale]))
    assert tuple(await superuser.fetchrow(shown)) == ("tiled", False)

    await publish(bundle(projects=[project("team")], implementations=[("team", kernel)]))
    assert tuple(await superuser.fetchrow(shown)) == ("tiled", True)
    assert await faults(superuser) == []


@pytest.fixture
async def tables(publish, superuser):
    """The tables of displays, each with rows."""
    await publish(ranked_bundle(1000, 2000))
    return (await superuser.fetchval(TABLES)).split(", ")


async def test_opening_the_database_fills_whichever_table_was_emptied(tables, superuser, settings):
    for table in tables:
        await superuser.execute(f"truncate {table}")
        assert await faults(superuser), table
        async with connect(settings):
            assert await faults(superuser) == []


async def test_workers_that_start_together_fill_once_and_none_starts_before(tables, superuser, services):
    async def start():
        async with connect(services.settings) as worker:
            return await faults(worker.db.reader)

    async def all_wait():
        return await superuser.fetchval(WAITING) == 3

    await superuser.execute(f"truncate {', '.join(tables)}")
    async with services.db.transaction(Role.EVIDENCE) as tx:
        await publications.lock(tx)
        starts = asyncio.gather(start(), start(), start())
        await eventually(all_wait, "every worker waits to fill the displays")
    assert await starts == [[], [], []]


async def test_a_filled_database_opens_while_an_import_holds_the_lock(tables, services):
    async with services.db.transaction(Role.EVIDENCE) as tx:
        await publications.lock(tx)
        async with asyncio.timeout(60), connect(services.settings) as worker:
            assert await faults(worker.db.reader) == []


async def test_verify_names_a_single_lost_display_and_migrate_mends_it(tables, superuser, cli):
    await superuser.execute("delete from run_displays where run_id = 1")
    assert "its row of run_displays is missing" in cli("verify").stdout
    assert cli("migrate").returncode == 0
    assert await faults(superuser) == []
