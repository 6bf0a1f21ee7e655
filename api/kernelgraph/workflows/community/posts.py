"""The rules that attestations and replies share: who sees a post, and who may withdraw or moderate it."""

from collections.abc import Sequence

from kernelgraph.domain.audit_actions import AuditAction
from kernelgraph.domain.community.attestations import AttestationState
from kernelgraph.workflows import audit, conflicts_of_interest
from kernelgraph.workflows.actors import Actor, StaffRole, may_act_as, may_write
from kernelgraph.workflows.community.maintainers import maintainers_by_run, maintainers_of
from kernelgraph.workflows.errors import Forbidden
from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.community.posts import PostRow


def can_see_privately(actor: Actor | None, post: PostRow) -> bool:
    """Its author and moderators see a post in any state, with the moderator's reason."""
    return actor is not None and (actor.user_id == post["author_id"] or actor.holds(StaffRole.MODERATOR))


def can_see(actor: Actor | None, post: PostRow) -> bool:
    return post["state"] == AttestationState.PUBLISHED or can_see_privately(actor, post)


def can_withdraw(actor: Actor | None, post: PostRow) -> bool:
    own = may_write(actor) and actor.user_id == post["author_id"]
    return own and post["state"] != AttestationState.WITHDRAWN


def can_hide(actor: Actor | None, post: PostRow) -> bool:
    return may_act_as(actor, StaffRole.MODERATOR) and post["state"] == AttestationState.PUBLISHED


def can_restore(actor: Actor | None, post: PostRow) -> bool:
    return may_act_as(actor, StaffRole.MODERATOR) and post["state"] == AttestationState.HIDDEN


async def open_to_moderator(tx: Transaction, moderator: Actor, posts: Sequence[PostRow]) -> list[PostRow]:
    """Without those on the moderator's own runs, which are left for a colleague."""
    maintainers = await maintainers_by_run(tx, [post["run_id"] for post in posts])
    return [
        post
        for post in posts
        if conflicts_of_interest.may_decide(moderator, maintainers[post["run_id"]].person_ids)
    ]


async def check_moderator(tx: Transaction, moderator: Actor, post: PostRow) -> None:
    if not conflicts_of_interest.may_decide(moderator, (await maintainers_of(tx, post["run_id"])).person_ids):
        raise Forbidden(
            "Another moderator has to decide on a post about a run that you submitted or maintain."
        )


async def record_moderation(
    tx: Transaction,
    moderator: Actor,
    action: AuditAction,
    type_name: str,
    posts: Sequence[PostRow],
    reason: str,
) -> None:
    maintainers = await maintainers_by_run(tx, [post["run_id"] for post in posts])
    for post in posts:
        own = conflicts_of_interest.audit_data(moderator, maintainers[post["run_id"]].person_ids)
        await audit.record(tx, moderator, action, f"{type_name}:{post['id']}", reason, own)
