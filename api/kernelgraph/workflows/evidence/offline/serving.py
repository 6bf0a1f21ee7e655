"""Checks the group keys and ranks of an export's serving runs."""

from collections.abc import Iterator

from kernelgraph.domain.catalog.serving import Entrant, serving_ranks
from kernelgraph.domain.manifests import Kind
from kernelgraph.workflows.evidence.offline.checks import compare_claims
from kernelgraph.workflows.evidence.offline.contents import Contents
from kernelgraph.workflows.serving.publishing import facts_with


def check_serving(contents: Contents) -> Iterator[str]:
    parts = contents.serving_parts
    replaced = {entry.supersedes_row_id for entry, _ in contents.serving_runs} - {None}
    entrants = []
    for entry, stated_key in contents.serving_runs:
        run, spec = entry.manifest, entry.manifest.spec
        facts = facts_with(
            run.text,
            {
                "model_manifest": parts.get((Kind.MODEL, spec["modelDigest"])),
                "configuration_manifest": parts.get(
                    (Kind.SERVING_CONFIGURATION, spec["configurationDigest"])
                ),
                "workload_manifest": parts.get((Kind.SERVING_WORKLOAD, spec["workloadDigest"])),
            },
        )
        if facts is None:
            if contents.has_evidence:
                yield f"serving run {run.digest}: its model, configuration or workload is not in the export"
            continue
        if stated_key not in (None, facts.group_key):
            yield f"serving run {run.digest}: cohortKey is {stated_key} and should be {facts.group_key}"
        retracted, superseded = entry.retracted_at is not None, entry.row_id in replaced
        entrants.append(Entrant(run.digest, facts.group_key, facts.throughput, retracted, superseded))
    if contents.has_evidence:
        ranks = serving_ranks(entrants)
        digests = (entry.manifest.digest for entry, _ in contents.serving_runs)
        due: dict[str, dict[str, object]] = {digest: {"rank": ranks.get(digest)} for digest in digests}
        yield from compare_claims("serving run", contents.evidence["claimed_serving_ranks"], due)
