"""The leaderboard's rows give the digests that KernelIndex gives."""

import hashlib
import json

import zstandard

from kernelgraph.domain.catalog.speed_of_light import suite_bound
from kernelgraph.domain.manifests import Manifest
from kernelgraph.formats.sources import sol_api
from kernelgraph.formats.sources.sol_manifests import benchmark_of, submission_of
from tests.support.sources import kernel, submission


def test_a_case_is_named_by_the_apis_spelling_and_its_axes_are_lower_case():
    benchmark = benchmark_of(kernel())
    assert benchmark.suite.spec["cases"][0] == {
        "externalId": hashlib.sha256(b'{"d":64,"N_rows":1}').hexdigest()[:12],
        "axes": {"n_rows": 1, "d": 64},
    }
    assert benchmark.operation.spec["family"] == "normalization"
    assert benchmark_of(kernel(reference="def run(): ...")).operation == benchmark.operation
    assert benchmark_of(kernel(gpu_types=["B200", "H100"])).bounds is None


def test_the_real_kernel_and_every_run_of_the_catalog_keep_their_digests(shared_data):
    real = benchmark_of(json.loads((shared_data / "sol-api/kernel-4.json").read_text())["data"])
    assert (real.operation.digest[7:19], real.suite.digest[7:19]) == ("2bef7b0c188a", "40b67b78664f")
    assert round(suite_bound(real.bounds.case_ns)) == 22_395
    sample = json.loads((shared_data / "runs/sol-submission-4478.json").read_text(encoding="utf-8"))["run"]
    answer = submission(
        4478,
        username="wychi888",
        evaluation_stack_version="v1.0",
        finished_at=sample["spec"]["observedAt"].removesuffix("Z"),
        worker_id=sample["metadata"]["labels"]["worker"],
        **sample["spec"]["sourceNative"]["metrics"],
    )
    assert submission_of(real, sol_api.RESULT.check(answer)).document.run.document == sample

    with zstandard.open(shared_data / "catalog.jsonl.zst", "rt", encoding="utf-8") as lines:
        wanted = ("sol-submission-", "sol_execbench_eval", '"semanticDigest"')
        rows = [json.loads(line)["row"] for line in lines if any(word in line for word in wanted)]
    columns = ("semanticDigest", "implementationDigest", "workloadDigest")
    manifests = {row[name]: row["manifest"] for row in rows for name in columns if name in row}
    runs = [
        row
        for row in rows
        if "runDigest" in row and row["manifest"]["run"]["metadata"]["name"].startswith("sol-submission-")
    ]
    assert len(runs) == 705
    for row in runs:
        spec = row["manifest"]["run"]["spec"]
        suite, native = manifests[spec["workloadDigest"]], spec["sourceNative"]
        operation = manifests[suite["spec"]["operationSpecDigest"]]
        benchmark = real._replace(
            name=native["benchmark"],
            operation=Manifest.from_text(json.dumps(operation)),
            suite=Manifest.from_text(json.dumps(suite)),
        )
        answer = submission(
            int(native["externalId"]),
            username=manifests[spec["implementationDigest"]]["metadata"]["authors"][0]["name"],
            evaluation_stack_version=row["manifest"]["protocol"]["spec"]["harness"]["version"],
            finished_at=spec["observedAt"].replace("Z", "999"),
            **native["metrics"],
        )
        assert submission_of(benchmark, sol_api.RESULT.check(answer)).document.run.digest == row["runDigest"]
