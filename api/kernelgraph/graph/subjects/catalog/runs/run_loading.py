"""Loading runs: by id, by any of their names, and in pages."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, cast

from strawberry import ID

from kernelgraph.graph.context import Context, Info, Loader
from kernelgraph.graph.declare import described, field_of
from kernelgraph.graph.execution.projections import projected
from kernelgraph.graph.pagination import Connection
from kernelgraph.graph.roots import Query, node_loader
from kernelgraph.graph.subjects.catalog.implementations import IMPLEMENTATIONS, Implementation
from kernelgraph.graph.subjects.catalog.loading import catalog_connection, catalog_loader
from kernelgraph.graph.subjects.catalog.operations import OPERATIONS, Operation
from kernelgraph.graph.subjects.catalog.rankings.groups import GROUPS, ComparisonGroup
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.stored_fields import RUN
from kernelgraph.graph.subjects.catalog.workloads import WORKLOADS, Workload
from kernelgraph.workflows.catalog.run_references import parse_reference
from kernelgraph_db.paging import Listing
from kernelgraph_db.queries.catalog import runs
from kernelgraph_db.queries.catalog.browsing import ImplementationRow, OperationRow, WorkloadRow
from kernelgraph_db.queries.catalog.runs import WHOLE_RUN, JoinedRunRow, Reference, RunRow


def run_of(row: RunRow) -> Run:
    return Run(row=row)


def run_connection(
    info: Info,
    listing: Listing[RunRow],
    first: int | None,
    after: str | None,
    last: int | None,
    before: str | None,
    **options: Any,
) -> Connection[Run]:
    """For a resolver that is `projected(RUN)`. The options are those of `catalog_connection`."""
    listing = runs.with_columns(listing, RUN.columns(info))
    return catalog_connection(info, listing, run_of, first, after, last, before, **options)


@lru_cache(maxsize=256)
def _by_id(columns: frozenset[str]) -> Loader[int, Run]:
    return catalog_loader(runs.columns_by_id, run_of, columns)


@lru_cache(maxsize=256)
def _by_reference(columns: frozenset[str]) -> Loader[Reference, Run]:
    async def fetch(context: Context, references: list[Reference]) -> dict[Reference, Run]:
        found = {}
        for reference, row in (await context.look_up(runs.columns_by_reference, references, columns)).items():
            context.saw_publication(row["latest"])
            found[reference] = run = Run(row=row)
            if "manifest" in columns:
                context.prime(_by_id(WHOLE_RUN), row["id"], run)
                _prime_related(context, row)
        return found

    return Loader(fetch)


def _prime_related(context: Context, row: JoinedRunRow) -> None:
    context.prime(GROUPS, row["group_id"], ComparisonGroup.of(row))
    workload = Workload.of(cast(WorkloadRow, row)) if row["workload_manifest"] else None
    context.prime(WORKLOADS, row["workload_digest"], workload)
    kernel = Implementation.of(cast(ImplementationRow, row)) if row["implementation_manifest"] else None
    context.prime(IMPLEMENTATIONS, row["implementation_digest"], kernel)
    if row["operation_digest"] is not None:
        operation = Operation.of(cast(OperationRow, row)) if row["operation_manifest"] else None
        context.prime(OPERATIONS, row["operation_digest"], operation)


async def load_run(context: Context, run_id: int, columns: frozenset[str] = WHOLE_RUN) -> Run:
    """The run that another row refers to."""
    return await context.load_existing(_by_id(columns), run_id)


async def load_optional_run(
    context: Context, run_id: int | None, columns: frozenset[str] = WHOLE_RUN
) -> Run | None:
    return None if run_id is None else await context.load_existing(_by_id(columns), run_id)


async def load_runs(
    context: Context, run_ids: Iterable[int], columns: frozenset[str] = WHOLE_RUN
) -> list[Run]:
    return [run for run in await context.load_many(_by_id(columns), run_ids) if run is not None]


async def find_runs(context: Context, references: Iterable[str]) -> list[Run | None]:
    # A reference with neither part matches no run.
    return await context.load_many(
        _by_reference(WHOLE_RUN), [parse_reference(each) or Reference() for each in references]
    )


@node_loader("Run")
async def find_run(context: Context, reference: str, columns: frozenset[str] = WHOLE_RUN) -> Run | None:
    parsed = parse_reference(reference)
    return None if parsed is None else await context.load(_by_reference(columns), parsed)


@field_of(Query)
@projected(RUN)
async def run(
    info: Info,
    id: Annotated[
        ID, described("The run's id, UUID, permalink or digest, or the digest's first 4 or more digits.")
    ],
) -> Run | None:
    """One run. Null when there is none of that name, or when a digest's start fits several."""
    return await find_run(info.context, id, RUN.columns(info))
