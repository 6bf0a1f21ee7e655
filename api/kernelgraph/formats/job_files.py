"""The file that tells an operator's command which run to rerun."""

from collections.abc import Mapping
from typing import Any

from kernelgraph.domain.evidence.levels import cited_sources
from kernelgraph.formats.traces.reruns import RUN_FIELDS

# What `job_document` and `read_rerun` need of a Run.
JOB_FIELDS = f"digest permalink artifacts {{ digest uri stored }} {RUN_FIELDS}"


def job_document(run: Mapping[str, Any]) -> dict[str, Any]:
    implementation, workload = run["implementation"]["manifest"], run["workload"]["manifest"]
    revision, spec = implementation["spec"]["projectRevision"], workload["spec"]
    artifacts = {artifact["digest"]: artifact for artifact in run["artifacts"]}
    files = [
        {"role": role, "digest": digest, "uri": None, "stored": False} | artifacts.get(digest, {})
        for role, digest in cited_sources(implementation["spec"]).items()
    ]
    return {
        "version": 1,
        "digest": run["digest"],
        "permalink": run["permalink"],
        **run["manifest"],
        "operation": run["operation"] and run["operation"]["manifest"],
        "workload": workload,
        "implementation": implementation,
        "cases": spec.get("cases") or [{"axes": spec["axes"]}],
        "source": {
            "repository": revision.get("repository"),
            "commit": revision.get("commit"),
            "files": files,
        },
    }
