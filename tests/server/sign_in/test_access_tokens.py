"""A provider's JWT access token as the bearer."""

import asyncio
import time

from joserfc import jwt
from joserfc.jwk import OctKey

from tests.server.sign_in.providers import AUDIENCE, CLIENT_ID, new_key, unsigned

VIEWER = "{ viewer { user { id login } } }"


async def refusal(api, token):
    body = await api.post(VIEWER, token=token)
    assert not body.get("data")
    return body["errors"][0]["extensions"]["code"], body["errors"][0]["message"]


async def test_it_is_the_same_account_as_a_sign_in_and_needs_no_csrf_token(site, visitor, oidc):
    token = oidc.sign(oidc.claims(aud=["other", AUDIENCE]))
    firsts = await asyncio.gather(*(site.data(VIEWER, token=token) for _ in range(5)))
    await visitor.sign_in("oidc")

    assert {first["viewer"]["user"]["id"] for first in firsts} == {(await visitor.user())["id"]}
    assert oidc.requests.count("/jwks") == 1
    made = await site.data('mutation { createApiToken(input: {name: "x"}) { secret } }', token=token)
    assert await site.data(VIEWER, token=made["createApiToken"]["secret"]) == firsts[0]


async def test_a_bad_token_is_refused_with_its_cause(site, oidc, superuser):
    now = int(time.time())
    shared_secret = OctKey.import_key(oidc.key.as_dict(private=False)["x"])
    for token, cause in [
        (oidc.sign(oidc.claims(exp=now - 60)), "expired"),
        (oidc.sign(oidc.claims(exp=None)), "'exp'"),
        (oidc.sign(oidc.claims(nbf=now + 600)), "'nbf'"),
        (oidc.sign(oidc.claims(iss="https://issuer.invalid")), "'iss'"),
        (oidc.sign(oidc.claims(aud=CLIENT_ID)), "'aud'"),
        (oidc.sign(oidc.claims(aud=None)), "'aud'"),
        (oidc.sign(oidc.claims(sub=None)), "'sub'"),
        (oidc.sign(oidc.claims(), new_key()), "provider's keys"),
        (oidc.sign(oidc.claims())[:-8] + "AAAAAAAA", "provider's keys"),
        (unsigned(oidc.claims()), "accepted algorithm"),
        (
            jwt.encode({"alg": "HS256", "kid": oidc.key.kid}, oidc.claims(), shared_secret),
            "accepted algorithm",
        ),
        ("W10.W10.W10", "malformed"),
        ("nonsense", "malformed"),
    ]:
        code, message = await refusal(site, token)
        assert code == "UNAUTHENTICATED" and cause in message, (cause, message)
    assert await superuser.fetchval("select count(*) from users") == 0


async def test_keys_are_cached_and_rotation_is_followed(site, oidc):
    old = oidc.sign(oidc.claims())
    answers = [await site.data(VIEWER, token=old) for _ in range(3)]
    assert oidc.requests.count("/jwks") == 1

    oidc.key = new_key()

    assert await site.data(VIEWER, token=oidc.sign(oidc.claims())) == answers[0]
    assert (await refusal(site, old))[0] == "UNAUTHENTICATED"


async def test_unknown_keys_do_not_flood_the_provider(provider_settings, start_api, oidc):
    provider_settings(oidc_refetch_seconds="600")
    api = start_api()
    for _ in range(5):
        assert (await refusal(api, oidc.sign(oidc.claims(), new_key())))[0] == "UNAUTHENTICATED"
    assert oidc.requests.count("/jwks") == 1


async def test_an_outage_is_bridged_by_the_last_keys_or_else_named(provider_settings, start_api, oidc):
    provider_settings(oidc_cache_seconds="0")
    warm, cold, token = start_api(), start_api(), oidc.sign(oidc.claims())
    before = await warm.data(VIEWER, token=token)
    oidc.stop()

    assert await warm.data(VIEWER, token=token) == before
    code, message = await refusal(cold, token)
    assert code == "UNAVAILABLE" and "could not be reached" in message
    for path, status in (("/account", 503), ("/nowhere", 404)):
        assert (await cold.http.get(path, headers={"Authorization": f"Bearer {token}"})).status_code == status


async def test_without_an_audience_no_jwt_is_taken(provider_settings, start_api, oidc):
    provider_settings(oidc_audience="")
    assert (await refusal(start_api(), oidc.sign(oidc.claims())))[0] == "UNAUTHENTICATED"


async def test_an_old_token_does_not_bring_a_deleted_account_back(site, oidc):
    token = oidc.sign(oidc.claims())
    before = await site.data(VIEWER, token=token)
    await site.data('mutation { deleteAccount(input: {login: "member"}) { deleted } }', token=token)

    assert "was deleted" in (await refusal(site, token))[1]
    after = await site.data(VIEWER, token=oidc.sign(oidc.claims(iat=int(time.time()) + 2)))
    assert after["viewer"]["user"]["id"] != before["viewer"]["user"]["id"]


async def test_only_the_use_that_makes_the_account_drops_cached_responses(site, oidc):
    changes = []
    site.app.state.services.db.on_change.append(changes.append)
    for _ in range(2):
        await site.data(VIEWER, token=oidc.sign(oidc.claims()))
    assert changes == [{"people", "users"}]
