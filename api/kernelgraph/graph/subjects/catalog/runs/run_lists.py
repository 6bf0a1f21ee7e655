"""Lists of runs, newest observation first."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from operator import attrgetter
from typing import Annotated

from kernelgraph.domain.catalog.gpus import gpus_named
from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, described, field_of, input_type
from kernelgraph.graph.pagination import Connection
from kernelgraph.graph.roots import Query
from kernelgraph.graph.stored.declarations import lists
from kernelgraph.graph.subjects.catalog.environments import Environment, gpu_filter, known_gpus
from kernelgraph.graph.subjects.catalog.implementations import Implementation
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.projects import Project
from kernelgraph.graph.subjects.catalog.protocols import Protocol
from kernelgraph.graph.subjects.catalog.rankings.groups import ComparisonGroup
from kernelgraph.graph.subjects.catalog.rankings.past_rankings import publication_at
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.standings import AsOf
from kernelgraph.workflows.errors import BadInput
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.catalog import leaderboards, runs
from kernelgraph_db.queries.catalog.gpus import GpuFilter

# The values become the key of a count that is kept, so they must be few and small.
_MOST_VALUES = 50
_LONGEST_VALUE = 500


@input_type
class RunFilter:
    """Conditions that a run must all meet. A list is met by any one of its values, at most 50."""

    operation: str | None = attribute("The slug of its workload's operation.", default=None)
    project: str | None = attribute("The slug of its implementation's project.", default=None)
    source: str | None = attribute("The slug of its source.", default=None)
    gpu: str | None = attribute("Its GPU product, as in `h100` or `NVIDIA H100 80GB HBM3`.", default=None)
    protocol: str | None = attribute("The digest of its protocol.", default=None)
    environment: str | None = attribute("The digest of its environment.", default=None)
    status: RunStatus | None = attribute("How it ended.", default=None)
    evidence_level: EvidenceLevel | None = attribute("Its level, exactly.", default=None)
    observed_after: datetime | None = attribute("It was observed later than this.", default=None)
    observed_before: datetime | None = attribute("It was observed earlier than this.", default=None)
    stored_after: datetime | None = attribute("It was stored here later than this.", default=None)
    stored_before: datetime | None = attribute("It was stored here earlier than this.", default=None)
    disputed: bool | None = attribute("Whether the newest controlled rerun contradicts it.", default=None)
    operations: list[str] | None = attribute("Several values of `operation`.", default=None)
    projects: list[str] | None = attribute("Several values of `project`.", default=None)
    sources: list[str] | None = attribute("Several values of `source`.", default=None)
    gpus: list[str] | None = attribute("Several GPUs, each by any of its names.", default=None)
    protocols: list[str] | None = attribute("Several values of `protocol`.", default=None)
    environments: list[str] | None = attribute("Several values of `environment`.", default=None)
    statuses: list[RunStatus] | None = attribute("Several values of `status`.", default=None)
    evidence_levels: list[EvidenceLevel] | None = attribute(
        "Several values of `evidenceLevel`.", default=None
    )


_lists_of = attrgetter("operations", "projects", "sources", "gpus", "protocols", "environments", "statuses")
_NO_LISTS = _lists_of(RunFilter())


@field_of(Query, name="runs")
@lists(Connection[Run])
async def list_runs(
    info: Info,
    filter: Annotated[RunFilter | None, described("Which runs to list; all if left out.")] = None,
    as_of: AsOf = None,
) -> Objects:
    """Runs, newest observation first. Only a comparison group's `ranking` is ordered by value."""
    context, given = info.context, filter or RunFilter()
    publication = None if as_of is None else await publication_at(context, as_of)
    levels = _values(None if given.evidence_levels is None else (each.name for each in given.evidence_levels))
    if publication is not None and given.evidence_level is not None:
        # `run_listing` would test today's level.
        name, given = given.evidence_level.name, replace(given, evidence_level=None)
        levels = (name,) if levels is None or name in levels else ()
    listing = run_listing(given, await gpu_filter(context, given.gpu))
    if _lists_of(given) != _NO_LISTS:
        listing = await _among(context, listing, given)
    listing = runs.runs_stored(listing, given.stored_after, given.stored_before)
    return runs.runs_with_evidence(listing, levels, given.disputed, publication)


async def _among(context: Context, listing: Objects, given: RunFilter) -> Objects:
    return runs.runs_among(
        listing,
        operations=_values(given.operations),
        projects=_values(given.projects),
        sources=_values(given.sources),
        gpus=await _products(context, _values(given.gpus)),
        protocols=_values(given.protocols),
        environments=_values(given.environments),
        statuses=_values(None if given.statuses is None else (each.value for each in given.statuses)),
    )


def _values(given: Iterable[str] | None) -> tuple[str, ...] | None:
    if given is None:
        return None
    values = tuple(sorted(set(given)))
    if len(values) > _MOST_VALUES or any(len(value) > _LONGEST_VALUE for value in values):
        raise BadInput(f"A filter can have at most {_MOST_VALUES} values of {_LONGEST_VALUE} characters.")
    return values


async def _products(context: Context, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
    if names is None:
        return None
    known = await known_gpus(context)
    return tuple(sorted({product for name in names for product in gpus_named(name, known)}))


def run_listing(given: RunFilter, gpu: GpuFilter | None) -> Objects:
    return runs.filtered_runs(
        operation=given.operation,
        project=given.project,
        source=given.source,
        gpu=gpu,
        protocol=given.protocol,
        environment=given.environment,
        status=None if given.status is None else given.status.value,
        level=None if given.evidence_level is None else given.evidence_level.name,
        observed_after=given.observed_after,
        observed_before=given.observed_before,
    )


@field_of(Protocol, name="runs")
@lists(Connection[Run])
def runs_of_protocol() -> Objects:
    """The runs measured this way, newest observation first."""
    return runs.runs_of("protocol")


@field_of(Environment, name="runs")
@lists(Connection[Run])
def runs_of_environment() -> Objects:
    """The runs measured here, newest observation first."""
    return runs.runs_of("environment")


@field_of(Operation, name="runs")
@lists(Connection[Run])
def runs_of_operation() -> Objects:
    """The runs of its workloads, newest observation first."""
    return runs.runs_of("operation")


@field_of(Project, name="runs")
@lists(Connection[Run])
def runs_of_project() -> Objects:
    """The runs of its implementations, newest observation first."""
    return runs.runs_of("project")


@field_of(Implementation, name="runs")
@lists(Connection[Run])
def runs_of_implementation() -> Objects:
    """Its runs, newest observation first."""
    return runs.OF_IMPLEMENTATION


@field_of(ComparisonGroup, name="runs")
@lists(Connection[Run])
def runs_of_group() -> Objects:
    """Its runs, ranked or not, newest observation first."""
    return runs.OF_GROUP


@field_of(ComparisonGroup)
@lists(Connection[Run])
def unranked_runs(
    with_twin: Annotated[
        bool, described("Add the failed runs of the same set-up, which have a group of their own.")
    ] = False,
) -> Objects:
    """Its runs that do not rank, newest observation first."""
    return leaderboards.UNRANKED_WITH_FAILED if with_twin else runs.UNRANKED_OF_GROUP
