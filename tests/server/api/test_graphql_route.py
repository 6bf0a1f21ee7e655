import asyncio
import hashlib
import json
import subprocess

import pytest

from tests.builders import digest, ranked_bundle
from tests.support.tools import NODE_PROJECT, need

JSON = {"Content-Type": "application/json"}
COUNT = "{ runs { totalCount } }"


def persisted(query):
    return {"persistedQuery": {"version": 1, "sha256Hash": hashlib.sha256(query.encode()).hexdigest()}}


async def test_passes_the_whole_graphql_http_audit(api, node_modules):
    command = [need("node"), NODE_PROJECT / "audit.js", f"{api.url}/graphql"]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True, check=True)
    results = json.loads(done.stdout)
    assert [result for result in results if result["status"] != "ok"] == []
    assert len(results) == 61


async def test_a_malformed_request_gets_a_reason_and_no_server_error(api):
    cursor = '{"query": "query ($c: String) { runs(after: $c) { nodes { id } } }", "variables": {"c": %s}}'
    instant = '{"query": "query ($f: RunFilter) { runs(filter: $f) { totalCount } }", "variables": {"f": %s}}'
    bodies = [
        *("", "1", "null", "[]", '[{"query": "{ __typename }"}]', "{", "[" * 100_000, '{"query": NaN}'),
        *('{"query": ""}', '{"query": "\\ud800"}', '{"query": "{ \\u0000 }"}', '{"query": "{}"}'),
        '{"query": "subscription { runs }"}',
        '{"query": "type A { a: Int }"}',
        '{"query": "query A { __typename } query B { __typename }"}',
        '{"query": "{ __typename }", "operationName": "\\ud800"}',
        '{"query": "{ runs(first: %s) { totalCount } }"}' % ("9" * 5000),
        '{"query": "query ($n: Int) { runs(first: $n) { totalCount } }", "variables": {"n": 1e999}}',
        '{"query": "query ($b: Boolean = true) { __typename @skip(if: $b) }", "variables": {"b": null}}',
        '{"extensions": {"persistedQuery": 1}}',
        '{"query": "{ __typename }", "variables": {"a": [%s0]}}' % ("0," * 200_000),
        *(cursor % value for value in ('"\\u0000"', '"\\udc00"', '"é"', '"W10"', "{}", "1" * 5000)),
        instant % '{"observedAfter": "0001-01-01T00:00:00+23:00"}',
        instant % '{"observedAfter": "2026-13-01T00:00:00Z"}',
        instant % '{"observedAfter": 5}',
    ]
    for body in [*map(str.encode, bodies), b"\xff\xfe{\x00", COUNT.encode("utf-16")]:
        answer = await api.http.post("/graphql", content=body, headers=JSON)
        assert answer.status_code < 500, body[:100]
        assert answer.json()["errors"][0]["extensions"]["code"] != "INTERNAL_SERVER_ERROR", body[:100]
    for query_string in ("query=%ff", "query={__typename}&variables=%5B", "a=1&" * 100, "variables=1"):
        assert (await api.http.get(f"/graphql?{query_string}")).status_code == 400
    assert (await api.http.put("/graphql")).status_code == 405
    assert (await api.http.post("/graphql", data={"query": COUNT})).status_code == 415
    assert (
        await api.http.get("/graphql?query={__typename}", headers={"Accept": "image/png"})
    ).status_code == 406


async def test_a_body_with_a_byte_order_mark_is_read(api):
    answer = await api.http.post(
        "/graphql", content=json.dumps({"query": COUNT}).encode("utf-8-sig"), headers=JSON
    )
    assert answer.json() == {"data": {"runs": {"totalCount": 0}}}


async def test_a_fault_inside_is_logged_and_not_shown(start_api, superuser, capfd):
    api = start_api()
    await superuser.execute("alter table sources rename to hidden_table")
    answer = await api.send("{ sources { slug } }")
    [error] = answer.json()["errors"]
    assert error["extensions"] == {"code": "INTERNAL_SERVER_ERROR"}
    assert "relation" not in answer.text
    logged = [json.loads(line) for line in capfd.readouterr().err.splitlines() if "exception" in line]
    assert 'relation "sources" does not exist' in logged[0]["exception"]
    assert logged[0]["request_id"] == answer.headers["x-request-id"]


async def test_a_bad_token_is_refused_rather_than_taken_as_anonymous(api):
    answer = await api.send(COUNT, token="wrong", headers={"Accept": "application/graphql-response+json"})
    assert answer.status_code == 401
    assert answer.json()["errors"][0]["extensions"]["code"] == "UNAUTHENTICATED"


async def test_get_answers_304_until_the_answer_changes(api, publish):
    first = await api.http.get("/graphql", params={"query": COUNT})
    condition = {"If-None-Match": f'"other", W/{first.headers["etag"]}'}
    again = await api.http.get("/graphql", params={"query": COUNT}, headers=condition)
    assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", first.headers["etag"])
    await publish(ranked_bundle(100))
    changed = await api.http.get("/graphql", params={"query": COUNT}, headers=condition)
    assert changed.json() == {"data": {"runs": {"totalCount": 1}}}


async def test_a_signed_in_answer_is_private(api, make_token):
    headers = {"Authorization": f"Bearer {await make_token('member')}"}
    answer = await api.http.get("/graphql", params={"query": "{ viewer { roles } }"}, headers=headers)
    assert "private" in answer.headers["cache-control"]


async def test_a_persisted_query_is_registered_and_then_sent_by_its_hash(api):
    by_hash = {"extensions": json.dumps(persisted(COUNT))}
    missing = (await api.http.get("/graphql", params=by_hash)).json()["errors"][0]
    assert (missing["message"], missing["extensions"]["code"]) == (
        "PersistedQueryNotFound",
        "PERSISTED_QUERY_NOT_FOUND",
    )
    wrong = await api.http.post("/graphql", json={"query": "{ __typename }", "extensions": persisted(COUNT)})
    assert wrong.status_code == 400
    await api.http.post("/graphql", json={"query": COUNT, "extensions": persisted(COUNT)})
    assert (await api.http.get("/graphql", params=by_hash)).json() == {"data": {"runs": {"totalCount": 0}}}


@pytest.mark.parametrize(
    ("allowed", "answered"),
    [
        ("*", "*"),
        ("https://app.example, https://b.example", "https://app.example"),
        ("https://b.example", None),
    ],
)
async def test_cors_follows_the_setting_and_never_allows_cookies(start_api, allowed, answered):
    api, origin = start_api(cors_origins=allowed), {"Origin": "https://app.example"}
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    for answer in (
        await api.http.options("/graphql", headers=origin | asking),
        await api.send(COUNT, headers=origin),
    ):
        assert answer.headers.get("access-control-allow-origin") == answered
        assert "access-control-allow-credentials" not in answer.headers


async def test_a_browser_is_sent_to_graphiql(api):
    answer = await api.http.get("/graphql", headers={"Accept": "text/html,*/*;q=0.8"})
    assert answer.headers["location"] == "/graphiql"


async def test_only_a_request_that_stored_nothing_is_offered_a_retry(api, publish, make_token, superuser):
    runs = ranked_bundle(100)
    await publish(runs)
    token, variables = await make_token("member"), {"run": digest(runs["runs"][0])}
    await superuser.execute("""
        create function give_up() returns trigger language plpgsql as
            $$ begin raise exception 'full' using errcode = 'disk_full'; end $$;
        create trigger give_up before insert on issue_reports execute function give_up()""")
    attest = 'postAttestation(input: {run: $run, type: REPRODUCED, body: "Same."}) { attestation { id } }'
    report = 'reportIssue(input: {run: $run, reason: OTHER, detail: "Odd."}) { issueReport { id } }'
    for fields, status in ((report, 503), (attest + report, 200)):
        answer = await api.send(f"mutation ($run: ID!) {{ {fields} }}", variables, token=token)
        assert (answer.status_code, answer.json()["errors"][0]["extensions"]["code"]) == (
            status,
            "UNAVAILABLE",
        )
