"""Serving runs: which ones are compared, by what, and how they are credited."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from kernelgraph.domain.canonical import digest_of
from kernelgraph.domain.catalog.measurements import Measurement, all_measurements
from kernelgraph.domain.manifests import Manifest

Spec: TypeAlias = Mapping[str, Any]

_HEADLINE_METRIC = "output_token_throughput_tps"


class ServingFacts(NamedTuple):
    """What is stored beside a run's manifest, to find and rank it by."""

    group_key: str
    model: str
    model_slug: str
    benchmark: str | None
    scenario: str | None
    accelerator: str
    throughput: float | None


class Entrant(NamedTuple):
    """All that decides a serving run's rank."""

    digest: str
    group_key: str
    throughput: float | None
    retracted: bool
    superseded: bool


class Credit(NamedTuple):
    """What MLCommons asks to be shown with a result."""

    round: str
    division: str
    submitter: str | None
    system: str | None
    entry_id: str


def facts_of(run: Spec, model: Manifest, workload: Spec) -> ServingFacts:
    native, measured = run.get("sourceNative", {}), throughput(run)
    return ServingFacts(
        group_key=group_key(run, model.spec, workload),
        model=model.spec["model"],
        model_slug=model.name,
        benchmark=native.get("benchmark"),
        scenario=native.get("scenario"),
        accelerator=run["topology"]["acceleratorModel"],
        throughput=float(measured.value) if measured and run["status"] == "valid" else None,
    )


def group_key(run: Spec, model: Spec, workload: Spec) -> str:
    """The same in every catalog."""
    harness, topology = run["harness"], run["topology"]
    protocol = (
        harness["name"],
        harness["version"],
        run.get("placement", "unspecified"),
        "streaming" if workload["streaming"] else "non_streaming",
        workload["loadGeneration"],
    )
    hardware = (
        topology.get("acceleratorVendor", "unknown"),
        topology["acceleratorModel"],
        f"{topology['acceleratorsPerNode']}x{topology['nodeCount']}",
        topology.get("interconnect", "unspecified"),
    )
    metrics = {f"{each['metric']}·{each['statistic']}" for each in run["measurements"]}
    return digest_of(
        {
            "modelDigest": run["modelDigest"],
            "tokenizer": model.get("tokenizer", {}).get("name"),
            "workloadDigest": run["workloadDigest"],
            "qualityPolicy": run["qualityPolicy"],
            "protocolKey": "/".join(protocol),
            "topologyKey": "/".join(hardware),
            "metricSetKey": ",".join(sorted(metrics)),
        }
    )


def throughput(run: Spec) -> Measurement | None:
    """What a run ranks by. It is chosen by name, so that all runs of a group rank by the same one."""
    return min(
        (each for each in all_measurements(run) if "throughput" in each.metric),
        key=lambda each: (each.metric != _HEADLINE_METRIC, each.metric, each.statistic),
        default=None,
    )


def serving_ranks(runs: Sequence[Entrant]) -> dict[str, int | None]:
    """By digest, each run's dense rank in its group. None if it is invalid, retracted or superseded."""
    groups: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for run in runs:
        if run.throughput is not None and not (run.retracted or run.superseded):
            groups[run.group_key][run.digest] = run.throughput
    ranks: dict[str, int | None] = dict.fromkeys(run.digest for run in runs)
    for values in groups.values():
        places = {value: rank for rank, value in enumerate(sorted(set(values.values()), reverse=True), 1)}
        ranks |= {digest: places[value] for digest, value in values.items()}
    return ranks


def credit_of(run: Spec, configuration: Spec, stack: Spec | None) -> Credit | None:
    """None for a run that names no source. An external id is the round and the entry, as in v5.1/5.1-0001."""
    if (native := run.get("sourceNative")) is None:
        return None
    round_name, _, entry_id = native["externalId"].rpartition("/")
    return Credit(
        round=round_name or run["harness"]["version"],
        division=native["division"],
        submitter=stack["project"]["name"].removesuffix(" (MLPerf submitter)") if stack else None,
        system=configuration.get("options", {}).get("system"),
        entry_id=entry_id,
    )
