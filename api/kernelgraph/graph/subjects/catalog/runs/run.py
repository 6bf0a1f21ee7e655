"""A benchmark run."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import orjson
import strawberry

from kernelgraph.domain.catalog import measurements
from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import attribute, enum_type, field, object_type
from kernelgraph.graph.execution.projections import decided_by, reads
from kernelgraph.graph.roots import Node
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.environments import ENVIRONMENTS, Environment
from kernelgraph.graph.subjects.catalog.implementations import IMPLEMENTATIONS, Implementation
from kernelgraph.graph.subjects.catalog.operations import Operation, load_operation
from kernelgraph.graph.subjects.catalog.protocols import PROTOCOLS, Protocol
from kernelgraph.graph.subjects.catalog.runs.measurements import Measurement
from kernelgraph.graph.subjects.catalog.sources import SOURCES, Source
from kernelgraph.graph.subjects.catalog.stored_fields import (
    LEVELS,
    MEASUREMENT,
    STATUSES,
    json_object,
    measurement_rows,
    passed_check,
)
from kernelgraph.graph.subjects.catalog.workloads import WORKLOADS, Workload
from kernelgraph_db.queries.catalog.runs import RunRow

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

    # Under a plan it has only the columns that the query needs: see `reads` and stored_fields.py.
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


def _measurement(row: Mapping[str, Any]) -> Measurement:
    figures = row["metric"], row["statistic"], row["unit"], row["value"], row["sample_count"]
    return Measurement.of(measurements.Measurement(*figures), row["display"])
