"""One-time links, with which the operator lets a local account into the pages."""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from kernelgraph.domain.audit_actions import AuditAction
from kernelgraph.workflows import audit
from kernelgraph.workflows.accounts.secrets import new_secret, secret_hash
from kernelgraph.workflows.accounts.sessions import start_session
from kernelgraph.workflows.accounts.users import actor_of, local_identity, open_with_roles
from kernelgraph.workflows.actors import StaffRole, in_order
from kernelgraph.workflows.errors import conflict
from kernelgraph.workflows.services import Services
from kernelgraph_db.database import Role
from kernelgraph_db.queries.accounts import sessions, users
from kernelgraph_db.queries.accounts.users import UserRow

LINK_LIFETIME = timedelta(minutes=10)


class NewLink(NamedTuple):
    account: UserRow
    account_is_new: bool
    secret: str


async def create_link(services: Services, login: str, roles: Collection[StaffRole] = ()) -> NewLink:
    """For whoever can reach the database: make a local account if need be, grant it roles, give a link."""
    identity, secret = local_identity(login), new_secret()
    async with services.db.transaction(Role.ACCOUNTS) as tx:
        is_new = await users.by_identity(tx, identity.provider, identity.subject) is None
        if is_new and await users.by_login(tx, login):
            raise conflict(
                f"{login} is not a local account, and links are for local accounts only. "
                "Choose another login, or give that account a role with `kernelgraph role grant`.",
                "login",
            )
        account = await open_with_roles(tx, identity, in_order(roles))
        await sessions.save_link(tx, account["id"], secret_hash(secret), LINK_LIFETIME)
        await audit.record(tx, None, AuditAction.SIGN_IN_LINK_CREATE, f"User:{account['id']}")
    return NewLink(account, is_new, secret)


async def use_link(services: Services, secret: str, user_agent: str, replacing: str | None) -> str | None:
    """Spend the link and give the new session's secret, or None if the link is not good."""
    async with services.db.transaction(Role.ACCOUNTS) as tx:
        user_id = await sessions.lock_link_account(tx, secret_hash(secret))
        if user_id is None or not await sessions.take_link(tx, secret_hash(secret)):
            return None
        [account] = await users.by_ids(tx, [user_id])
        session = await start_session(tx, user_id, user_agent, replacing)
        await audit.record(tx, actor_of(account), AuditAction.SIGN_IN_LINK_USE, f"User:{user_id}")
    return session
