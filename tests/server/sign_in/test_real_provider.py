"""Against npm's oidc-provider, as it comes and with the claims of Okta's and Entra's tokens."""

import asyncio
import json
import subprocess

import httpx2
import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge

from kernelgraph.workflows.audit import check_chain
from tests.server.sign_in.providers import AUDIENCE, CLIENT_ID, CLIENT_SECRET
from tests.support.tools import NODE_PROJECT, need

VIEWER = "{ viewer { user { id login roles suspension { reason } } } }"
SUSPEND = 'mutation($id: ID!) { suspendUser(input: {user: $id, reason: "Spam"}) { userErrors { message } } }'
REINSTATE = SUSPEND.replace("suspendUser", "reinstateUser")
SETTINGS = {"okta": {"oidc_access_token_subject_claim": "uid"}, "entra": {"oidc_subject_claim": "oid"}}
hosted = pytest.mark.parametrize("like", SETTINGS)


@pytest.fixture(scope="module")
def node_provider(node_modules):
    command = [need("node"), NODE_PROJECT / "openid_provider.js"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process, process.stdout.readline().strip()


class Deployment:
    """The service with some settings, registered at the provider beside a frontend."""

    def __init__(self, api, issuer, visit):
        self.api, self.issuer, self._visit = api, issuer, visit

    def browser(self, account):
        browser = self._visit(self.api)
        browser.cookies.set("account", account)
        return browser

    async def signed_in(self, account="one"):
        browser = self.browser(account)
        response = await browser.get("/auth/oidc?next=/account", follow_redirects=True)
        assert response.url.path == "/account", response.text
        return (await browser.graphql(VIEWER))["data"]["viewer"]["user"]

    async def access_token(self, account="one"):
        browser, verifier = self.browser(account), "v" * 43
        shared = {"client_id": "frontend", "redirect_uri": f"{self.api.url}/healthz", "resource": AUDIENCE}
        asked = {"response_type": "code", "scope": "openid api", "code_challenge_method": "S256"}
        asked["code_challenge"] = create_s256_code_challenge(verifier)
        back = await browser.get(f"{self.issuer}/auth", params=shared | asked, follow_redirects=True)
        code = {
            "grant_type": "authorization_code",
            "code": back.url.params["code"],
            "code_verifier": verifier,
        }
        return (await browser.post(f"{self.issuer}/token", data=shared | code)).json()["access_token"]

    async def bearer(self, account="one"):
        return (await self.api.data(VIEWER, token=await self.access_token(account)))["viewer"]["user"]


@pytest.fixture
def deploy(node_provider, provider_settings, start_api, visit):
    process, issuer = node_provider

    def start(settings=None, client=None, **configuration):
        provider_settings(oidc_discovery_url=f"{issuer}/.well-known/openid-configuration", **settings or {})
        api = start_api(log_level="info")
        site = {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET} | (client or {})
        frontend = {"client_id": "frontend", "token_endpoint_auth_method": "none"}
        clients = [
            site | {"redirect_uris": [f"{api.url}/auth/oidc/callback"]},
            frontend | {"redirect_uris": [f"{api.url}/healthz"]},
        ]
        print(
            json.dumps(configuration | {"clients": clients, "audience": AUDIENCE}),
            file=process.stdin,
            flush=True,
        )
        assert "ready\n" in process.stdout
        return Deployment(api, issuer, visit)

    return start


@pytest.mark.parametrize(
    "variant",
    [
        {},
        {"accessTokenSeconds": 30},
        {"client": {"userinfo_signed_response_alg": "RS256"}},
        {"client": {"token_endpoint_auth_method": "none"}, "settings": {"oidc_client_secret": ""}},
    ],
    ids=["as it comes", "short-lived access token", "signed userinfo", "public client"],
)
async def test_a_sign_in_has_the_profile_and_shares_its_account_with_access_tokens(deploy, variant):
    site = deploy(**variant)
    user = await site.signed_in()
    assert user["login"] == "login-one"
    assert await site.bearer() == user


async def test_a_wrong_secret_is_logged_with_the_providers_words(deploy, capfd):
    site = deploy({"oidc_client_secret": "mistyped-secret"})
    response = await site.browser("one").get("/auth/oidc", follow_redirects=True)
    log = capfd.readouterr().err
    assert response.status_code == 400 and "client authentication failed" in log
    assert "mistyped-secret" not in log and response.url.params["code"] not in log


@hosted
async def test_with_the_claim_set_a_suspension_holds_for_both_tokens(deploy, like, make_token):
    site = deploy(SETTINGS[like], like=like)
    first, user = await site.bearer(), await site.signed_in()
    await site.api.data(SUSPEND, {"id": user["id"]}, token=await make_token("admin", "ADMIN"))

    assert first["id"] == user["id"] != (await site.bearer("two"))["id"]
    assert await site.bearer() == user | {"suspension": {"reason": "Spam"}}


@hosted
async def test_accounts_from_before_the_setting_carry_over(deploy, like, make_token, superuser, services):
    admin, before = await make_token("admin", "ADMIN"), deploy(like=like)
    browser_only, token_only = await before.signed_in("browser"), await before.bearer("token")
    older, _ = await before.signed_in("both"), await before.bearer("both")
    twin, staff = await before.bearer("staff"), await before.signed_in("staff")
    gone = await before.access_token("gone")
    deleted = (await before.api.data(VIEWER, token=gone))["viewer"]["user"]
    assert twin["id"] != staff["id"]
    grant = "mutation($id: ID!) { grantRole(input: {user: $id, role: CURATOR}) { userErrors { message } } }"
    await before.api.data(grant, {"id": staff["id"]}, token=admin)
    for user in (twin, deleted):
        await before.api.data(SUSPEND, {"id": user["id"]}, token=admin)
    delete = "mutation($login: String!) { deleteAccount(input: {login: $login}) { deleted } }"
    assert (await before.api.data(delete, {"login": deleted["login"]}, token=gone))["deleteAccount"][
        "deleted"
    ]

    after = deploy(SETTINGS[like], like=like)

    assert await after.signed_in("browser") == await after.bearer("browser") == browser_only
    assert await asyncio.gather(*(after.bearer("token") for _ in range(4))) == [token_only] * 4
    assert (await after.signed_in("token"))["id"] == token_only["id"]
    for account, kept in (("both", older), ("staff", staff)):
        await after.bearer(account)
        assert (await after.signed_in(account))["id"] == (await after.bearer(account))["id"] == kept["id"]
    assert await after.bearer("staff") == staff | {"roles": ["CURATOR"], "suspension": {"reason": "Spam"}}
    await after.api.data(REINSTATE, {"id": staff["id"]}, token=admin)
    assert (
        (await after.signed_in("staff"))["suspension"] is (await after.bearer("staff"))["suspension"] is None
    )
    await superuser.execute("update users set deleted_at = deleted_at - interval '1 minute'")
    assert (await after.bearer("gone"))["suspension"] == {"reason": "Spam"}
    assert await superuser.fetchval("select count(*) from audit_events where action = 'user.link'") >= 3
    assert await check_chain(services.db.reader) == []


async def test_a_token_without_the_claim_makes_no_account(deploy, superuser):
    site = deploy(SETTINGS["entra"], like="entra")
    browser = site.browser("one")
    asked = httpx2.URL((await browser.get("/auth/oidc")).headers["location"])

    response = await browser.get(asked.copy_set_param("scope", "openid"), follow_redirects=True)
    site = deploy(SETTINGS["entra"], like="plain")
    body = await site.api.post(VIEWER, token=await site.access_token())

    assert response.status_code == 400 and "&#39;oid&#39; claim" in response.text
    assert "'oid' claim" in body["errors"][0]["message"]
    assert await superuser.fetchval("select count(*) from users") == 0
