"""`kernelgraph role`. The browser's tests run `kernelgraph sign-in`."""

import pytest

from kernelgraph.domain.ids import encode_token
from kernelgraph.workflows.accounts.staff import set_role_as_operator
from kernelgraph.workflows.accounts.users import Identity, actor_for
from kernelgraph.workflows.actors import StaffRole
from kernelgraph.workflows.errors import UserError


async def join(services, *logins):
    for number, login in enumerate(logins):
        await actor_for(services, Identity("github:test", str(number), login), None)


async def test_a_role_is_granted_and_revoked_and_audited(cli, services, superuser):
    await join(services, "member")

    granted = cli("role", "grant", "Member", "curator")
    assert granted.stdout.startswith("Granted CURATOR to User:1 member (github:test;"), granted.stderr
    assert await superuser.fetchval("select role from staff_roles") == "CURATOR"
    assert cli("role", "revoke", "User:1", "curator").stdout.startswith("Revoked CURATOR from User:1")

    assert await superuser.fetchval("select count(*) from staff_roles") == 0
    events = await superuser.fetch("select action, actor_id from audit_events order by position")
    assert [tuple(event) for event in events] == [("role.grant", None), ("role.revoke", None)]


async def test_an_account_is_named_without_doubt_or_not_at_all(services):
    first_id = encode_token(b"User:1")
    await join(services, "twin", "Twin", "1", first_id)

    async def set_admin(reference, held=True):
        account, changed = await set_role_as_operator(services, reference, StaffRole.ADMIN, held=held)
        return account["id"], changed

    for reference, message in [
        ("twin", "2 accounts match twin.*User:1 twin.*User:2 Twin"),
        ("1", "2 accounts match"),
        *((unknown, "No account") for unknown in ("nobody", "User:99", "User:", "9" * 30, "", "\udcff")),
    ]:
        with pytest.raises(UserError, match=message):
            await set_admin(reference)
    assert [await set_admin(first_id), await set_admin("User:1")] == [(1, True), (1, False)]
    with pytest.raises(UserError, match="last admin"):
        await set_admin("User:1", held=False)
    assert [await set_admin("2"), await set_admin("User:1", held=False)] == [(2, True), (1, True)]
