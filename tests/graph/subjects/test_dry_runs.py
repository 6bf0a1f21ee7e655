"""Dry runs, and uploads that are refused, are capped and bounded."""

import json

from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.catalog.measurements import Direction
from kernelgraph.domain.evidence.implausible_values import landmarks, value_warnings
from tests.builders import ranked_bundle

SUBMIT = """mutation ($text: String!, $dry: Boolean!) {
  submitRuns(input: {document: $text, dryRun: $dry}) { userErrors { code message } } }"""
ATTEST = """mutation ($run: ID!, $trace: String, $dry: Boolean!) {
  postAttestation(input: {run: $run, type: REPRODUCED, body: "Made up.", trace: $trace, dryRun: $dry}) {
    userErrors { code message } } }"""
VALID = json.dumps(ranked_bundle(5))


async def fault(api, token, mutation, **variables):
    [payload] = (await api.data(mutation, variables, token=token)).values()
    return next((f"{each['code']} {each['message']}" for each in payload["userErrors"]), None)


async def test_dry_runs_share_a_cap_that_failures_use_up_too(start_api, make_token, publish):
    [run] = (await publish(ranked_bundle(1))).new_runs
    api, token = start_api(dry_runs_per_day=3), await make_token("member")
    assert await fault(api, token, SUBMIT, text=VALID, dry=True) is None
    assert "INVALID" in await fault(api, token, SUBMIT, text="{", dry=True)
    assert await fault(api, token, ATTEST, run=run.digest, dry=True) is None
    refusal = "RATE_LIMITED The limit is 3 dry runs in 24 hours (KERNELGRAPH_DRY_RUNS_PER_DAY)"
    assert refusal in await fault(api, token, SUBMIT, text=VALID, dry=True)
    assert refusal in await fault(api, token, ATTEST, run=run.digest, dry=True)
    assert await fault(api, token, SUBMIT, text=VALID, dry=False) is None
    assert await fault(api, await make_token("other"), SUBMIT, text=VALID, dry=True) is None


async def test_refused_uploads_are_no_way_around_the_cap(start_api, make_token, publish):
    [run] = (await publish(ranked_bundle(1))).new_runs
    api = start_api(dry_runs_per_day=1, submissions_per_day=1, attestations_per_day=1)
    token = await make_token("member")
    for mutation, sent in ((SUBMIT, {"text": "{"}), (ATTEST, {"run": run.digest, "trace": "{" * 10_001})):
        codes = [(await fault(api, token, mutation, dry=False, **sent)).split()[0] for _ in range(3)]
        assert codes == ["INVALID", "INVALID", "RATE_LIMITED"]


async def test_megabytes_of_tiny_values_are_refused_unparsed(api, make_token, publish):
    [run] = (await publish(ranked_bundle(1))).new_runs
    token, text = await make_token("member"), '{"a":[' + "1.5," * 1_900_000 + "1]}"
    assert "over 750,000" in await fault(api, token, SUBMIT, text=text, dry=True)
    assert "over 750,000" in await fault(api, token, ATTEST, run=run.digest, trace=text, dry=True)


@given(st.integers(0, 10**7), st.lists(st.integers(-5, 10**4)), st.sampled_from(Direction))
def test_a_preview_needs_three_values_of_a_group(value, group, direction):
    assert len(landmarks(group)) <= 3
    assert value_warnings(value, landmarks(group), direction) == value_warnings(value, group, direction)
