"""The lists that decide what a write can change are held to the database's own grants and definitions."""

import asyncio
import re

import pytest

from kernelgraph.graph.engine import Engine
from kernelgraph.graph.pooling import LookupPool
from kernelgraph.workflows.accounts.tokens import actor_by_token
from kernelgraph_db.change_tags import (
    ATTESTATION_RELATIONS,
    COMMUNITY_RELATIONS,
    collecting,
    of_each_run,
    only_runs,
)
from kernelgraph_db.database import Role
from tests.builders import digest, ranked_bundle

ATTEST = """mutation ($run: ID!) { postAttestation(input: {
    run: $run, type: REPRODUCED, body: "Same.", observed: "1 us", idempotencyKey: "made-up-key-0123456789"
}) { attestation { id } } }"""
TABLES = "select oid, relname from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace"
OWN_COUNT = of_each_run("select count(*) from attestations where run_id = asked.id")
WRITABLE = f"""
    select distinct relname from ({TABLES}) tables, database_roles
    where role in ('community', 'accounts') and (
        has_any_column_privilege(name, oid, 'insert, update')
        or has_table_privilege(name, oid, 'delete, truncate')
    )
"""
# How a write to one table can reach another without a grant.
INDIRECT = """
    select tgrelid::regclass::text, prosrc from pg_trigger join pg_proc on pg_proc.oid = tgfoid
    where prosecdef
    union all
    select confrelid::regclass::text, conrelid::regclass::text from pg_constraint
    where contype = 'f' and (confdeltype not in ('a', 'r') or confupdtype not in ('a', 'r'))
"""
READERS = """
    select viewname, definition from pg_views where schemaname = 'public'
    union all
    select proname, pg_get_functiondef(oid) from pg_proc
    where pronamespace = 'public'::regnamespace and prokind = 'f' and prorettype <> 'trigger'::regtype
        and prorettype <> 'void'::regtype
"""


async def readers_of(superuser, relations):
    rows = await superuser.fetch(READERS)
    return {name for name, text in rows if not relations.isdisjoint(re.findall(r"\w+", text))}


async def test_the_community_relations_are_all_that_its_roles_can_change(superuser):
    changed = {row[0] for row in await superuser.fetch(WRITABLE)}
    tables = {row["relname"] for row in await superuser.fetch(TABLES)}
    for table, source in await superuser.fetch(INDIRECT):
        if table in COMMUNITY_RELATIONS:
            changed |= tables.intersection(re.findall(r"\w+", source))
    assert changed | await readers_of(superuser, COMMUNITY_RELATIONS) == COMMUNITY_RELATIONS


async def test_the_attestation_relations_are_all_that_posting_changes(
    services, publish, make_token, superuser
):
    runs = ranked_bundle(100)
    await publish(runs)
    actor = await actor_by_token(services, await make_token("member"))
    tables = [row["relname"] for row in await superuser.fetch(TABLES)]
    contents = " union all ".join(f"select '{name}', t::text from {name} t" for name in tables)
    before = set(map(tuple, await superuser.fetch(contents)))
    given = {"run": digest(runs["runs"][0])}
    assert "errors" not in await Engine(services).execute(ATTEST, given, actor=actor)
    changed = {name for name, _ in before ^ set(map(tuple, await superuser.fetch(contents)))}
    assert changed | await readers_of(superuser, ATTESTATION_RELATIONS) == ATTESTATION_RELATIONS


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("select from runs where id = any($1)", set()),
        ("select from runs, USERS where runs.id = any($1)", {"community"}),
        ("select from attestation_stances where run_id = any($1)", {"community", "attestations"}),
        (f"{only_runs('$1')} select from attestations where run_id = any($1)", {"community", "run:7"}),
        (
            f"select from attestations, ({only_runs('$1')} select from runs where id = any($1)) own",
            {"community", "attestations"},
        ),
        (f"select id, ({OWN_COUNT}) from unnest($1::bigint[]) as asked (id)", {"community", "run:7"}),
        (
            f"select id, ({OWN_COUNT}), (select max(id) from attestations) as newest "
            "from unnest($1::bigint[]) as asked (id)",
            {"community", "attestations", "run:7"},
        ),
    ],
)
async def test_each_request_that_shares_a_statement_gets_its_tags(services, statement, expected):
    pool = LookupPool(60)

    async def query(session, keys):
        return dict.fromkeys(keys, await session.fetch(statement, keys))

    async def request():
        with collecting() as tags:
            await pool.ask(services.db.anonymous_reader, query, (), 7)
        return tags

    assert await asyncio.gather(request(), request()) == [expected, expected]


async def test_a_read_in_a_transaction_or_a_batch_may_be_changed_by_any_write(services):
    with collecting() as tags:
        async with services.db.transaction(Role.READER):
            pass
    with collecting() as batched:
        await services.db.batcher.submit(lambda _, items: asyncio.sleep(0, items), 1)
    assert tags == batched == {"community", "attestations"}
