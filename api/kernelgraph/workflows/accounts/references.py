"""The ways to name an account: its login, or its id in any form."""

from kernelgraph.domain.ids import key_of, row_number
from kernelgraph.domain.text import unstorable
from kernelgraph.workflows.actors import in_order, staff_roles
from kernelgraph.workflows.errors import conflict, not_found
from kernelgraph_db.database import Session
from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.accounts import users
from kernelgraph_db.queries.accounts.users import UserRow


def describe_account(account: UserRow) -> str:
    """Enough for the operator to tell it from another with the same login."""
    roles = ", ".join(role.value for role in in_order(staff_roles(account["roles"]))) or "no role"
    facts = [account["provider"], f"joined {account['created_at']:%Y-%m-%d}", roles]
    if account["suspended_at"]:
        facts.append("suspended")
    return f"User:{account['id']} {account['login']} ({'; '.join(facts)})"


async def accounts_named(session: Session, reference: str) -> list[UserRow]:
    """The live accounts that have this id or login."""
    # People choose their logins, so an id is never read as one. Only a bare number can be either.
    key = reference.removeprefix("User:") if reference.startswith("User:") else key_of(reference, "User")
    found = await users.by_login(session, reference) if key is None and not unstorable(reference) else []
    if number := row_number(reference if key is None else key):
        found += [account for account in await users.by_ids(session, [number]) if account not in found]
    return found


async def referenced_account(tx: Transaction, reference: str) -> UserRow:
    found = await accounts_named(tx, reference)
    if not found:
        raise not_found(f"No account has the login or id {reference}. A first sign-in makes the account.")
    if len(found) > 1:
        choices = ", ".join(map(describe_account, found))
        raise conflict(f"{len(found)} accounts match {reference}. Name one by its id: {choices}.")
    return found[0]
