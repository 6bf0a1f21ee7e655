"""Following runs, groups, operations and projects."""

from datetime import datetime
from typing import TypeAlias

import strawberry
from strawberry import ID

from kernelgraph.graph.context import Context, Info, pooled_loader
from kernelgraph.graph.declare import attribute, field, field_of, input_type, object_type
from kernelgraph.graph.execution.projections import reads
from kernelgraph.graph.mutations import UserError, mutation, user_errors
from kernelgraph.graph.pagination import After, Before, Connection, First, Last, connection
from kernelgraph.graph.roots import Node, load_node
from kernelgraph.graph.subjects.accounts.viewer import Viewer
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.projects import Project
from kernelgraph.graph.subjects.catalog.rankings.groups import ComparisonGroup
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import load_run
from kernelgraph.workflows.events import inbox as workflow
from kernelgraph_db.queries.events import inbox
from kernelgraph_db.queries.events.inbox import FollowRow

Followable: TypeAlias = Run | ComparisonGroup | Operation | Project


async def _load_subject(context: Context, topic: str) -> Node | None:
    type_name, _, key = topic.partition(":")
    return await (load_run(context, int(key)) if type_name == "Run" else load_node(context, type_name, key))


@object_type
class Follow:
    """Something whose public events reach the caller's inbox."""

    topic: strawberry.Private[str]
    since: datetime = attribute("When the caller began to follow it.")

    @field
    async def subject(self, info: Info) -> Node | None:
        """A run, a comparison group, an operation or a project."""
        return await _load_subject(info.context, self.topic)


def _follow(row: FollowRow) -> Follow:
    return Follow(topic=row["topic"], since=row["since"])


@field_of(Viewer)
def follows(
    root: Viewer,
    info: Info,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[Follow]:
    """What the caller follows, the newest first."""
    return connection(info, inbox.FOLLOWS, _follow, first, after, last, before, parent=root.actor.user_id)


_followed = pooled_loader(inbox.followed)


@field_of(Run)
@field_of(ComparisonGroup)
@field_of(Operation)
@field_of(Project)
@reads()
async def viewer_follows(root: Followable, info: Info) -> bool:
    """Whether the caller follows it."""
    if info.context.actor is None:
        return False
    key = root.row_id if isinstance(root, Run) else root.key()
    return bool(
        await info.context.load(_followed, (info.context.actor.user_id, f"{type(root).__name__}:{key}"))
    )


@input_type
class FollowInput:
    """What to follow, or to stop following."""

    subject: ID = attribute("The id of a run, a comparison group, an operation or a project.")


@object_type
class FollowPayload:
    """The outcome of following or unfollowing."""

    subject: Node | None = attribute("What was followed or unfollowed.", default=None)
    user_errors: list[UserError] = user_errors()


@mutation
async def follow(info: Info, input: FollowInput) -> FollowPayload | None:
    """Get a notification of each of the subject's public events from now on."""
    topic = await workflow.follow(info.context.services, info.context.actor, input.subject)
    return FollowPayload(subject=await _load_subject(info.context, topic))


@mutation
async def unfollow(info: Info, input: FollowInput) -> FollowPayload | None:
    """Stop following. Notifications that have arrived stay."""
    topic = await workflow.unfollow(info.context.services, info.context.actor, input.subject)
    return FollowPayload(subject=await _load_subject(info.context, topic))
