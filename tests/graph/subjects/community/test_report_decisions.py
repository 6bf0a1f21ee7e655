import json

from tests.builders import digest, run_document
from tests.support.evidence import Client

TIMELINE = "edges { cursor node { kind body actor { login } } } totalCount"


async def test_only_an_admin_handles_a_report_on_a_run_that_they_submitted(api, caller, runs):
    admin, moderator = await caller("admin", "ADMIN"), await caller("moderator", "MODERATOR")
    reporter = await caller("reporter")

    async def report_on_a_run_of(submitter, latency):
        document = run_document(latency, name=f"mine-{latency}")
        sent = await submitter.do("submitRuns", document=json.dumps(document))
        await Client(api, admin.token).do("acceptSubmission", submission=sent["submission"]["id"], note="")
        return (await reporter.report(digest(document)))["id"]

    id = await report_on_a_run_of(moderator, 900)
    assert await moderator.node(id, "IssueReport", "id") is None
    assert await moderator.outcome("claimIssueReport", issueReport=id) == "FORBIDDEN"
    assert await moderator.outcome("resolveIssueReport", issueReport=id, note="Done.") == "FORBIDDEN"
    await moderator.do("deleteAccount", login="moderator")
    returned = await caller("moderator", "MODERATOR")
    [refusal] = (await returned.send("dismissIssueReport", issueReport=id, note="It is fine."))["errors"]
    assert "a run that you submitted" in refusal["message"]

    await (await caller("colleague", "MODERATOR")).do(
        "dismissIssueReport", issueReport=id, note="It is fine."
    )
    await admin.do("dismissIssueReport", issueReport=await report_on_a_run_of(admin, 800), note="It is fine.")


async def test_a_timeline_records_the_retraction_that_cites_it(api, caller, make_token, runs):
    reporter, curator = await caller("reporter"), Client(api, await make_token("curator", "CURATOR"))
    cited, other = (await reporter.report(runs[0]))["id"], (await reporter.report(runs[0], "OTHER"))["id"]
    for dry_run in (True, False):
        await curator.do("retractRun", run=runs[0], reason="All zeros.", issueReport=cited, dryRun=dry_run)
    await reporter.do("commentOnIssueReport", issueReport=cited, body="Thanks.")

    async def timeline(id, window="first: 9"):
        return (await reporter.node(id, "IssueReport", f"timeline({window}) {{ {TIMELINE} }}"))["timeline"]

    edges = (await timeline(cited))["edges"]
    assert [edge["node"] for edge in edges] == [
        {"kind": "OPENED", "body": None, "actor": {"login": "reporter"}},
        {"kind": "RUN_RETRACTED", "body": "All zeros.", "actor": {"login": "curator"}},
        {"kind": "COMMENTED", "body": "Thanks.", "actor": {"login": "reporter"}},
    ]
    assert await timeline(cited, f'after: "{edges[1]["cursor"]}"') == {"edges": edges[2:], "totalCount": 3}
    assert (await timeline(other))["totalCount"] == 1
