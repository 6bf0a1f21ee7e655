"""Reading runs: by id or reference, in filtered lists, and in rankings."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple, cast
from uuid import UUID

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.queries.catalog import browsing, groups
from kernelgraph_db.queries.catalog.columns import columns_of, select
from kernelgraph_db.queries.catalog.gpus import GpuFilter, gpu_condition

# A reference names a run when exactly one run matches it. No hex digit sorts after "g".
REFERENCES = """
    unnest($1::text[], $2::uuid[]) with ordinality as asked (prefix, uuid, place)
    cross join lateral (
        select min(id) as id from (
            (select id from runs where digest >= prefix and digest < prefix || 'g' order by digest limit 2)
            union all select run_id from run_uuids where uuid = asked.uuid
        ) matches having count(*) = 1
    ) named
"""


class ProjectedRunRow(browsing.CatalogRow):
    """It also has the columns that its statement was asked for."""

    id: int


class RunRow(ProjectedRunRow):
    digest: str
    publication: int
    group_id: int
    implementation_digest: str
    status: str
    observed_at: datetime
    published_at: datetime
    stored_at: datetime
    admission: str | None
    source: str | None
    value: float | None
    manifest: str
    level: str
    disputed: bool
    rank: int | None
    tied: bool
    retracted_at: datetime | None
    retraction_reason: str | None
    retraction_publication: int | None
    superseded_at: datetime | None
    supersession_reason: str | None
    supersession_publication: int | None
    replacement_id: int | None
    protocol_digest: str
    environment_digest: str
    workload_digest: str
    operation_digest: str | None
    title: str
    description: str | None
    external_id: str | None
    source_summary: str | None
    labels: str | None
    source_native: bool
    checked: bool
    policy_published: bool
    comparator: str | None
    maximum_absolute_error: float | None
    maximum_relative_error: float | None
    matched_ratio: float | None
    metric: str | None
    statistic: str | None
    unit: str | None
    sample_count: int | None
    display: str | None
    other_measurements: str | None


class JoinedRunRow(RunRow, groups.GroupRow):
    """Where one of these is not null, it is also a WorkloadRow, OperationRow or ImplementationRow."""

    workload_manifest: str | None
    operation_manifest: str | None
    implementation_manifest: str | None


class RankingRow(browsing.CatalogRow):
    run_id: int
    rank: int
    tied: bool


class Reference(NamedTuple):
    """The start of a run's digest, or else one of its UUIDs."""

    prefix: str | None = None
    uuid: UUID | None = None


WHOLE_RUN = columns_of(RunRow)
_RELATED = columns_of(
    groups.GroupRow,
    browsing.WorkloadRow,
    browsing.OperationRow,
    browsing.ImplementationRow,
    browsing.ProjectRow,
)


async def id_of(session: Session, reference: Reference) -> int | None:
    found: int | None = await session.fetchval(
        f"select named.id from {REFERENCES}", [reference.prefix], [reference.uuid]
    )
    return found


async def runs_by_id(session: Session, run_ids: Sequence[int]) -> list[RunRow]:
    return cast(list[RunRow], list((await columns_by_id(session, WHOLE_RUN, run_ids)).values()))


async def columns_by_id(
    session: Session, columns: frozenset[str], run_ids: Sequence[int]
) -> dict[int, ProjectedRunRow]:
    query = _statement(columns, "", "unnest($1::bigint[]) as named (id)")
    return {row["id"]: row for row in await session.fetch(query, run_ids)}


async def runs_by_reference(
    session: Session, references: Sequence[Reference]
) -> dict[Reference, JoinedRunRow]:
    """Runs with their group, workload, operation, implementation and project."""
    found = await columns_by_reference(session, WHOLE_RUN, references)
    return cast(dict[Reference, JoinedRunRow], found)


async def columns_by_reference(
    session: Session, columns: frozenset[str], references: Sequence[Reference]
) -> dict[Reference, ProjectedRunRow]:
    """A query for a whole run mostly reads what it refers to as well, so that gives a JoinedRunRow."""
    rows = await session.fetch(
        _statement(columns | _RELATED if "manifest" in columns else columns, "asked.place,", REFERENCES),
        [reference.prefix for reference in references],
        [reference.uuid for reference in references],
    )
    return {references[row["place"] - 1]: row for row in rows}


@lru_cache(maxsize=256)
def _statement(names: frozenset[str], more_columns: str, named: str) -> str:
    columns, joins = select(names, "d")
    return f"""
        select {more_columns} {columns}, {browsing.LATEST} from {named}
        cross join lateral (select * from run_displays where run_id = named.id limit 1) d {joins}
    """


def with_columns(listing: Listing[Any], names: frozenset[str]) -> Listing[RunRow]:
    """A listing of runs, whose last key is the run's id, with only these of its rows' columns."""
    columns, joins = _with_latest(names, listing.order[-1].expression)
    return listing._replace(columns=columns, joins=joins, row=cast(Any, ProjectedRunRow))


@lru_cache(maxsize=256)
def _with_latest(names: frozenset[str], run_id: str) -> tuple[str, str]:
    columns, joins = select(names, run_id.partition(".")[0])
    return f"{columns}, {browsing.LATEST}", joins


def _whole_runs(source: str, alias: str, run_id: str) -> Listing[RunRow]:
    """Newest observation first."""
    order = (Key(f"{alias}.observed_at", "timestamptz"), Key(f"{alias}.{run_id}", "bigint"))
    columns, joins = _with_latest(WHOLE_RUN, order[-1].expression)
    return Listing("runs", columns, source, order, descending=True, joins=joins, row=RunRow)


_ITS_PUBLICATION = "(select publication from runs where id = f.run_id)"
_BY_FACET = _whole_runs("run_facets f", "f", "run_id")
_BY_COLUMN = _whole_runs("runs r", "r", "id")
RUNS_OF_IMPLEMENTATION = _BY_COLUMN._replace(parent=Key("r.implementation_digest", "text"))
RUNS_OF_GROUP = _BY_COLUMN._replace(parent=Key("r.group_id", "bigint"))
UNRANKED_RUNS_OF_GROUP = _whole_runs(
    "standings u cross join lateral (select * from run_displays where run_id = u.run_id limit 1) d",
    "d",
    "run_id",
)._replace(where=("u.rank is null",), parent=Key("u.group_id", "bigint"))


def runs_of(owner: Literal["protocol", "environment", "operation", "project"]) -> Listing[RunRow]:
    return _BY_FACET._replace(parent=Key(f"f.{owner}_digest", "text"))


def filtered_runs(
    *,
    operation: str | None = None,
    project: str | None = None,
    source: str | None = None,
    gpu: GpuFilter | None = None,
    protocol: str | None = None,
    environment: str | None = None,
    status: str | None = None,
    level: str | None = None,
    observed_after: datetime | None = None,
    observed_before: datetime | None = None,
) -> Listing[RunRow]:
    return (
        _BY_FACET.filter(f"f.operation_digest = {browsing.OPERATION_NAMED}", operation)
        .filter(f"f.project_digest = {browsing.PROJECT_NAMED}", project)
        .filter("f.source = {}", source)
        .filter(gpu_condition("f.gpu", gpu), gpu)
        .filter("f.protocol_digest = {}", protocol)
        .filter("f.environment_digest = {}", environment)
        .filter("f.status = {}", status)
        .filter("f.level = {}", level)
        .filter("f.observed_at > {}", observed_after)
        .filter("f.observed_at < {}", observed_before)
    )


def runs_among(
    listing: Listing[RunRow],
    *,
    operations: tuple[str, ...] | None,
    projects: tuple[str, ...] | None,
    sources: tuple[str, ...] | None,
    gpus: tuple[str, ...] | None,
    protocols: tuple[str, ...] | None,
    environments: tuple[str, ...] | None,
    statuses: tuple[str, ...] | None,
) -> Listing[RunRow]:
    """Narrow `filtered_runs` to the runs that have any one value of each of these."""
    digests = "any(array(select digest from %s where slug = any({}::text[])))"
    return (
        listing.filter(f"f.operation_digest = {digests % 'operations'}", operations)
        .filter(f"f.project_digest = {digests % 'projects'}", projects)
        .filter("f.source = any({}::text[])", sources)
        .filter(gpu_condition("f.gpu", gpus), gpus)
        .filter("f.protocol_digest = any({}::text[])", protocols)
        .filter("f.environment_digest = any({}::text[])", environments)
        .filter("f.status = any({}::text[])", statuses)
    )


def runs_stored(listing: Listing[RunRow], after: datetime | None, before: datetime | None) -> Listing[RunRow]:
    """Narrow `filtered_runs` by when they were stored here."""
    stored_at = f"(select stored_at from publications where id = {_ITS_PUBLICATION})"
    return listing.filter(f"{stored_at} > {{}}", after).filter(f"{stored_at} < {{}}", before)


def runs_with_evidence(
    listing: Listing[RunRow], levels: tuple[str, ...] | None, disputed: bool | None, publication: int | None
) -> Listing[RunRow]:
    """Narrow `filtered_runs` by their evidence: now, or as it was, among the runs stored by a publication."""
    level, dispute = "f.level", "(select disputed from standings where run_id = f.run_id)"
    if publication is not None:
        listing = listing.filter(f"{_ITS_PUBLICATION} <= {{}}", publication)
        change = f"""
            from evidence_changes where run_id = f.run_id and publication <= ${len(listing.args)}
            order by id desc limit 1
        """
        level = f"coalesce((select level {change}), 'REPORTED')"
        dispute = f"coalesce((select disputed {change}), false)"
    return listing.filter(f"{level} = any({{}}::text[])", levels).filter(f"{dispute} = {{}}", disputed)


RANKING_ORDER = (
    Key("s.rank_value", "double precision"),
    Key("s.tie_order", "text"),
    Key("s.run_id", "bigint"),
)


def ranking(
    view: int, after: tuple[float, str, int] | None, before: tuple[float, str, int] | None = None
) -> Listing[RankingRow]:
    """One view of each group's ranking. `with_columns` adds the runs themselves.

    A new run can regroup the ties around a cursor, so the page is bounded by the place that the cursor's
    run has now. The place in the cursor serves once that run has left the ranking.
    """
    where = [f"s.views & {1 << view:d} <> 0"]
    args: tuple[float | str | int, ...] = ()
    for cursor, side in ((after, ">"), (before, "<")):
        if cursor is not None:
            value, order, run = (f"${len(args) + n}" for n in (1, 2, 3))
            its_standing = f"standings where run_id = {run}::bigint"
            where.append(f"""
                (s.rank_value, s.tie_order, s.run_id) {side} (
                    coalesce((select rank_value from {its_standing}), {value}::double precision),
                    coalesce((select tie_order from {its_standing}), {order}::text),
                    {run}::bigint
                )
            """)
            args += cursor
    return Listing(
        "ranking",
        f"s.run_id, s.rank, s.tied, {browsing.LATEST}",
        "standings s",
        RANKING_ORDER,
        where=tuple(where),
        args=args,
        parent=Key("s.group_id", "bigint"),
        row=RankingRow,
    )
