"""Retired synchronous resolvers. They cannot look up a GPU's other names, so `gpu` selects one product."""

from kernelgraph.graph.connections import Connection
from kernelgraph.graph.context import Info
from kernelgraph.graph.subjects.catalog.groups import ComparisonGroup
from kernelgraph.graph.subjects.catalog.loading import catalog_connection
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.records import RecordEvent
from kernelgraph.graph.subjects.catalog.run_lists import RunFilter, run_listing
from kernelgraph.graph.subjects.catalog.run_loading import run_of
from kernelgraph.graph.subjects.catalog.runs import Run
from kernelgraph_db.queries.catalog import groups


def all_runs(
    info: Info,
    filter: RunFilter | None = None,
    first: int | None = None,
    after: str | None = None,
    last: int | None = None,
    before: str | None = None,
) -> Connection[Run]:
    given = filter or RunFilter()
    return catalog_connection(info, run_listing(given, given.gpu), run_of, first, after, last, before)


def comparison_groups(
    info: Info,
    operation: str | None = None,
    gpu: str | None = None,
    source: str | None = None,
    first: int | None = None,
    after: str | None = None,
) -> Connection[ComparisonGroup]:
    listing = groups.groups(operation=operation, gpu=gpu, source=source)
    return catalog_connection(info, listing, ComparisonGroup.of, first, after)


def groups_of_operation(
    root: Operation, info: Info, gpu: str | None = None, first: int | None = None, after: str | None = None
) -> Connection[ComparisonGroup]:
    listing = groups.groups(gpu=gpu, of_operation=True)
    return catalog_connection(info, listing, ComparisonGroup.of, first, after, parent=root.digest)


def records(
    info: Info,
    first: int | None = None,
    after: str | None = None,
    last: int | None = None,
    before: str | None = None,
) -> Connection[RecordEvent]:
    return catalog_connection(info, groups.RECORDS, RecordEvent.of, first, after, last, before)
