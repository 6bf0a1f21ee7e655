import asyncio
import base64
import copy
import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from securesystemslib import dsse
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import CryptoSigner, SSlibKey

from tests.builders import digest, environment, ranked_bundle, run_document
from tests.support.callers import outcome
from tests.support.evidence import PAYLOAD_TYPE, Machine, rerun_of, statement
from tests.support.guides import text_of

STATE = "evidenceLevel disputed reruns { totalCount } standing { rank outOf }"
HISTORY = "evidenceHistory { at level disputed reason rerun { id } }"


@pytest.fixture
async def machine(admin):
    return await admin.register()


def evidence(rerun):
    return rerun["run"]["evidenceLevel"], rerun["run"]["disputed"]


async def test_a_confirming_rerun_verifies_a_run_and_enters_no_ranking(anyone, runs, machine):
    envelope = machine.rerun(runs[3], 700, environment=environment(software={"driver": "590.1"}))
    rerun = await anyone.record(envelope)

    assert (rerun["agreement"]["verdict"], rerun["agreement"]["ratio"]) == ("BETTER", 0.5)
    assert rerun["agreement"]["differences"] == [
        {"path": "environment.software.driver", "values": [None, "590.1"], "blocksComparison": False}
    ]
    assert (rerun["status"], rerun["gpu"], rerun["observed"]) == ("PASSED", "NVIDIA B200", {"value": 700})
    assert rerun["observedAt"] == "2026-04-01T00:00:00.000Z"
    assert rerun["envelope"] == envelope
    assert await anyone.run(runs[3], STATE) == {
        "evidenceLevel": "VERIFIED",
        "disputed": False,
        "reruns": {"totalCount": 1},
        "standing": {"rank": 3, "outOf": 4},
    }
    found = await anyone.read("query($id: ID!) { runs { totalCount } node(id: $id) { id } }", id=rerun["id"])
    assert found == {"runs": {"totalCount": 4}, "node": {"id": rerun["id"]}}


async def test_levels_and_history_follow_reruns_and_revocations(anyone, admin, runs, machine):
    sibling, stranger = await admin.register("bench-2", " lab  a"), await admin.register("rack-1", "Lab B")
    steps = [
        (machine.rerun(runs[0], 1100, day=1), ("VERIFIED", False)),
        (sibling.rerun(runs[0], 1000, day=2), ("VERIFIED", False)),
        (stranger.rerun(runs[0], 1101, day=3), ("REPORTED", True)),
        (stranger.rerun(runs[0], 990, day=5), ("REPLICATED", False)),
        # It arrives last, but is not this runner's newest.
        (stranger.rerun(runs[0], None, status="timeout", day=4), ("REPLICATED", False)),
    ]
    recorded = [await anyone.record(envelope) for envelope, _ in steps]
    assert [evidence(rerun) for rerun in recorded] == [expected for _, expected in steps]
    for revoked in (stranger, machine, sibling):
        await admin.do("revokeRunner", runner=revoked.id, reason="Its clocks were not locked.")

    run = await anyone.run(runs[0], f"{HISTORY} reruns {{ nodes {{ id }} }}")
    history = run["evidenceHistory"]
    assert [(step["level"], step["disputed"], step["rerun"] and step["rerun"]["id"]) for step in history] == [
        ("REPORTED", False, None),
        ("VERIFIED", False, recorded[0]["id"]),
        ("REPORTED", True, recorded[2]["id"]),
        ("REPLICATED", False, recorded[3]["id"]),
        ("VERIFIED", False, None),
        ("REPORTED", False, None),
    ]
    assert "rack-1 was revoked" in history[4]["reason"]
    instants = [datetime.fromisoformat(step["at"]) for step in history]
    assert instants == sorted(instants)
    assert [node["id"] for node in run["reruns"]["nodes"]] == [rerun["id"] for rerun in reversed(recorded)]


async def test_history_starts_with_the_level_that_a_run_was_published_with(anyone, publish):
    early, late = (
        ranked_bundle(10, open_source=True, logs=True),
        ranked_bundle(20, open_source=True, logs=True),
    )
    await publish(*early["runs"])
    await publish(late)
    for bundle, levels in ((early, ["REPORTED", "REPRODUCIBLE"]), (late, ["REPRODUCIBLE"])):
        history = (await anyone.run(bundle["runs"][0], HISTORY))["evidenceHistory"]
        assert [step["level"] for step in history] == levels
        assert all(step["reason"] for step in history)


async def test_an_independent_implementation_makes_an_envelope_and_checks_the_badge(anyone, admin, runs):
    signer = CryptoSigner.generate_ed25519()
    raw_key = bytes.fromhex(signer.public_key.keyval["public"])
    der = base64.b64encode(bytes.fromhex("302a300506032b6570032100") + raw_key).decode()
    pem = f"-----BEGIN PUBLIC KEY-----\n{der}\n-----END PUBLIC KEY-----\n"
    await admin.do("registerRunner", name="theirs", operator="Lab C", publicKey=pem)
    made = dsse.Envelope(json.dumps(statement(runs[0], rerun_of(runs[0], 1000))).encode(), PAYLOAD_TYPE, {})
    made.sign(signer)
    assert evidence(await anyone.record(made.to_dict())) == ("VERIFIED", False)

    [public] = (await anyone.run(runs[0], "reruns { nodes { envelope runner { publicKey } } }"))["reruns"][
        "nodes"
    ]
    key = SSlibKey.from_crypto(load_pem_public_key(public["runner"]["publicKey"].encode()))
    served = dsse.Envelope.from_dict(public["envelope"])
    assert list(served.verify([key], 1)) == [key.keyid]
    assert f"sha256:{json.loads(served.payload)['subject'][0]['digest']['sha256']}" == digest(runs[0])


async def test_bad_envelopes_are_refused_with_their_cause_and_change_nothing(anyone, admin, runs, machine):
    run, revoked = runs[0], await admin.register("gone")
    await admin.do("revokeRunner", runner=revoked.id, reason="Sold.")
    good, claim = machine.rerun(run, 1000), statement(run, rerun_of(run, 1000))
    soon = (datetime.now(UTC) + timedelta(minutes=30)).strftime("%Y-%m-%dT%H:%M:%SZ")
    mismatched = copy.deepcopy(claim)
    mismatched["predicate"]["environment"] = environment("NVIDIA H100")
    refused = [
        (Machine().rerun(run, 1000), "No registered runner"),
        (good | {"payload": machine.rerun(run, 999)["payload"]}, "altered"),
        (good | {"payload": machine.sign(statement(runs[1], claim["predicate"]))["payload"]}, "altered"),
        (machine.sign(claim, "text/plain") | {"payloadType": PAYLOAD_TYPE}, "altered"),
        (machine.sign(claim, "text/plain"), "payloadType"),
        (revoked.rerun(run, 1000), "revoked"),
        (good | {"signatures": []}, "signatures"),
        (good | {"payload": "not base64!"}, "base64"),
        (good | {"payload": "\0"}, "NUL"),
        (good | {"payload": "A" * 4_400_000}, "KERNELGRAPH_MAX_MANIFEST_BYTES"),
        (json.dumps(good), "expected a DSSE envelope"),
        (machine.sign(b"\xff"), "not valid JSON"),
        (machine.sign(claim | {"predicateType": "urn:other"}), "payload.predicateType"),
        (machine.sign(mismatched), "payload.predicate.run.spec.environmentDigest"),
        (machine.sign(statement(run, run)), "observed after"),
        (machine.rerun(run, 1000, observed_at="2026-01-01T00:00:00Z"), "observed after"),
        (machine.rerun(run, 1000, observed_at=soon), "observedAt"),
    ]
    before = await anyone.run(run, STATE + HISTORY)
    for envelope, cause in refused:
        code, field, message = await anyone.fault("recordRerun", envelope=envelope)
        assert (code, field) == ("INVALID", "envelope"), cause
        assert cause in message
    unknown = machine.rerun(run_document(name="never-published"), 1000)
    assert (await anyone.fault("recordRerun", envelope=unknown))[:2] == ("NOT_FOUND", "envelope")
    assert await anyone.run(run, STATE + HISTORY) == before
    assert evidence(await anyone.record(good)) == ("VERIFIED", False)


async def test_a_rerun_of_one_kernel_aimed_at_another_is_stored_and_changes_nothing(anyone, runs, machine):
    rerun = await anyone.record(machine.sign(statement(runs[2], rerun_of(runs[1], 1200))))
    assert rerun["agreement"]["verdict"] == "NOT_COMPARABLE"
    assert "another implementation" in rerun["agreement"]["reasons"][0]
    assert [(await anyone.run(run, "evidenceLevel"))["evidenceLevel"] for run in runs[1:3]] == [
        "REPORTED"
    ] * 2


async def test_a_replay_in_any_encoding_returns_the_first_result(anyone, runs, machine, superuser):
    envelope = machine.rerun(runs[0], 1000, day=1, title="??????>>>>>>")
    together = await asyncio.gather(*(anyone.record(envelope) for _ in range(4)))
    assert len({rerun["id"] for rerun in together}) == 1
    await anyone.record(machine.rerun(runs[0], 5000, day=2))
    publications = await superuser.fetchval("select count(*) from publications")

    def url_safe(text):
        return text.replace("+", "-").replace("/", "_").rstrip("=")

    assert url_safe(envelope["payload"]) != envelope["payload"].rstrip("=")
    signatures = [{"sig": "AAAA"}, {"keyid": "another", "sig": url_safe(envelope["signatures"][0]["sig"])}]
    again = await anyone.record(
        envelope | {"payload": url_safe(envelope["payload"]), "signatures": signatures, "extra": 1}
    )
    assert (again["id"], again["envelope"]) == (together[0]["id"], envelope)
    assert evidence(again) == ("REPORTED", True)
    assert await superuser.fetchval("select count(*) from publications") == publications


async def test_only_the_signature_says_who_signed_and_nothing_unsigned_is_served(
    anyone, admin, runs, machine
):
    other = await admin.register("bench-2", "Lab B")
    envelope = machine.rerun(runs[0], 1000)
    real = envelope["signatures"][0] | {"keyid": other.id}
    rerun = await anyone.record(envelope | {"note": "unsigned", "signatures": [{"sig": "AAAA"}, real]})
    assert rerun["runner"]["name"] == "bench-1"
    assert rerun["envelope"] == envelope | {"signatures": [real]}


async def test_each_agreement_keeps_the_tolerance_that_it_was_judged_by(
    anyone, curator, member, runs, machine
):
    first = await anyone.record(machine.rerun(runs[0], 1080, day=1))
    protocol = (await anyone.run(runs[0], "protocol { id digest tolerance }"))["protocol"]
    assert protocol["tolerance"] == 0.1
    for name, tolerance in (("digest", 0.5), ("id", 0.05)):
        changed = await curator.do(
            "setTolerance", protocol=protocol[name], tolerance=tolerance, reason="Steady."
        )
        assert changed["protocol"] == {"tolerance": tolerance}
    assert await anyone.run(runs[0], "evidenceLevel") == {"evidenceLevel": "VERIFIED"}

    await anyone.record(machine.rerun(runs[0], 1080, day=2))
    listed = (await anyone.run(runs[0], "reruns { nodes { agreement { verdict tolerance } } }"))["reruns"]
    assert [tuple(node["agreement"].values()) for node in listed["nodes"]] == [
        ("WORSE", 0.05),
        ("AGREES", 0.1),
    ]
    assert (await anyone.record(first["envelope"]))["agreement"] == first["agreement"]

    valid = {"protocol": protocol["id"], "tolerance": 0.2, "reason": "Noisy."}
    for change, fault in (
        ({"tolerance": 5}, ("INVALID", "tolerance")),
        ({"tolerance": -0.1}, ("INVALID", "tolerance")),
        ({"reason": " "}, ("INVALID", "reason")),
        ({"protocol": digest(runs[0])}, ("NOT_FOUND", "protocol")),
    ):
        assert (await curator.fault("setTolerance", **valid | change))[:2] == fault
    assert outcome(await member.send("setTolerance", **valid)) == "FORBIDDEN"


async def test_the_manuals_own_check_passes_a_real_badge_and_fails_an_altered_one(
    anyone, runs, machine, capsys
):
    section = text_of("auditing.md#check-a-badge")
    query, script = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)[:2]
    await anyone.record(machine.rerun(runs[0], 1001))
    [run] = (await anyone.read(query))["runs"]["nodes"]
    exec(script, {"run": copy.deepcopy(run)})
    assert "'median': 1001" in capsys.readouterr().out

    run["reruns"]["nodes"][0]["envelope"]["payload"] = machine.rerun(runs[0], 900)["payload"]
    with pytest.raises(VerificationError):
        exec(script, {"run": run})
