"""Advisories, as they show on protocols, groups and runs."""

from datetime import datetime
from typing import Annotated

from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import Sql, field, field_of
from kernelgraph.graph.pagination import Connection
from kernelgraph.graph.roots import Node, Query
from kernelgraph.graph.stored.declarations import column, joined, lists, public_node, stored_type
from kernelgraph.graph.stored.objects import Stored
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.protocols import Protocol
from kernelgraph.graph.subjects.catalog.rankings.groups import ComparisonGroup
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.workflows.evidence.advisories import can_withdraw
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.evidence import advisories as queries


@stored_type(queries.ADVISORY)
class Advisory(Stored, Node):
    """A curator's public notice on a protocol, as that its harness could be tricked. It changes no rank."""

    number: int = column("{key}", "Its number in this catalog, from 1.")
    title: str = column("advisories.title", "What is wrong, in one line.")
    body: str = column("advisories.body", "The explanation, as plain text.")
    observed_after: datetime | None = column(
        "advisories.observed_after", "If set, it covers only runs observed after this."
    )
    observed_before: datetime | None = column(
        "advisories.observed_before", "If set, it covers only runs observed before this."
    )
    issued_at: datetime = column("advisories.issued_at", "When it was issued.")
    withdrawn_at: datetime | None = column(
        "advisories.withdrawn_at", "When it was withdrawn. From then on it shows on no run."
    )
    withdrawal_reason: str | None = column("advisories.withdrawal_reason", "Why it was withdrawn.")
    protocol: Protocol = joined("advisories.protocol_digest", "The protocol that it is about.")
    operation: Operation | None = joined(
        "advisories.operation_digest", "If set, it covers only runs of this operation."
    )

    @field
    def permalink(self, info: Info) -> str:
        """The absolute URL of its page. It outlasts a withdrawal."""
        return f"{info.context.settings.base_url}/advisories/{self.row_id}"

    @field
    @lists(Connection[Run])
    @staticmethod
    def runs() -> Objects:
        """The runs within its scope, whenever they were imported. The latest observed comes first."""
        return queries.COVERED_RUNS

    @field
    @staticmethod
    def viewer_can_withdraw(
        info: Info, withdrawn_at: Annotated[datetime | None, Sql("advisories.withdrawn_at")]
    ) -> bool:
        """Whether the caller may withdraw it now, or retract the runs under it."""
        return can_withdraw(info.context.actor, withdrawn_at)


public_node(Advisory)


@field_of(Query)
@lists(Connection[Advisory])
def advisories() -> Objects:
    """Every advisory, newest first, the withdrawn ones too."""
    return queries.NEWEST_FIRST


@field_of(Protocol, name="advisories")
@lists(list[Advisory])
def advisories_of_protocol() -> Objects:
    """The advisories in force on any of its runs, newest first."""
    return queries.ON_PROTOCOL


@field_of(ComparisonGroup, name="advisories")
@lists(list[Advisory])
def advisories_of_group() -> Objects:
    """The advisories in force on at least one of its runs, newest first."""
    return queries.ON_GROUP


@field_of(Run, name="advisories")
@lists(list[Advisory])
def advisories_of_run() -> Objects:
    """The advisories in force on it, newest first."""
    return queries.ON_RUN
