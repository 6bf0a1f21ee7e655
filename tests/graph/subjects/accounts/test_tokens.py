"""Personal API tokens."""

from datetime import UTC, datetime, timedelta

import pytest

from kernelgraph.graph.ids import global_id
from kernelgraph.workflows.accounts import sessions, tokens
from kernelgraph.workflows.accounts.users import Identity
from tests.support.community import Caller

CREATE = """mutation($input: CreateApiTokenInput!) {
  createApiToken(input: $input) { secret apiToken { id expiresAt } userErrors { code field } }
}"""
REVOKE = (
    "mutation($id: ID!) { revokeApiToken(input: {apiToken: $id}) { apiToken { state } userErrors { code } } }"
)
LIST = "query($state: ApiTokenState) { viewer { apiTokens(state: $state) { nodes { name lastUsedAt } } } }"


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).isoformat()


@pytest.fixture
def create(api):
    async def call(token, name="script", **fields):
        return (await api.data(CREATE, {"input": {"name": name, **fields}}, token=token))["createApiToken"]

    return call


async def refusal(api, token):
    [error] = (await api.post("{ viewer { roles } }", token=token))["errors"]
    assert error["extensions"]["code"] == "UNAUTHENTICATED"
    return error["message"]


async def test_a_token_is_stored_hashed_and_notes_its_use(api, make_token, create, superuser):
    owner = await make_token("member")
    secret = (await create(owner))["secret"]
    await make_token("other")

    async def listed():
        nodes = (await api.data(LIST, token=owner))["viewer"]["apiTokens"]["nodes"]
        return [(node["name"], node["lastUsedAt"] is not None) for node in nodes]

    assert await listed() == [("script", False), ("command line", True)]
    assert await api.data("{ viewer { user { login } } }", token=secret) == {
        "viewer": {"user": {"login": "member"}}
    }
    assert await listed() == [("script", True), ("command line", True)]
    stored = await superuser.fetchval("select string_agg(t::text, '') from api_tokens t")
    assert secret[3:] not in stored and secret.encode().hex() not in stored


async def test_a_bad_credential_is_an_error_and_none_is_anonymous(api, make_token, superuser):
    token = await make_token("member")
    assert await api.data("{ viewer { roles } }") == {"viewer": None}
    assert "not known" in await refusal(api, token + "x")
    for header in (token, f"Basic {token}", "Bearer", f"Bearer {token} more", b"Bearer \xff"):
        body = await api.post("{ viewer { roles } }", headers={"Authorization": header})
        assert body["errors"][0]["extensions"]["code"] == "UNAUTHENTICATED"
    assert (await api.data("{ viewer { roles } }", headers={"Authorization": f"bearer  {token}"}))["viewer"]

    await superuser.execute("update api_tokens set expires_at = now()")
    assert "expired" in await refusal(api, token)


async def test_a_token_has_no_more_rights_than_its_maker_or_its_owner(api, make_token, create, superuser):
    admin = await make_token("admin", "ADMIN")
    plain = (await create(admin))["secret"]
    moderator = (await create(admin, roles=["MODERATOR"]))["secret"]

    async def roles(token):
        return (await api.data("{ viewer { roles } }", token=token))["viewer"]["roles"]

    assert (await roles(plain), await roles(moderator)) == ([], ["MODERATOR"])
    for token, role in [(plain, "MODERATOR"), (moderator, "CURATOR"), (moderator, "ADMIN")]:
        body = await api.post(CREATE, {"input": {"name": "x", "roles": [role]}}, token=token)
        assert body["errors"][0]["extensions"]["code"] == "FORBIDDEN"

    await superuser.execute("update staff_roles set role = 'CURATOR'")
    assert (await roles(admin), await roles(moderator)) == ([], [])


async def test_a_token_does_not_outlive_its_maker(make_token, create):
    parent = await create(await make_token("member"), expiresAt=in_days(2))

    assert (await create(parent["secret"]))["apiToken"]["expiresAt"] == parent["apiToken"]["expiresAt"]
    assert (await create(parent["secret"], expiresAt=in_days(1)))["userErrors"] == []
    longer = await create(parent["secret"], expiresAt=in_days(3))
    assert longer["userErrors"] == [{"code": "INVALID", "field": ["expiresAt"]}]


async def test_revoking_is_the_owners_and_reaches_the_tokens_made_with_it(api, make_token, create):
    owner, admin = await make_token("member"), await make_token("admin", "ADMIN")
    parent, _sibling = await create(owner), await create(owner, "sibling")
    child = await create(parent["secret"])
    grandchild = await create(child["secret"])
    target = {"id": parent["apiToken"]["id"]}

    assert (await api.data(REVOKE, target, token=admin))["revokeApiToken"]["userErrors"] == [
        {"code": "NOT_FOUND"}
    ]
    assert (await api.data(LIST, token=grandchild["secret"]))["viewer"]
    assert (await api.data(REVOKE, target, token=owner))["revokeApiToken"]["apiToken"] == {"state": "REVOKED"}

    for token in (parent, child, grandchild):
        assert "revoked" in await refusal(api, token["secret"])
    active = (await api.data(LIST, {"state": "ACTIVE"}, token=owner))["viewer"]["apiTokens"]["nodes"]
    assert [token["name"] for token in active] == ["sibling", "command line"]


async def test_bad_input_makes_no_token(make_token, create, superuser, monkeypatch):
    owner = await make_token("member")
    for fields in ({"name": " "}, {"name": "x" * 101}, {"name": "a\0"}, {"expiresAt": in_days(-1)}):
        assert (await create(owner, **fields))["userErrors"] == [{"code": "INVALID", "field": [*fields]}]
    monkeypatch.setattr(tokens, "MAX_ACTIVE_TOKENS", 1)
    assert (await create(owner))["userErrors"] == [{"code": "CONFLICT", "field": None}]
    assert await superuser.fetchval("select count(*) from api_tokens") == 1


async def test_a_scripts_token_cannot_lock_its_owner_out(api, services, make_token, create):
    cookie = await sessions.sign_in(services, Identity("github:test", "1", "member"), "", None)
    browser = await sessions.actor_by_session(services, cookie)
    script, sibling = [await tokens.create_token(services, browser, name, (), None, None) for name in "ab"]
    grandchild = await create((await create(script.secret))["secret"])
    end_session = "mutation($id: ID!) { revokeSession(input: {session: $id}) { userErrors { code } } }"

    assert await Caller(api, script.secret).outcome("deleteAccount", login="member") == "FORBIDDEN"
    for token, mutation, target in [
        (script.secret, end_session, global_id("Session", browser.session_id)),
        (script.secret, REVOKE, global_id("ApiToken", sibling.row["id"])),
        (grandchild["secret"], REVOKE, global_id("ApiToken", script.row["id"])),
    ]:
        body = await api.post(mutation, {"id": target}, token=token)
        assert body["errors"][0]["extensions"]["code"] == "FORBIDDEN"
    for target in (grandchild["apiToken"]["id"], global_id("ApiToken", script.row["id"])):
        payload = (await api.data(REVOKE, {"id": target}, token=script.secret))["revokeApiToken"]
        assert payload["apiToken"] == {"state": "REVOKED"}
    active = await api.data(LIST, {"state": "ACTIVE"}, token=sibling.secret)
    assert [token["name"] for token in active["viewer"]["apiTokens"]["nodes"]] == ["b"]


async def test_only_the_operators_token_with_every_role_manages_a_local_account(api, make_token, create):
    full = await make_token("staff", "MODERATOR", "CURATOR")
    copy = await create(full, roles=["MODERATOR", "CURATOR"])
    for token in (await make_token("staff"), await make_token("staff", "CURATOR"), copy["secret"]):
        assert await Caller(api, token).outcome("deleteAccount", login="staff") == "FORBIDDEN"

    another = await make_token("staff", "MODERATOR", "CURATOR")
    await api.data(REVOKE, {"id": copy["apiToken"]["id"]}, token=another)
    assert "revoked" in await refusal(api, copy["secret"])
    assert await Caller(api, full).outcome("deleteAccount", login="staff") == "OK"


async def test_the_last_instant_there_is_serves_as_an_expiry(make_token, create):
    token = await create(await make_token("member"), expiresAt="9999-12-31T23:59:59.9999999Z")

    assert (await create(token["secret"], expiresAt=in_days(1)))["userErrors"] == []
