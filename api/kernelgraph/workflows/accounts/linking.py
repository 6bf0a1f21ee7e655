"""Carries accounts over when the operator changes the claim that identifies a provider's people."""

from kernelgraph.domain.audit_actions import AuditAction
from kernelgraph.workflows import audit
from kernelgraph.workflows.accounts.users import Identity, identity_hash
from kernelgraph.workflows.services import Services
from kernelgraph_db.database import Role
from kernelgraph_db.queries.accounts import users
from kernelgraph_db.queries.community.reports import lapse_assignments


async def link_former_account(services: Services, identity: Identity) -> None:
    """Make the identity find the account and the suspension that its former subject has.

    If both have an account, they become one person's, and the identity finds the one that holds a role,
    or else the older. The other keeps its posts and credentials.
    """
    former = identity.former
    if former is None:
        return
    async with services.db.transaction(Role.ACCOUNTS) as tx:
        former_person = await users.person_with_accounts(tx, await identity_hash(tx, former))
    if former_person is None and not await users.by_identity(
        services.db.reader, former.provider, former.subject
    ):
        return
    async with services.db.transaction(Role.ACCOUNTS) as tx:
        await users.lock_staff(tx)
        person = await users.ensure_person(tx, await identity_hash(tx, identity))
        moved = former_person is not None and await users.merge_people(tx, former_person, person)
        await lapse_assignments(tx)  # a suspension may have come along
        old = await users.by_identity(tx, former.provider, former.subject)
        new = await users.by_identity(tx, identity.provider, identity.subject)
        if old is None:
            return
        if new is None:
            await users.set_identity(tx, old["id"], identity.provider, identity.subject)
        elif not moved:
            return  # another request has just linked them
        elif min(old, new, key=lambda account: (not account["roles"], account["id"])) is old:
            # In three steps, because no two accounts may have one identity even for a moment.
            await users.set_identity(tx, new["id"], former.provider, "")
            await users.set_identity(tx, old["id"], identity.provider, identity.subject)
            await users.set_identity(tx, new["id"], former.provider, former.subject)
        reason = new and f"The same person as User:{new['id']}"
        await audit.record(tx, None, AuditAction.USER_LINK, f"User:{old['id']}", reason)


async def is_linked(services: Services, identity: Identity) -> bool:
    """Whether no live account is left to link. It only reads, so every request can ask."""
    session, former = services.db.reader, identity.former
    if former is None:
        return True
    new = await users.by_identity(session, identity.provider, identity.subject)
    if new is None:
        return False
    old = await users.by_identity(session, former.provider, former.subject)
    return old is None or old["person_id"] == new["person_id"]
