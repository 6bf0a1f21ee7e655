"""A benchmark run, and finding one by any of its names."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, cast

import orjson
import strawberry
from strawberry import ID

from kernelgraph.domain import measurements
from kernelgraph.domain.evidence import EvidenceLevel
from kernelgraph.domain.statuses import RunStatus
from kernelgraph.graph.connections import Connection
from kernelgraph.graph.context import Context, Info, Loader
from kernelgraph.graph.declare import attribute, described, enum_type, field, field_of, object_type
from kernelgraph.graph.execution.projections import decided_by, projected, reads
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.environments import ENVIRONMENTS, Environment
from kernelgraph.graph.subjects.catalog.groups import GROUPS, ComparisonGroup
from kernelgraph.graph.subjects.catalog.implementations import IMPLEMENTATIONS, Implementation
from kernelgraph.graph.subjects.catalog.loading import catalog_connection, catalog_loader
from kernelgraph.graph.subjects.catalog.measurements import Measurement
from kernelgraph.graph.subjects.catalog.operations import OPERATIONS, Operation, load_operation
from kernelgraph.graph.subjects.catalog.protocols import PROTOCOLS, Protocol
from kernelgraph.graph.subjects.catalog.run_columns import (
    LEVELS,
    MEASUREMENT,
    RUN,
    STATUSES,
    json_object,
    measurement_rows,
    passed_check,
)
from kernelgraph.graph.subjects.catalog.sources import SOURCES, Source
from kernelgraph.graph.subjects.catalog.workloads import WORKLOADS, Workload
from kernelgraph.workflows.catalog.run_references import parse_reference
from kernelgraph_db.paging import Listing
from kernelgraph_db.queries.catalog import runs
from kernelgraph_db.queries.catalog.browsing import ImplementationRow, OperationRow, WorkloadRow
from kernelgraph_db.queries.catalog.runs import WHOLE_RUN, JoinedRunRow, Reference, RunRow

enum_type(
    RunStatus,
    "How a run ended, by its own manifest. Only a run that passed can rank.",
    PASSED="The kernel ran and its output was accepted.",
    INCORRECT_SHAPE="An output had the wrong shape.",
    INCORRECT_DTYPE="An output had the wrong element type.",
    INCORRECT_NUMERICAL="An output was too far from the reference's.",
    COMPILE_ERROR="The kernel did not build.",
    RUNTIME_ERROR="The kernel failed while running.",
    TIMEOUT="The kernel ran out of time.",
    RESOURCE_EXCEEDED="The kernel ran out of memory or another resource.",
    INVALID_REFERENCE="The reference failed, so nothing could be checked.",
    POLICY_VIOLATION="The kernel broke a rule of the benchmark.",
    SUSPECTED_REWARD_HACK="The kernel seems to game the harness.",
    INCOMPLETE_EVIDENCE="Too little was recorded to judge the run.",
    REVOKED="The source withdrew the result.",
)
enum_type(
    EvidenceLevel,
    "How well a run is supported, weakest first. It follows from stored facts, and nobody can set it.",
    REPORTED="The run is published.",
    REPRODUCIBLE="Its workload, its kernel's source, and logs or raw samples are available.",
    VERIFIED="A signed, controlled rerun confirms it, and it is not disputed.",
    REPLICATED="Runners of two different operators confirm it, and it is not disputed.",
)


@object_type
class Correctness:
    """What is known of a run's check against the reference."""

    passed: bool = attribute("Whether the run's status is PASSED, and its output was checked.")
    checked: bool = attribute("False if its harness only times a kernel, and checks no output.", default=True)
    policy_published: bool = attribute("Whether the run says how it was checked, beyond its status.")
    comparator: str | None = attribute("How outputs were compared.")
    maximum_absolute_error: float | None = attribute("The largest absolute error seen.")
    maximum_relative_error: float | None = attribute("The largest relative error seen.")
    matched_ratio: float | None = attribute("The share of elements that were within tolerance.")


@object_type
class Run(Node):
    """One implementation, measured on one workload under one protocol in one environment."""

    # Under a plan it has only the columns that the query needs: see `reads` and run_columns.py.
    row: strawberry.Private[RunRow]
    parsed: strawberry.Private[Any] = None
    measured: strawberry.Private[Measurement | None] = None

    def key(self) -> str:
        return self.row["digest"]

    @property
    def row_id(self) -> int:
        return self.row["id"]

    @property
    def document(self) -> Any:
        if self.parsed is None:
            self.parsed = orjson.loads(self.row["manifest"])
        return self.parsed

    @property
    def spec(self) -> Any:
        return (self.parsed or self.document)["spec"]

    @field
    def digest(self) -> str:
        """The digest of the run's manifest: its lasting name."""
        return self.row["digest"]

    @field
    @reads("digest")
    def permalink(self, info: Info) -> str:
        """The absolute URL of the run's page. It outlasts a retraction."""
        return f"{info.context.settings.base_url}/runs/{self.row['digest']}"

    @field
    def title(self) -> str:
        """The manifest's title, or else its name."""
        return self.row["title"]

    @field
    def description(self) -> str | None:
        """What its publisher says of it."""
        return self.row["description"]

    @field
    def labels(self) -> JSON:
        """The manifest's labels, as an object."""
        return json_object(self.row["labels"])

    @field
    def status(self) -> RunStatus:
        """How the run ended."""
        return STATUSES[self.row["status"]]

    @field
    def observed_at(self) -> datetime:
        """When it was measured, by its own account."""
        return self.row["observed_at"]

    @field
    def published_at(self) -> datetime:
        """When it was first published, here or in a catalog that was imported."""
        return self.row["published_at"]

    @field
    @decided_by("source")
    async def source(self, info: Info) -> Source | None:
        """Where it comes from."""
        slug = self.row["source"]
        return None if slug is None else await info.context.load(SOURCES, slug)

    @field
    @decided_by("source")
    async def made_up(self, info: Info) -> bool:
        """True for demonstration data, which nobody measured."""
        source = await self.source(info)
        return source is not None and source.made_up

    @field
    def external_id(self) -> str | None:
        """The source's own id for it, as in `submission/4478`. Several runs may share one."""
        return self.row["external_id"]

    @field
    @reads(*MEASUREMENT)
    def primary(self) -> Measurement | None:
        """The measurement that it is ranked by; null if it measured nothing."""
        if self.measured is None and self.row["unit"] is not None:
            self.measured = _measurement(self.row)
        return self.measured

    @field
    @reads(*MEASUREMENT, "other_measurements")
    def measurements(self) -> list[Measurement]:
        """All that it measured, the primary measurement first."""
        row: Mapping[str, Any] = self.row
        stored = measurement_rows(*(row[column] for column in MEASUREMENT), row["other_measurements"])
        return list(map(_measurement, stored))

    @field
    def source_metrics(self) -> JSON:
        """The source's own figures, as an object, exactly as given."""
        return self.spec.get("sourceNative", {}).get("metrics", {})

    @field
    def source_summary(self) -> str | None:
        """The source's scores in a line, as in `SOL 0.5902 · 1.24× reference · 16/16 cases faster`."""
        return self.row["source_summary"]

    @field
    def correctness(self) -> Correctness:
        """Whether and how its output was checked."""
        row = self.row
        return Correctness(
            passed=passed_check(row["checked"], row["status"]),
            checked=row["checked"],
            policy_published=row["policy_published"],
            comparator=row["comparator"],
            maximum_absolute_error=row["maximum_absolute_error"],
            maximum_relative_error=row["maximum_relative_error"],
            matched_ratio=row["matched_ratio"],
        )

    @field
    def evidence_level(self) -> EvidenceLevel:
        """How well it is supported now. Attestations and reports have no part in this."""
        return LEVELS[self.row["level"]]

    @field
    @decided_by("protocol_digest")
    async def protocol(self, info: Info) -> Protocol:
        """How it was measured."""
        return await info.context.load_existing(PROTOCOLS, self.row["protocol_digest"])

    @field
    @decided_by("environment_digest")
    async def environment(self, info: Info) -> Environment:
        """What it was measured on."""
        return await info.context.load_existing(ENVIRONMENTS, self.row["environment_digest"])

    @field
    def workload_digest(self) -> str:
        """The workload's digest, known even while its manifest is not."""
        return self.row["workload_digest"]

    @field
    def implementation_digest(self) -> str:
        """The implementation's digest, known even while its manifest is not."""
        return self.row["implementation_digest"]

    @field
    @decided_by("workload_digest")
    async def workload(self, info: Info) -> Workload | None:
        """What the kernel was given; null until that manifest is imported."""
        return await info.context.load(WORKLOADS, self.row["workload_digest"])

    @field
    @decided_by("implementation_digest")
    async def implementation(self, info: Info) -> Implementation | None:
        """The kernel; null until its manifest is imported."""
        return await info.context.load(IMPLEMENTATIONS, self.row["implementation_digest"])

    @field
    @decided_by("operation_digest")
    async def operation(self, info: Info) -> Operation | None:
        """The operation that its workload names; null until both manifests are imported."""
        return await load_operation(info.context, self.row["operation_digest"])

    @field
    async def manifest(self, info: Info) -> JSON:
        """The run document, `{run, protocol, environment}`, which can be imported or submitted as it is."""
        protocol, environment = await self.protocol(info), await self.environment(info)
        return {"run": self.document, "protocol": protocol.manifest, "environment": environment.manifest}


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


def _measurement(row: Mapping[str, Any]) -> Measurement:
    figures = row["metric"], row["statistic"], row["unit"], row["value"], row["sample_count"]
    return Measurement.of(measurements.Measurement(*figures), row["display"])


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
