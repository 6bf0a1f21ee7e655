"""Accounts as others see them."""

from datetime import datetime
from enum import Enum

import strawberry

from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, enum_type, field, object_type
from kernelgraph.graph.ids import row_number
from kernelgraph.graph.roots import Node, node_loader
from kernelgraph.graph.row_loaders import objects_by_id
from kernelgraph.workflows.accounts import staff
from kernelgraph.workflows.actors import StaffRole, in_order, staff_roles
from kernelgraph_db.queries.accounts import users
from kernelgraph_db.queries.accounts.users import UserRow


class SignInProvider(Enum):
    GITHUB = "github"
    OIDC = "oidc"
    LOCAL = "local"
    DEMO = "demo"


enum_type(
    SignInProvider,
    "Who vouches for an account.",
    GITHUB="GitHub.",
    OIDC="This service's OpenID Connect provider.",
    LOCAL="The operator, who made the account on the command line.",
    DEMO="Nobody: the account is made up for the demo.",
)
enum_type(
    StaffRole,
    "What a member of staff may do. No role sets an evidence level.",
    name="Role",
    MODERATOR="Hides and restores attestations, handles reports and suspends people.",
    CURATOR="Decides on submissions, retracts and supersedes runs, and sets tolerances.",
    ADMIN="Does all that the others do, grants roles, and registers and revokes runners.",
)


@object_type
class Suspension:
    """A bar on posting, submitting and acting as staff."""

    at: datetime = attribute("When it began.")
    reason: str = attribute("Why, in the moderator's words.")


@object_type
class User(Node):
    """A person's account."""

    row: strawberry.Private[UserRow]
    login: str = attribute("A label from the provider. It can change and need not be unique: go by `id`.")
    name: str | None = attribute("The name that the provider gave, if any.")

    def key(self) -> int:
        return self.row["id"]

    @field
    def provider(self) -> SignInProvider:
        """Who vouches for the account. It tells apart two accounts with one login."""
        return SignInProvider(self.row["provider"].partition(":")[0])

    @field
    def created_at(self) -> datetime:
        """When the account was made."""
        return self.row["created_at"]

    @field
    def roles(self, info: Info) -> list[StaffRole] | None:
        """The staff roles granted to the account. Null to all but its holder and staff."""
        shown = staff.can_see_privately(info.context.actor, self.row)
        return in_order(staff_roles(self.row["roles"])) if shown else None

    @field
    def suspension(self, info: Info) -> Suspension | None:
        """The suspension in force. Null to all but the account's holder and staff."""
        at, reason = self.row["suspended_at"], self.row["suspension_reason"]
        if at is None or reason is None or not staff.can_see_privately(info.context.actor, self.row):
            return None
        return Suspension(at=at, reason=reason)

    @field
    def viewer_can_suspend(self, info: Info) -> bool:
        """Whether `suspendUser` is open to the caller."""
        return staff.can_suspend(info.context.actor, self.row)

    @field
    def viewer_can_reinstate(self, info: Info) -> bool:
        """Whether `reinstateUser` is open to the caller."""
        return staff.can_reinstate(info.context.actor, self.row)

    @field
    def viewer_can_manage_roles(self, info: Info) -> bool:
        """Whether `grantRole` and `revokeRole` are open to the caller."""
        return staff.can_manage_roles(info.context.actor)


def user_from(row: UserRow) -> User:
    return User(row=row, login=row["login"], name=row["name"])


_users = objects_by_id(users.by_ids, user_from)


async def load_user(context: Context, user_id: int | None) -> User | None:
    """None for a deleted account, as for no account."""
    return None if user_id is None else await context.load(_users, user_id)


async def load_users(context: Context, user_ids: list[int]) -> list[User]:
    """Deleted accounts are left out."""
    return [user for user in await context.load_many(_users, user_ids) if user]


@node_loader("User")
async def _user_node(context: Context, key: str) -> User | None:
    return await load_user(context, row_number(key))
