"""pg_trgm in a schema that is off the search path, and that only the database's owner may use."""

import pytest

from kernelgraph_db.database import Database, Role
from kernelgraph_db.local.cluster import OWNER
from kernelgraph_db.schema import SchemaError, migrate, require_current
from tests.support.postgres import sql

SCHEMA = '"Shared extensions"'
INDEXED = "explain select from projects where 'kernel' <% search_text(array[name, slug])"
EVERY_NAME = """
select 'word' % 'words', 'word' <% 'a word', 'a word' %> 'word', 'word' <<% 'a word', 'a word' %>> 'word',
    'a' <-> 'b', 'a' <<-> 'b', 'a' <->> 'b', 'a' <<<-> 'b', 'a' <->>> 'b',
    similarity('a', 'a'), word_similarity('a', 'a b'), strict_word_similarity('a', 'a b')
"""


async def test_a_fresh_migration_gives_every_role_pg_trgm_and_its_indexes(postgres):
    with postgres.database(migrated=False) as url:
        admin = postgres.superuser_url(url)
        sql(admin, f"create schema {SCHEMA}")
        sql(admin, f"create extension pg_trgm schema {SCHEMA}")
        with pytest.raises(SchemaError, match=f"run: grant usage on schema {SCHEMA} to {OWNER}"):
            await migrate(url)
        sql(admin, f"grant usage on schema {SCHEMA} to {OWNER}")
        await migrate(url)
        db = await Database.open(url)
        try:
            for role in Role:
                async with db.transaction(role) as tx:
                    assert list(await tx.fetchrow(EVERY_NAME)) == [1] * 13
            async with db.transaction(Role.READER) as tx:
                await tx.execute("set local enable_seqscan = off")
                assert "projects_search" in str([row[0] for row in await tx.fetch(INDEXED)])
        finally:
            await db.close()


async def test_search_works_again_after_the_extension_has_moved(postgres, database_url, start_api):
    admin = postgres.superuser_url(database_url)
    project = """'sha256:' || repeat('0', 64), 'flash', 'FlashAttention', '{"spec":{}}'"""
    sql(admin, f"insert into projects values ({project})")
    sql(admin, f"create schema {SCHEMA}")
    sql(admin, f"grant usage on schema {SCHEMA} to {OWNER}")
    sql(admin, f"alter extension pg_trgm set schema {SCHEMA}")
    with pytest.raises(SchemaError, match=r"pg_trgm.*Run `kernelgraph migrate`"):
        await require_current(database_url)
    await migrate(database_url)
    await require_current(database_url)
    found = await start_api().data('{ projects(search: "flashatetntion") { nodes { slug } } }')
    assert found["projects"]["nodes"] == [{"slug": "flash"}]
