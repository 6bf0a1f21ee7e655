"""Attestations, and the lists and counts of them."""

from datetime import datetime
from typing import Annotated

import orjson
import strawberry

from kernelgraph.domain.catalog import measurements
from kernelgraph.domain.community.attestations import AttestationState, AttestationType
from kernelgraph.domain.reproduction import agreement
from kernelgraph.domain.reproduction.agreement import Verdict
from kernelgraph.graph.context import Context, Info, pooled_loader
from kernelgraph.graph.declare import attribute, described, enum_type, field, field_of, object_type
from kernelgraph.graph.execution.projections import projected, reads
from kernelgraph.graph.ids import row_number
from kernelgraph.graph.pagination import After, Before, Connection, First, Last, connection
from kernelgraph.graph.roots import Node, node_loader
from kernelgraph.graph.row_loaders import rows_by_id
from kernelgraph.graph.subjects.accounts.authors import Author, author_ids
from kernelgraph.graph.subjects.accounts.users import User, load_user
from kernelgraph.graph.subjects.accounts.viewer import Viewer
from kernelgraph.graph.subjects.catalog.runs.agreements import Agreement
from kernelgraph.graph.subjects.catalog.runs.measurements import Measurement
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import load_run
from kernelgraph.graph.subjects.catalog.stored_fields import RUN
from kernelgraph.graph.subjects.community.maintainers import load_maintainers, may_moderate
from kernelgraph.graph.subjects.community.run_argument import OnRun, run_row
from kernelgraph.graph.subjects.review import Review
from kernelgraph.workflows.actors import StaffRole, require
from kernelgraph.workflows.community import posts as rules
from kernelgraph_db.database import Session
from kernelgraph_db.queries.community import attestations
from kernelgraph_db.queries.community.attestations import AttestationRow

enum_type(
    AttestationType,
    "What the author says happened. The agreement says what the numbers show.",
    REPRODUCED="They got the published result.",
    COULD_NOT_REPRODUCE="They tried, and did not get it.",
    ENVIRONMENT_NOTE="A remark about drivers, clocks or the like, which takes no side.",
    REGRESSION_OBSERVED="The kernel has become slower, or wrong, on a newer stack.",
)
enum_type(
    AttestationState,
    "Whether an attestation is public. Otherwise only its author and moderators see it.",
    PUBLISHED="Anyone can read it.",
    WITHDRAWN="Its author took it back, for good.",
    HIDDEN="A moderator hid it, and can restore it.",
)


@object_type
class Attestation(Node):
    """What one person found when they tried a run. It never changes the run's evidence level or rank."""

    row: strawberry.Private[AttestationRow]

    def key(self) -> int:
        return self.row["id"]

    @field
    @projected(RUN)
    async def run(self, info: Info) -> Run:
        """The run that was tried."""
        return await load_run(info.context, self.row["run_id"], RUN.columns(info))

    @field
    async def author(self, info: Info) -> User | None:
        """Who posted it; null after they delete their account."""
        return await load_user(info.context, self.row["author_id"])

    @field
    async def by_maintainer(self, info: Info) -> bool:
        """Its author submitted the run or maintains its project. Such a post is left out of the summary."""
        return (await load_maintainers(info.context, self.row["run_id"])).has_account(self.row["author_id"])

    @field
    def type(self) -> AttestationType:
        """What the author says happened."""
        return AttestationType(self.row["type"])

    @field
    def state(self) -> AttestationState:
        """Whether it is public."""
        return AttestationState(self.row["state"])

    @field
    def body(self) -> str:
        """The author's words, as plain text. It can be empty when a trace was sent."""
        return self.row["body"]

    @field
    def observed(self) -> Measurement | None:
        """The value that the author typed, or that their trace gave."""
        stored = self.row["observed"]
        return Measurement.of(measurements.Measurement(**orjson.loads(stored))) if stored else None

    @field
    def evidence_url(self) -> str | None:
        """The author's https link, which nobody here has checked."""
        return self.row["evidence_url"]

    @field
    def environment_summary(self) -> str | None:
        """One line on the GPU and software that were used."""
        return self.row["environment_summary"]

    @field
    def agreement(self) -> Agreement | None:
        """How the measurement compares with the run, regardless of `type`; null without a measurement."""
        stored = self.row["agreement"]
        return Agreement(agreement=agreement.Agreement.from_json(orjson.loads(stored))) if stored else None

    @field
    def created_at(self) -> datetime:
        """When it was posted."""
        return self.row["created_at"]

    @field
    def moderation_reason(self, info: Info) -> str | None:
        """Why it was last hidden or restored. Null for anyone but its author and moderators."""
        return (
            self.row["moderation_reason"] if rules.can_see_privately(info.context.actor, self.row) else None
        )

    @field
    def viewer_can_withdraw(self, info: Info) -> bool:
        """Whether to offer `withdrawAttestation`."""
        return rules.can_withdraw(info.context.actor, self.row)

    @field
    async def viewer_can_hide(self, info: Info) -> bool:
        """Whether to offer `hideAttestation`."""
        return rules.can_hide(info.context.actor, self.row) and await may_moderate(info.context, self.row)

    @field
    async def viewer_can_restore(self, info: Info) -> bool:
        """Whether to offer `restoreAttestation`."""
        return rules.can_restore(info.context.actor, self.row) and await may_moderate(info.context, self.row)


@object_type
class AttestationSummary:
    """Each person counts once, by their newest published attestation that takes a side."""

    reproduced: int = attribute(
        "People who say that they reproduced the run, unless their verdict is WORSE or FAILED.", default=0
    )
    could_not_reproduce: int = attribute(
        "People who say that they could not, or whose REPRODUCED is WORSE or FAILED.", default=0
    )
    regression_observed: int = attribute("People who saw a regression.", default=0)
    median_ratio: float | None = attribute("The median of those attestations' ratios, if any.", default=None)


async def _fetch_summaries(session: Session, run_ids: list[int]) -> dict[int, AttestationSummary]:
    return {
        row["run_id"]: AttestationSummary(
            reproduced=row["reproduced"],
            could_not_reproduce=row["could_not_reproduce"],
            regression_observed=row["regression_observed"],
            median_ratio=row["median_ratio"],
        )
        for row in await attestations.summaries(session, run_ids)
    }


_NOBODY = AttestationSummary()
_rows = rows_by_id(attestations.by_ids)
_summaries = pooled_loader(_fetch_summaries)


def _attestation(row: AttestationRow) -> Attestation:
    return Attestation(row=row)


async def load_attestation_row(context: Context, attestation_id: int) -> AttestationRow | None:
    """Whoever the caller is."""
    return await context.load(_rows, attestation_id)


async def load_attestation(context: Context, attestation_id: int) -> Attestation | None:
    """None as well for one that the caller may not see."""
    row = await load_attestation_row(context, attestation_id)
    return _attestation(row) if row and rules.can_see(context.actor, row) else None


@node_loader("Attestation")
async def _node(context: Context, key: str) -> Attestation | None:
    number = row_number(key)
    return None if number is None else await load_attestation(context, number)


@field_of(Run, name="attestations")
@reads()
def run_attestations(
    root: Run, info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
) -> Connection[Attestation]:
    """Its published attestations, the newest first."""
    return connection(
        info, attestations.PUBLISHED_ON_RUN, _attestation, first, after, last, before, parent=root.row_id
    )


@field_of(Run)
@reads()
async def attestation_summary(root: Run, info: Info) -> AttestationSummary:
    """How many people say what. The run's maintainers, and accounts that are gone, are left out."""
    return await info.context.load(_summaries, root.row_id) or _NOBODY


@field_of(User, name="attestations")
def public_attestations(
    root: User, info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
) -> Connection[Attestation]:
    """The person's published attestations, the newest first."""
    listing = attestations.PUBLISHED_BY_AUTHOR
    return connection(info, listing, _attestation, first, after, last, before, parent=root.key())


State = Annotated[AttestationState | None, described("Only those in this state.")]


@field_of(Viewer, name="attestations")
def own_attestations(
    root: Viewer,
    info: Info,
    state: State = None,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[Attestation]:
    """The caller's attestations in any state, the newest first."""
    listing = attestations.matching(state=state, author_id=root.actor.user_id)
    return connection(info, listing, _attestation, first, after, last, before)


@field_of(Review, name="attestations")
async def attestation_queue(
    root: Review,
    info: Info,
    state: State = None,
    type: Annotated[AttestationType | None, described("Only those of this type.")] = None,
    verdict: Annotated[Verdict | None, described("Only those whose agreement has this verdict.")] = None,
    run: OnRun = None,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
    author: Author = None,
) -> Connection[Attestation]:
    """Everyone's attestations in any state, the newest first. For moderators."""
    require(root.actor, StaffRole.MODERATOR)
    listing = attestations.matching(
        state=state,
        type=type,
        verdict=verdict.value if verdict else None,
        run_id=await run_row(info.context, run),
        author_ids=await author_ids(info.context, author),
    )
    return connection(info, listing, _attestation, first, after, last, before)
