"""The audit log, as staff read it."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import ID

from kernelgraph.domain.audit_actions import read_data
from kernelgraph.domain.ids import key_of, parse_id, row_number
from kernelgraph.graph.context import Info
from kernelgraph.graph.cursors import Paging
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.ids import global_id
from kernelgraph.graph.pagination import Connection, connection
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.accounts.users import User
from kernelgraph.graph.subjects.review import Review
from kernelgraph.workflows.errors import BadInput
from kernelgraph_db.queries.audit import AuditRow, listing


@object_type
class AuditEvent:
    """One act of staff or the operator. Each event's hash covers the event before it."""

    actor_id: strawberry.Private[int | None]
    position: int = attribute("Its place in the chain, from 1.")
    at: datetime = attribute("When it happened.")
    action: str = attribute("What was done, as in `user.suspend`.")
    target: str = attribute("What it was done to, as a type and a key, as in `User:12`.")
    reason: str | None = attribute("The reason that was given, or the role concerned.")
    data: JSON | None = attribute(
        "The action's details for programs, as an object. Null if it has none.", default=None
    )
    hash: str = attribute("The SHA-256 digest of this event and, through `previousHash`, of all before it.")
    previous_hash: str = attribute("The hash of the event before. Empty for the first.")

    @field
    def actor(self) -> str:
        """Who did it, as in `User:12`, or `operator` for the command line. It outlives the account."""
        return "operator" if self.actor_id is None else f"User:{self.actor_id}"

    @field
    def actor_user(self) -> User | None:
        """The actor's account. Null for the operator, and once the account is deleted."""
        return User.of(self.actor_id)

    @field
    def target_id(self) -> ID:
        """The target as an id for `node`."""
        type_name, _, key = self.target.partition(":")
        return global_id(type_name, key)

    @field
    def target_user(self) -> User | None:
        """The target, when it is an account that still exists."""
        type_name, _, key = self.target.partition(":")
        return User.of(row_number(key) if type_name == "User" else None)


def _event_from(row: AuditRow) -> AuditEvent:
    data = read_data(row["action"], row["data"], row["reason"])
    return AuditEvent(
        actor_id=row["actor_id"],
        position=row["position"],
        at=row["at"],
        action=row["action"],
        target=row["target"],
        reason=row["reason"],
        data=asdict(data) if data else None,
        hash=row["hash"],
        previous_hash=row["previous_hash"],
    )


@field_of(Review)
def audit_log(
    info: Info,
    paging: Paging,
    action: Annotated[
        str | None, described("Only this action (`user.suspend`) or kind of it (`user`).")
    ] = None,
    target: Annotated[str | None, described("Only acts on this: an id, or a name such as `User:12`.")] = None,
    actor: Annotated[ID | None, described("Only acts of the account with this id.")] = None,
) -> Connection[AuditEvent]:
    """What staff and the operator did, newest first."""
    if target and (parsed := parse_id(target)):
        target = ":".join(parsed)
    return connection(
        info,
        listing(action, target, _account(actor) if actor else None),
        _event_from,
        paging,
    )


def _account(user: ID) -> int:
    number = row_number(key_of(user, "User") or "")
    if number is None:
        raise BadInput("`actor` must be the id of a User.")
    return number
