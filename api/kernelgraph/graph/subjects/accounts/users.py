"""Accounts as others see them."""

from datetime import datetime
from enum import Enum
from typing import Annotated, TypeAlias

from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import Sql, attribute, enum_type, field, object_type
from kernelgraph.graph.roots import Node
from kernelgraph.graph.stored.declarations import column, public_node, stored_type
from kernelgraph.graph.stored.objects import Stored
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


_Account: TypeAlias = Annotated[UserRow, Sql(users.USER_ROW)]


@stored_type(users.USER)
class User(Stored, Node):
    """A person's account."""

    login: str = column(
        "users.login", "A label from the provider. It can change and need not be unique: go by `id`."
    )
    name: str | None = column("users.name", "The name that the provider gave, if any.")
    provider: SignInProvider = column(
        "split_part({users.provider}, ':', 1)",
        "Who vouches for the account. It tells apart two accounts with one login.",
    )
    created_at: datetime = column("users.created_at", "When the account was made.")

    @field
    @staticmethod
    def roles(info: Info, account: _Account) -> list[StaffRole] | None:
        """The staff roles granted to the account. Null to all but its holder and staff."""
        shown = staff.can_see_privately(info.context.actor, account)
        return in_order(staff_roles(account["roles"])) if shown else None

    @field
    @staticmethod
    def suspension(info: Info, account: _Account) -> Suspension | None:
        """The suspension in force. Null to all but the account's holder and staff."""
        at, reason = account["suspended_at"], account["suspension_reason"]
        if at is None or reason is None or not staff.can_see_privately(info.context.actor, account):
            return None
        return Suspension(at=at, reason=reason)

    @field
    @staticmethod
    def viewer_can_suspend(info: Info, account: _Account) -> bool:
        """Whether `suspendUser` is open to the caller."""
        return staff.can_suspend(info.context.actor, account)

    @field
    @staticmethod
    def viewer_can_reinstate(info: Info, account: _Account) -> bool:
        """Whether `reinstateUser` is open to the caller."""
        return staff.can_reinstate(info.context.actor, account)

    @field
    @staticmethod
    def viewer_can_manage_roles(info: Info) -> bool:
        """Whether `grantRole` and `revokeRole` are open to the caller."""
        return staff.can_manage_roles(info.context.actor)


public_node(User)
