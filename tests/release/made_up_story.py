"""Fills every table with made-up rows, through the command line, GraphQL and sign-in alone."""

import json
from uuid import UUID

import httpx2
from graphql import build_schema

from tests import builders as b
from tests.formats.traces import samples
from tests.support import serving, sources
from tests.support.evidence import Machine
from tests.support.receiver import receiving
from tests.support.runner_jobs import JobClient, Worker
from tests.support.waiting import wait_until

WHY = "Made up for a test."


def described(manifest):
    more = {"description": f'{WHY}\n<b>"µ"</b>', "labels": {"round": "one"}}
    manifest["metadata"] |= more | {"sourceRefs": [{"url": "https://example.org/ref"}]}
    return manifest


def detailed_bundle():
    """Two runs whose manifests have the optional parts too, of an operation that equals the default one."""
    site, commit = "https://example.org/detailed", "a" * 40
    operation = described(
        b.operation("scale-again", "Scale, again", family="scale", reference={"language": "c"})
    )
    workload = described(b.workload(2**33, of=operation))
    protocol = b.protocol(
        "2.0",
        name="careful",
        correctness={"reference": "torch", "comparator": "allclose"},
        comparability={"family": "careful", "notes": WHY},
    )
    software = {"driver": "580.1", "cudaToolkit": "13.0", "libraries": {"triton": "3.4", "cudnn": "9"}}
    kernels = [
        described(
            b.implementation(
                f"detailed-{number}",
                of=operation,
                projectRevision={"repository": site, "commit": commit, "version": str(number)},
                licensing={"declared": "MIT"},
            )
        )
        for number in range(2)
    ]
    errors = {"maximumAbsoluteError": 1e-7, "maximumRelativeError": 0.1 + 0.2, "matchedRatio": 1}
    runs = [
        b.run_document(
            name=f"detailed-{number}",
            implementation=kernel,
            workload=workload,
            protocol=protocol,
            environment=b.environment(name="detailed", software=software),
            observed_at=f"2026-03-0{number + 1}T12:00:00.120Z",
            correctness={"comparator": "allclose"} | errors,
            timing={"primaryStatistic": "median", "samples": 50, "latencyNs": {"median": 3 * 10**9 - number}},
            measurements=[{"metric": "bandwidth", "unit": "gb_s", "statistic": "mean", "value": 1e21}],
        )
        for number, kernel in enumerate(kernels)
    ]
    described(runs[0]["run"])
    return b.bundle(
        projects=[b.project("detailed", repository=site, homepage=f"{site}/home")],
        operations=[operation],
        workloads=[workload],
        implementations=[("detailed", kernel) for kernel in kernels],
        runs=runs,
    )


class Story:
    def __init__(self, api, cli, provider):
        self.api, self.cli, self.provider = api, cli, provider
        self.schema = build_schema(cli("schema"))
        self.mutations = self.schema.mutation_type.fields
        self.admin = self.token("admin", "--role", "ADMIN")
        self.member, self.other = self.token("member"), self.token("other")
        self.maintainer = self.token("maintainer")
        self.ranked = b.ranked_bundle(1000, 2000, 2000, 3000, 4000, 500, open_source=True, logs=True)
        self.runs = self.ranked["runs"]
        self.on_h100 = b.run_document(7000, name="run-0", environment=b.environment("NVIDIA H100"))
        self.protocol = b.digest(b.protocol())
        self.digests = [b.digest(run) for run in self.runs]
        self.kernels = [run["run"]["spec"]["implementationDigest"] for run in self.runs]
        self.before_reruns = None

    def token(self, *arguments):
        return self.cli("token", "create", *arguments).strip()

    async def do(self, token, mutation, result=None, /, **fields):
        """Runs a mutation that must succeed, and gives the id of its `result`."""
        selection = f"{result} {{ id }}" if result else ""
        query = f"""mutation($input: {self.mutations[mutation].args["input"].type}) {{
          done: {mutation}(input: $input) {{ {selection} userErrors {{ message }} }}
        }}"""
        done = (await self.api.data(query, {"input": fields}, token=token))["done"]
        assert not done["userErrors"], (mutation, done)
        return result and done[result]["id"]

    async def tell(self, scratch):
        self.import_catalog(scratch / "catalog.jsonl")
        await self.submit()
        await self.follow_and_claim()
        self.before_reruns = (await self.api.data("{ latestPublicationAt }"))["latestPublicationAt"]
        await self.rerun()
        await self.hand_out_jobs()
        await self.attest()
        await self.report_and_correct()
        await self.advise()
        await self.manage_accounts()

    def import_catalog(self, file):
        source = {"url": "https://example.org", "license": "CC0-1.0", "attribution": WHY}
        failed = b.run_document(None, name="failed", status="incorrect_numerical")
        others = [
            self.on_h100,
            b.run_document(900, name="on-a-suite", title="Ünïcode, 'quotes' and \\", workload=b.suite()),
            b.run_document(1500, name="with-an-interval", interval=(1400, 1600)),
            b.run_document(800, name="of-an-unknown-workload", workload=b.workload(7)),
        ]
        lines = b.json_lines(
            self.ranked,
            b.bundle(workloads=[b.suite()], runs=others),
            detailed_bundle(),
            samples.leaderboard(),
            b.row("sources", id="source", slug="made-up", name="Made-up source", policy=source),
            b.row("operations", id="operation", manifest=b.operation(), tags=["made-up", "model:tiny-1b"]),
            b.row("operation_aliases", operationId="operation", alias="multiply"),
            b.row("benchmark_runs", id=str(UUID(int=1)), sourceId="source", manifest=failed),
        )
        file.write_text(lines, encoding="utf-8")
        self.cli("import", file)
        corrected = [
            serving.run(7, 150, retractedAt=b.OBSERVED_AT, retractionReason=WHY),
            serving.run(8, 120, supersedesId="4"),
        ]
        file.write_text(b.json_lines(*serving.PARTS, *serving.RUNS, *corrected), encoding="utf-8")
        self.cli("import", file)

    def sync(self):
        with sources.fake_source() as source:
            source.submissions = [
                sources.submission(1),
                sources.submission(2, 0.04, finished_at="2026-03-02T12:00:00"),
                sources.submission(3, 0.01, finished_at="2026-03-03T12:00:00"),
            ]
            self.cli("sync", "sol-execbench", "--base-url", source.url)

    async def follow_and_claim(self):
        found = await self.api.data(
            "query($run: ID!) { run(id: $run) { id operation { id } standing { group { id } } } }",
            {"run": self.digests[0]},
        )
        for subject in (found["run"], found["run"]["operation"], found["run"]["standing"]["group"]):
            await self.do(self.member, "follow", subject=subject["id"])

        async def claim(number):
            fields = {"project": f"project-{number}", "detail": WHY, "evidenceUrl": "https://example.org/me"}
            return await self.do(self.maintainer, "claimProject", "projectClaim", **fields)

        first, last, revoked, rejected, _pending = [await claim(number) for number in (0, 5, 1, 2, 3)]
        for approved in (first, last, revoked):
            await self.do(self.admin, "approveProjectClaim", projectClaim=approved, note="")
        await self.do(self.admin, "revokeProjectClaim", projectClaim=revoked, note=WHY)
        await self.do(self.admin, "rejectProjectClaim", projectClaim=rejected, note=WHY)
        await self.do(self.admin, "renameProject", project="project-1", name="Renamed <One>", reason=WHY)

    async def submit(self):
        async def offer(document, **fields):
            return await self.do(self.member, "submitRuns", "submission", document=document, **fields)

        files = {"definition.json": samples.definition(), "solution.json": samples.solution()}
        traced = await offer(
            samples.lines(samples.trace(8, log=samples.FALLBACK_LOG), samples.trace(16)),
            files=[{"name": name, "content": json.dumps(content)} for name, content in files.items()],
            harness="sol-execbench",
            timezone="Asia/Tokyo",
        )
        await self.do(self.admin, "acceptSubmission", submission=traced, note=WHY)

        # It cites the log that the traces stored, which makes it REPRODUCIBLE.
        found = await self.api.data("{ runs(first: 100) { nodes { artifacts { role digest stored } } } }")
        stored = [each for run in found["runs"]["nodes"] for each in run["artifacts"] if each["stored"]]
        log = next(each["digest"] for each in stored if "log" in each["role"].lower())
        kernel = b.implementation("submitted", open_source=True)
        run = b.run_document(1200, name="submitted", implementation=kernel, logs=log)
        bundle = b.bundle(
            projects=[b.project("newcomer")], implementations=[("newcomer", kernel)], runs=[run]
        )
        await self.do(self.admin, "acceptSubmission", submission=await offer(json.dumps(bundle)), note="")

        for mutation in ("withholdArtifact", "restoreArtifact"):
            await self.do(self.admin, mutation, digest=log, reason=WHY)

        rejected, withdrawn, _pending, _also_pending = [
            await offer(json.dumps(b.run_document(1300 + number, name=f"offer-{number}")))
            for number in range(4)
        ]
        await self.do(self.admin, "rejectSubmission", submission=rejected, note=WHY)
        await self.do(self.member, "withdrawSubmission", submission=withdrawn)

    async def rerun(self):
        first, second, revoked = machines = Machine(), Machine(), Machine()
        for machine, name in zip(machines, "abc", strict=True):
            fields = {"name": f"runner-{name}", "operator": f"Made-up lab {name}"}
            machine.id = await self.do(
                self.admin, "registerRunner", "runner", publicKey=machine.public_key, **fields
            )

        async def record(machine, run, latency, **changes):
            await self.do(self.admin, "recordRerun", envelope=machine.rerun(run, latency, **changes))

        await record(first, self.runs[0], 1010)
        await record(second, self.runs[0], 990, day=2)
        await record(first, self.runs[1], 2300)
        await record(revoked, self.runs[2], 2000)
        await record(first, self.on_h100, 7000, environment=b.environment("NVIDIA H100 80GB HBM3"))
        await record(first, self.runs[3], 3000, environment=b.environment("NVIDIA A100"))
        for tolerance in (0.3, 0.2):
            await self.do(self.admin, "setTolerance", protocol=self.protocol, tolerance=tolerance, reason=WHY)
        await record(second, self.runs[3], 3450, day=3)
        await record(second, self.runs[4], 2000, day=3)
        await record(second, self.runs[5], None, day=3, status="incorrect_numerical")
        await self.do(self.admin, "revokeRunner", runner=revoked.id, reason=WHY)

    async def hand_out_jobs(self):
        """Every job ends, since a lease would lapse with time."""
        worker = Worker(JobClient(self.api), await JobClient(self.api, self.admin).register("runner-d"))
        for run in self.digests[1:3]:
            await self.do(self.admin, "requestRerun", run=run, reason=WHY)
        assert await worker.take()
        assert await worker.release(WHY) == "OK"
        title = await worker.take()
        await worker.measure(next(run for run in self.runs if run["run"]["metadata"]["name"] == title), 2010)
        await self.do(self.admin, "requestRerun", run=self.digests[3], reason=WHY)

    async def attest(self):
        async def post(token, type, run=0, **fields):
            fields |= {"run": b.digest(self.runs[run]), "type": type, "body": WHY}
            return await self.do(token, "postAttestation", "attestation", **fields)

        answered = await post(self.member, "REPRODUCED", observed="1.05 µs", idempotencyKey="first")
        await post(self.other, "REGRESSION_OBSERVED", observed="3 µs", evidenceUrl="https://example.org/log")
        trace = samples.trace(ms=0.002, definition="scale", workload={"axes": {"rows": 1024}, "inputs": {}})
        await post(self.member, "REPRODUCED", 1, trace=samples.lines(trace))
        withdrawn = await post(self.member, "ENVIRONMENT_NOTE", 2, environmentSummary="A made-up machine")
        await self.do(self.member, "withdrawAttestation", attestation=withdrawn)
        hidden = await post(self.other, "COULD_NOT_REPRODUCE", 2, observed="9 ms")
        restored = await post(self.other, "REPRODUCED", 3, observed="1 µs")
        await post(self.maintainer, "ENVIRONMENT_NOTE", environmentSummary="The maintainer's machine")
        await self.reply(answered)
        for attestation in (hidden, restored):
            await self.do(self.admin, "hideAttestation", attestation=attestation, reason=WHY)
        await self.do(self.admin, "restoreAttestation", attestation=restored, reason=WHY)

    async def reply(self, attestation):
        _shown, _answer, hidden, withdrawn = [
            await self.do(token, "replyToAttestation", "reply", attestation=attestation, body=f"Reply {n}.")
            for n, token in enumerate((self.maintainer, self.member, self.maintainer, self.member))
        ]
        await self.do(self.admin, "hideReply", reply=hidden, reason=WHY)
        await self.do(self.member, "withdrawReply", reply=withdrawn)

    async def report_and_correct(self):
        reasons = ["INCORRECT_RESULT", "SUSPECTED_REWARD_HACK", "WRONG_ATTRIBUTION", "LICENSE_ISSUE", "OTHER"]
        hacked = b.digest(self.runs[5])
        resolved, dismissed, withdrawn, claimed, _open = [
            await self.do(self.member, "reportIssue", "issueReport", run=hacked, reason=reason, detail=WHY)
            for reason in reasons
        ]
        for report in (resolved, claimed):
            await self.do(self.admin, "claimIssueReport", issueReport=report)
        for token in (self.admin, self.member):
            await self.do(token, "commentOnIssueReport", issueReport=resolved, body=WHY)
        inquiry = await self.do(self.admin, "askMaintainers", "inquiry", issueReport=claimed, question=WHY)
        await self.do(self.maintainer, "answerInquiry", inquiry=inquiry, body=WHY)
        await self.do(self.admin, "retractRun", run=hacked, reason=WHY, issueReport=resolved)
        await self.do(self.maintainer, "addStatement", run=hacked, body=WHY)
        await self.do(self.admin, "resolveIssueReport", issueReport=resolved, note=WHY)
        await self.do(self.admin, "dismissIssueReport", issueReport=dismissed, note=WHY)
        await self.do(self.member, "withdrawIssueReport", issueReport=withdrawn)
        old, new = b.digest(self.runs[4]), b.digest(self.runs[3])
        await self.do(self.admin, "supersedeRun", run=old, replacement=new, reason=WHY)

    async def advise(self):
        fields = {"protocol": self.protocol, "title": "A made-up flaw", "body": WHY}
        withdrawn = await self.do(self.admin, "issueAdvisory", "advisory", **fields)
        narrow = {"operation": "scale", "observedBefore": "2026-03-01T12:02:30Z"}
        await self.do(self.admin, "issueAdvisory", **fields | narrow)
        with receiving() as receiver:
            # The receiver will be gone, so it takes one kind of event, which no test of the release causes.
            self.cli("webhook", "add", receiver.url, "--kind", "ADVISORY_WITHDRAWN")
            await self.do(self.admin, "withdrawAdvisory", advisory=withdrawn, reason=WHY)
            wait_until(
                lambda: receiver.received and "0 pending" in self.cli("webhook", "list"), "it is delivered"
            )

    async def manage_accounts(self):
        async def id_of(token):
            return (await self.api.data("{ viewer { user { id } } }", token=token))["viewer"]["user"]["id"]

        member, other = await id_of(self.member), await id_of(self.other)
        for role in ("CURATOR", "MODERATOR"):
            await self.do(self.admin, "grantRole", user=member, role=role)
        await self.do(self.admin, "revokeRole", user=member, role="MODERATOR")
        for mutation in ("suspendUser", "reinstateUser", "suspendUser"):
            await self.do(self.admin, mutation, user=other, reason=WHY)
        child = await self.do(self.admin, "createApiToken", "apiToken", name="script", roles=["CURATOR"])
        await self.do(self.admin, "revokeApiToken", apiToken=child)

        leaver = self.token("leaver", "--days", "30")
        await self.do(leaver, "postAttestation", run=b.digest(self.runs[0]), type="REPRODUCED", body=WHY)
        await self.do(leaver, "deleteAccount", login="leaver")

        for login, name in (("visitor", "A Made-up Visitor"), ("mailbox", "mailbox@example.org")):
            self.provider.person = {"sub": f"subject-{login}", "preferred_username": login, "name": name}
            with httpx2.Client(base_url=self.api.url, trust_env=False) as browser:
                browser.get("/auth/oidc", follow_redirects=True).raise_for_status()
        # A sign-in that never comes back from its provider.
        await self.api.http.get("/auth/oidc")
        # A link that nobody follows, and a form that is kept while its sender signs in.
        self.cli("sign-in", "invited")
        form = {"form_key": "made-up", "form_page": "/submit", "document": WHY}
        await self.api.http.post("/submit", data=form)
