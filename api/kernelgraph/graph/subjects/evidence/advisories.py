"""Advisories, as they show on protocols, groups and runs."""

from datetime import datetime
from typing import Self

import strawberry

from kernelgraph.graph.context import Context, Info, Loader
from kernelgraph.graph.declare import attribute, field, field_of, object_type
from kernelgraph.graph.execution.projections import projected, reads
from kernelgraph.graph.ids import row_number
from kernelgraph.graph.pagination import After, Before, Connection, First, Last
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.row_loaders import objects_by_id
from kernelgraph.graph.subjects.catalog.loading import catalog_connection, latest_publication
from kernelgraph.graph.subjects.catalog.operations import Operation, load_operation
from kernelgraph.graph.subjects.catalog.protocols import PROTOCOLS, Protocol
from kernelgraph.graph.subjects.catalog.rankings.groups import ComparisonGroup
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import run_connection
from kernelgraph.graph.subjects.catalog.stored_fields import RUN
from kernelgraph.workflows.evidence.advisories import can_withdraw, scope_of
from kernelgraph_db.queries.evidence import advisories as queries
from kernelgraph_db.queries.evidence.advisories import AdvisoryRow


@object_type
class Advisory(Node):
    """A curator's public notice on a protocol, as that its harness could be tricked. It changes no rank."""

    row: strawberry.Private[AdvisoryRow]
    title: str = attribute("What is wrong, in one line.")
    body: str = attribute("The explanation, as plain text.")
    observed_after: datetime | None = attribute("If set, it covers only runs observed after this.")
    observed_before: datetime | None = attribute("If set, it covers only runs observed before this.")
    issued_at: datetime = attribute("When it was issued.")
    withdrawn_at: datetime | None = attribute("When it was withdrawn. From then on it shows on no run.")
    withdrawal_reason: str | None = attribute("Why it was withdrawn.")

    @classmethod
    def of(cls, row: AdvisoryRow) -> Self:
        return cls(
            row=row,
            title=row["title"],
            body=row["body"],
            observed_after=row["observed_after"],
            observed_before=row["observed_before"],
            issued_at=row["issued_at"],
            withdrawn_at=row["withdrawn_at"],
            withdrawal_reason=row["withdrawal_reason"],
        )

    def key(self) -> int:
        return self.row["id"]

    @field
    def number(self) -> int:
        """Its number in this catalog, from 1."""
        return self.row["id"]

    @field
    def permalink(self, info: Info) -> str:
        """The absolute URL of its page. It outlasts a withdrawal."""
        return f"{info.context.settings.base_url}/advisories/{self.row['id']}"

    @field
    async def protocol(self, info: Info) -> Protocol:
        """The protocol that it is about."""
        return await info.context.load_existing(PROTOCOLS, self.row["protocol_digest"])

    @field
    async def operation(self, info: Info) -> Operation | None:
        """If set, it covers only runs of this operation."""
        return await load_operation(info.context, self.row["operation_digest"])

    @field
    @projected(RUN)
    def runs(
        self, info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[Run]:
        """The runs within its scope, whenever they were imported. The latest observed comes first."""
        return run_connection(info, queries.COVERED_RUNS, first, after, last, before, parent=self.row["id"])

    @field
    def viewer_can_withdraw(self, info: Info) -> bool:
        """Whether the caller may withdraw it now, or retract the runs under it."""
        return can_withdraw(info.context.actor, self.row)


async def _load_in_force(context: Context, digests: list[str]) -> dict[str, list[Advisory]]:
    found: dict[str, list[Advisory]] = {digest: [] for digest in digests}
    for row in await queries.in_force(context.db, digests):
        found[row["protocol_digest"]].append(Advisory.of(row))
    return found


async def _load_of_groups(context: Context, group_ids: list[int]) -> dict[int, set[int]]:
    found: dict[int, set[int]] = {group_id: set() for group_id in group_ids}
    for row in await queries.in_force_in_groups(context.db, group_ids):
        found[row["group_id"]].add(row["advisory_id"])
    return found


_BY_ID = objects_by_id(queries.by_ids, Advisory.of)
_IN_FORCE = Loader(_load_in_force, weigh=lambda found: 200 + sum(2000 + 4 * len(a.body) for a in found))
_OF_GROUPS = Loader(_load_of_groups)


async def load_advisory(context: Context, advisory_id: int | None) -> Advisory | None:
    return None if advisory_id is None else await context.load(_BY_ID, advisory_id)


async def _in_force(context: Context, protocol_digest: str) -> list[Advisory]:
    # Most protocols have no row to tell the publication, and an empty list is the answer most worth sharing.
    await latest_publication(context)
    return await context.load_existing(_IN_FORCE, protocol_digest)


async def load_covering(
    context: Context, protocol_digest: str, operation_digest: str | None, observed_at: datetime
) -> list[Advisory]:
    """Those in force on a run with these facts, published or not."""
    in_force = await _in_force(context, protocol_digest)
    return [each for each in in_force if scope_of(each.row).covers(operation_digest, observed_at)]


@node_loader("Advisory")
async def _advisory_node(context: Context, key: str) -> Advisory | None:
    return await load_advisory(context, row_number(key))


@field_of(Query)
def advisories(
    info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
) -> Connection[Advisory]:
    """Every advisory, newest first, the withdrawn ones too."""
    return catalog_connection(info, queries.NEWEST_FIRST, Advisory.of, first, after, last, before)


@field_of(Protocol, name="advisories")
async def advisories_of_protocol(root: Protocol, info: Info) -> list[Advisory]:
    """The advisories in force on any of its runs, newest first."""
    return await _in_force(info.context, root.digest)


@field_of(ComparisonGroup, name="advisories")
async def advisories_of_group(root: ComparisonGroup, info: Info) -> list[Advisory]:
    """The advisories in force on at least one of its runs, newest first."""
    in_force = await _in_force(info.context, root.protocol_digest)
    if not in_force:
        return []
    covering = await info.context.load_existing(_OF_GROUPS, root.row_id)
    return [each for each in in_force if each.key() in covering]


@field_of(Run, name="advisories")
@reads("protocol_digest", "operation_digest", "observed_at")
async def advisories_of_run(root: Run, info: Info) -> list[Advisory]:
    """The advisories in force on it, newest first."""
    row = root.row
    return await load_covering(
        info.context, row["protocol_digest"], row["operation_digest"], row["observed_at"]
    )
