"""Replies and statements, and the lists of them."""

from datetime import datetime

import strawberry

from kernelgraph.domain.community.attestations import AttestationState
from kernelgraph.domain.community.maintainers import ReplySubject
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, enum_type, field, field_of, object_type
from kernelgraph.graph.execution.projections import reads
from kernelgraph.graph.ids import row_number
from kernelgraph.graph.pagination import After, Before, Connection, First, Last, connection
from kernelgraph.graph.roots import Node, node_loader
from kernelgraph.graph.row_loaders import rows_by_id
from kernelgraph.graph.subjects.accounts.authors import Author, author_ids
from kernelgraph.graph.subjects.accounts.users import User, load_user
from kernelgraph.graph.subjects.accounts.viewer import Viewer
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import load_run
from kernelgraph.graph.subjects.community.attestations import (
    Attestation,
    State,
    load_attestation,
    load_attestation_row,
)
from kernelgraph.graph.subjects.community.maintainers import load_maintainers, may_moderate
from kernelgraph.graph.subjects.community.run_argument import OnRun, run_row
from kernelgraph.graph.subjects.review import Review
from kernelgraph.workflows.actors import StaffRole, require
from kernelgraph.workflows.community import posts
from kernelgraph.workflows.community import replies as rules
from kernelgraph_db.queries.community import replies
from kernelgraph_db.queries.community.replies import ReplyRow

enum_type(
    ReplySubject,
    "What a reply answers. The last two are called statements.",
    ATTESTATION="An attestation.",
    RETRACTION="The run's retraction.",
    DISPUTE="A controlled rerun that contradicted the run.",
)


@object_type
class Reply(Node):
    """A public answer to an attestation, a retraction or a dispute. It changes no evidence level or rank."""

    row: strawberry.Private[ReplyRow]
    subject: ReplySubject = attribute("What it answers.")
    state: AttestationState = attribute("Whether it is public. It is so only while its attestation is.")
    body: str = attribute("The author's words, as plain text.")
    created_at: datetime = attribute("When it was posted.")

    def key(self) -> int:
        return self.row["id"]

    @field
    async def run(self, info: Info) -> Run:
        """The run that it is about."""
        return await load_run(info.context, self.row["run_id"])

    @field
    async def attestation(self, info: Info) -> Attestation | None:
        """Null for a statement, and for an attestation that the caller may not see."""
        attestation_id = self.row["attestation_id"]
        return None if attestation_id is None else await load_attestation(info.context, attestation_id)

    @field
    async def author(self, info: Info) -> User | None:
        """Who posted it; null after they delete their account."""
        return await load_user(info.context, self.row["author_id"])

    @field
    async def by_maintainer(self, info: Info) -> bool:
        """Its author submitted the run or maintains its project."""
        return (await load_maintainers(info.context, self.row["run_id"])).has_account(self.row["author_id"])

    @field
    def moderation_reason(self, info: Info) -> str | None:
        """Why it was last hidden or restored. Null for anyone but its author and moderators."""
        shown = posts.can_see_privately(info.context.actor, self.row)
        return self.row["moderation_reason"] if shown else None

    @field
    def viewer_can_withdraw(self, info: Info) -> bool:
        """Whether to offer `withdrawReply`."""
        return posts.can_withdraw(info.context.actor, self.row)

    @field
    async def viewer_can_hide(self, info: Info) -> bool:
        """Whether to offer `hideReply`."""
        return posts.can_hide(info.context.actor, self.row) and await may_moderate(info.context, self.row)

    @field
    async def viewer_can_restore(self, info: Info) -> bool:
        """Whether to offer `restoreReply`."""
        return posts.can_restore(info.context.actor, self.row) and await may_moderate(info.context, self.row)


def _reply(row: ReplyRow) -> Reply:
    return Reply(
        row=row,
        subject=ReplySubject(row["subject"]),
        state=AttestationState(row["state"]),
        body=row["body"],
        created_at=row["created_at"],
    )


_rows = rows_by_id(replies.by_ids)


async def load_reply(context: Context, reply_id: int) -> Reply | None:
    """None as well for one that the caller may not see."""
    row = await context.load(_rows, reply_id)
    if row is None:
        return None
    above = await load_attestation_row(context, row["attestation_id"]) if row["attestation_id"] else None
    return _reply(row) if rules.can_see(context.actor, row, above) else None


@node_loader("Reply")
async def _node(context: Context, key: str) -> Reply | None:
    return await load_reply(context, row_number(key) or 0)


@field_of(Attestation, name="replies")
def attestation_replies(
    root: Attestation,
    info: Info,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[Reply]:
    """The published replies of its author and of the run's maintainers, the oldest first."""
    listing = replies.PUBLISHED_ON_ATTESTATION
    return connection(info, listing, _reply, first, after, last, before, parent=root.key())


@field_of(Attestation)
async def viewer_can_reply(root: Attestation, info: Info) -> bool:
    """Whether to offer `replyToAttestation`."""
    maintainers = await load_maintainers(info.context, root.row["run_id"])
    return rules.can_reply(info.context.actor, root.row, maintainers)


@field_of(Run)
@reads()
def statements(
    root: Run, info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
) -> Connection[Reply]:
    """What its maintainers have published on its retraction or on a dispute, the oldest first."""
    return connection(info, replies.STATEMENTS_ON_RUN, _reply, first, after, last, before, parent=root.row_id)


@field_of(Run)
@reads("retracted_at", "disputed")
async def viewer_can_add_statement(root: Run, info: Info) -> bool:
    """Whether to offer `addStatement`."""
    retracted = root.row["retracted_at"] is not None
    if rules.statement_subject(retracted=retracted, disputed=root.row["disputed"]) is None:
        return False
    return (await load_maintainers(info.context, root.row_id)).may_speak(info.context.actor)


@field_of(Viewer, name="replies")
def own_replies(
    root: Viewer,
    info: Info,
    state: State = None,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[Reply]:
    """The caller's replies and statements in any state, the newest first."""
    listing = replies.matching(state=state, author_ids=(root.actor.user_id,))
    return connection(info, listing, _reply, first, after, last, before)


@field_of(Review, name="replies")
async def reply_queue(
    root: Review,
    info: Info,
    state: State = None,
    run: OnRun = None,
    author: Author = None,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[Reply]:
    """Everyone's replies and statements in any state, the newest first. For moderators."""
    require(root.actor, StaffRole.MODERATOR)
    run_id = await run_row(info.context, run)
    listing = replies.matching(state=state, run_id=run_id, author_ids=await author_ids(info.context, author))
    return connection(info, listing, _reply, first, after, last, before)
