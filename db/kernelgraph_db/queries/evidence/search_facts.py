"""Stores what search and the sorted lists read."""

from collections.abc import AsyncIterator, Sequence

from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.evidence.stored_views import KEYS, Table, derived_rows, replace_rows

# PostgreSQL takes about as long over each of these as Python does over a batch of displays.
_SLICE_SIZES: dict[Table, int] = {
    "operation_facts": 25,
    "workload_facts": 100,
    "implementation_facts": 400,
}


def _lacking(table: Table, staged: str) -> str:
    return f"""
        select distinct digest from {staged} s
        where not exists (select from {table} where {KEYS[table]} = s.digest offset 0)
    """


def _sliced(table: Table, keys: str) -> str:
    return f"""
        insert into fact_slices (fact_table, keys)
        select '{table}', array_agg(key) from (
            select key, row_number() over () / {_SLICE_SIZES[table]} as slice from ({keys}) as asked (key)
        ) numbered
        group by slice
    """


async def add_staged(tx: Transaction) -> AsyncIterator[None]:
    """Add the facts of an import's manifests, with a pause after each short statement.

    Workloads that waited for their operation get its axes, and the same operation on another benchmark
    gets its models.
    """
    operations = """
        select distinct same.digest from staged_operations s,
            lateral (select slug from operations where digest = s.digest limit 1) o,
            lateral (select digest from operations where stem_of(slug) = stem_of(o.slug) offset 0) same
    """
    waiting = f"operation_digest in ({_lacking('operation_facts', 'staged_operations')})"
    workloads = f"""
        select workload_digest from workload_facts where {waiting}
        union {_lacking("workload_facts", "staged_workloads")}
    """
    await tx.execute(
        f"""
        create temporary table fact_slices (id serial, fact_table text, keys text[] collate "C");
        alter table fact_slices alter keys set storage external;
        {_sliced("operation_facts", operations)};
        {_sliced("workload_facts", workloads)};
        {_sliced("implementation_facts", _lacking("implementation_facts", "staged_implementations"))};

        insert into touched_groups select id from comparison_groups where {waiting};
        delete from workload_facts where {waiting};
        delete from operation_facts where operation_digest in ({operations})
        """
    )
    for slice_id, table in await tx.fetch("select id, fact_table from fact_slices order by id"):
        yield
        insert = (
            f"insert into {table} {derived_rows(table, 'select unnest(keys) from fact_slices where id = $1')}"
        )
        if table == "implementation_facts":
            insert = f"""
                with added as ({insert} returning traits)
                insert into search_terms select distinct 'traits', traits, 0 from added on conflict do nothing
            """
        await tx.execute(insert, slice_id)
    yield
    await tx.execute(
        f"""
        drop table fact_slices;

        insert into operation_orders
        {derived_rows("operation_orders", _lacking("operation_orders", "staged_operations"))};

        delete from search_terms where kind <> 'traits' and exists (select from staged_operations);
        insert into search_terms select * from derived_search_terms
        where kind <> 'traits' and exists (select from staged_operations)
        """
    )


async def take_licenses_of_files(tx: Transaction) -> None:
    """A source file's licence may arrive after a kernel that states none.

    It reads displays, so it comes before an import forgets those of its manifests.
    """
    files = await tx.fetchval(
        """
        select array(
            select a.digest from staged_artifacts a
            join implementation_displays d on d.tree_digest = a.digest or d.source_digest = a.digest
            join implementation_facts f on f.implementation_digest = d.digest
            where f.license is null and a.license is not null
        )
        """
    )
    if groups := await refresh_licenses(tx, files):
        await tx.execute("insert into touched_groups select unnest($1::bigint[])", groups)


async def refresh_licenses(tx: Transaction, files: Sequence[str]) -> list[int]:
    """Derives the licences of the kernels that have these source files. Gives those kernels' groups."""
    kernels = await tx.fetchval(
        """
        select array(
            select digest from implementation_displays where tree_digest = any($1) or source_digest = any($1)
        )
        """,
        files,
    )
    if not kernels:
        return []
    await replace_rows(tx, "implementation_facts", kernels, "text")
    await tx.execute(
        """
        delete from search_terms where kind = 'traits';
        insert into search_terms select distinct 'traits', traits, 0 from implementation_facts
        """
    )
    rows = await tx.fetch("select distinct group_id from runs where implementation_digest = any($1)", kernels)
    return [row[0] for row in rows]


async def refresh_groups(tx: Transaction, group_ids: Sequence[int]) -> None:
    groups = "select unnest($1::bigint[])"
    operations = f"""
        select distinct (select operation_digest from comparison_groups where id = asked.id)
        from ({groups}) as asked (id)
    """
    refreshed: dict[Table, str] = {
        "group_facts": groups,
        "group_orders": groups,
        "operation_orders": operations,
    }
    for table, keys in refreshed.items():
        await tx.execute(f"delete from {table} where {KEYS[table]} = any(array({keys}))", group_ids)
        await tx.execute(f"insert into {table} {derived_rows(table, keys)}", group_ids)


async def unshare_models(tx: Transaction, removed_slugs: Sequence[str]) -> None:
    """Takes back the models that removed operations shared with the same ones on other benchmarks."""
    same = await tx.fetchval(
        """
        select array(
            select distinct digest from unnest($1::text[]) gone
            join operations on stem_of(slug) = stem_of(gone)
        )
        """,
        removed_slugs,
    )
    await replace_rows(tx, "operation_facts", same, "text")


async def update_statistics(tx: Transaction) -> None:
    await tx.execute("select analyze_search_facts()")
