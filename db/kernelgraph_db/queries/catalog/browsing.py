"""Reading the manifests that runs refer to: by key, in lists, and by search."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Generic, NamedTuple, TypedDict, TypeVar

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.queries.catalog.columns import columns_of, select

R = TypeVar("R")

# The newest publication, as a column. Rows that carry it say which cached manifests still hold.
LATEST_PUBLICATION = "(select coalesce(max(id), 0) from publications)"
LATEST = f"{LATEST_PUBLICATION} as latest"

# The GPU product that `{}` names: exactly, or else in any case and without its maker, as in "b200".
GPU_NAMED = """coalesce(
    (select gpu from environments where gpu = {}::text limit 1),
    (
        select gpu from environments
        where right(lower(' ' || gpu), length({}::text) + 1) = lower(' ' || {}::text)
        order by length(gpu), gpu limit 1
    )
)"""
OPERATION_NAMED = "(select digest from operations where slug = {})"
PROJECT_NAMED = "(select digest from projects where slug = {})"


class CatalogRow(TypedDict):
    """A row that says which publication was the newest when it was read."""

    latest: int


class ManifestRow(CatalogRow):
    digest: str
    manifest: str


class WorkloadRow(CatalogRow):
    workload_digest: str
    operation_digest: str
    workload_manifest: str
    workload_label: str
    workload_case_count: int
    workload_comparator: str
    workload_correctness_description: str | None
    workload_parameters: str


class OperationRow(CatalogRow):
    operation_digest: str
    operation_slug: str
    operation_name: str
    operation_aliases: list[str]
    operation_tags: list[str]
    operation_manifest: str
    operation_display_name: str
    operation_family: str
    operation_description: str | None


class ProjectRow(CatalogRow):
    project_digest: str
    project_slug: str
    project_name: str
    project_manifest: str
    project_repository: str | None
    project_homepage: str | None


class ImplementationRow(CatalogRow):
    """Where `project_digest` is not null, it is a ProjectRow too."""

    implementation_digest: str
    implementation_manifest: str
    implementation_name: str
    implementation_title: str
    implementation_revision: str | None
    implementation_repository: str | None
    implementation_commit: str | None
    implementation_language: str
    implementation_license: str | None
    implemented_digest: str
    source_available: bool
    project_digest: str | None


class SourceRow(CatalogRow):
    slug: str
    name: str
    kind: str | None
    url: str | None
    license: str | None
    attribution: str | None
    terms: str | None


class ArtifactRow(CatalogRow):
    media_type: str | None
    size_bytes: int | None
    uri: str | None
    license: str | None
    stored: bool
    withheld_at: datetime | None


class Lookup(NamedTuple, Generic[R]):
    """A way to find rows by a unique text column."""

    columns: str
    table: str
    alias: str
    key: str = "digest"
    joins: str = ""
    row: Callable[..., R] | None = None


def catalog_lookup(table: str, alias: str, row: type[R], *also: type) -> Lookup[R]:
    """A lookup of all the columns of these row types."""
    columns, joins = select(columns_of(row, *also), alias)
    return Lookup(columns, table, alias, joins=joins, row=row)


@lru_cache(maxsize=256)
def with_columns(lookup: Lookup[R], names: frozenset[str]) -> Lookup[CatalogRow]:
    """The same lookup, for other columns."""
    columns, joins = select(names, lookup.alias)
    return Lookup(columns, lookup.table, lookup.alias, lookup.key, joins, CatalogRow)


def listing_of(lookup: Lookup[R], name: str, *order: Key) -> Listing[R]:
    """All the rows that a lookup can find."""
    source = f"{lookup.table} {lookup.alias}"
    return Listing(name, f"{lookup.columns}, {LATEST}", source, order, joins=lookup.joins, row=lookup.row)


PROTOCOL = Lookup("digest, manifest", "protocols", "m", row=ManifestRow)
ENVIRONMENT = Lookup("digest, manifest", "environments", "m", row=ManifestRow)
WORKLOAD = catalog_lookup("workloads", "w", WorkloadRow)
OPERATION = catalog_lookup("operations", "o", OperationRow)
OPERATION_BY_SLUG = OPERATION._replace(key="slug")
PROJECT = catalog_lookup("projects", "p", ProjectRow)
PROJECT_BY_SLUG = PROJECT._replace(key="slug")
IMPLEMENTATION = catalog_lookup("implementations", "i", ImplementationRow, ProjectRow)
SOURCE = Lookup("m.*", "sources", "m", "slug", row=SourceRow)
ARTIFACT = Lookup(
    "media_type, size_bytes, uri, license, withheld_at, "
    "content is not null and withheld_at is null as stored",
    "artifacts",
    "m",
    row=ArtifactRow,
)

PROTOCOLS = listing_of(PROTOCOL, "protocols", Key("digest", "text"))
ENVIRONMENTS = listing_of(ENVIRONMENT, "environments", Key("digest", "text"))
_OPERATIONS = listing_of(OPERATION, "operations", Key("o.slug", "text"))
_PROJECTS = listing_of(PROJECT, "projects", Key("p.slug", "text"))


async def look_up(session: Session, lookup: Lookup[R], keys: Sequence[str]) -> dict[str, R]:
    rows = await session.fetch(
        f"""
        select asked, {lookup.columns}, {LATEST}
        from unnest($1::text[]) as asked
        cross join lateral (select * from {lookup.table} where {lookup.key} = asked limit 1) {lookup.alias}
        {lookup.joins}
        """,
        keys,
    )
    return {row["asked"]: row for row in rows}


async def latest_publication(session: Session) -> int:
    return int(await session.fetchval(f"select {LATEST}"))


async def publication_times(session: Session, numbers: Sequence[int]) -> dict[int, datetime]:
    rows = await session.fetch("select id, stored_at from publications where id = any($1::bigint[])", numbers)
    return {row[0]: row[1] for row in rows}


async def all_sources(session: Session) -> list[SourceRow]:
    return await session.fetch(f"select *, {LATEST} from sources order by slug")


async def all_gpus(session: Session) -> list[str]:
    return [row[0] for row in await session.fetch("select distinct gpu from environments order by gpu")]


def operations(search: str | None) -> Listing[OperationRow]:
    return _searched(
        _OPERATIONS, "search_text(array[o.name, o.slug] || o.aliases || o.tags)", "o.name", search
    )


def projects(search: str | None) -> Listing[ProjectRow]:
    return _searched(_PROJECTS, "search_text(array[p.name, p.slug])", "p.name", search)


def _searched(listing: Listing[R], names: str, name: str, search: str | None) -> Listing[R]:
    """A whole name comes first, then names that hold the words, then near misses."""
    words = " ".join(re.sub("[_|-]", " ", search or "").split())
    if not words:
        return listing
    # The default threshold of 0.6 misses a swap of two letters. Setting it inside the operand makes it
    # hold for this statement alone, on any connection, and before the index is read.
    operand = "(select $1::text from set_config('pg_trgm.word_similarity_threshold', '0.42', true))"
    holds = f"{names} like lower($2)"
    score = f"""
        4 * (strpos({names}, lower('|' || $1 || '|')) > 0)::int + 2 * ({holds})::int
        + word_similarity($1, {names}) + similarity($1, {name}) / 2
    """
    return listing._replace(
        name=f"{listing.name} found",
        where=(f"{operand} <% {names} or {holds}",),
        args=(words, "%" + re.sub(r"[\\%]", r"\\\g<0>", words) + "%"),
        order=(Key(f"-({score})::double precision", "double precision"), *listing.order),
    )
