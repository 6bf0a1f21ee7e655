"""Matches a harness's traces to the cases of a published run, and aggregates a suite by its rule."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from kernelgraph.domain.agreement import CaseResult
from kernelgraph.domain.axes import axes_text, variable_axes
from kernelgraph.domain.case_inputs import KnownData, declared_axes, disagreements
from kernelgraph.domain.fallback_timer import timer_obstacle
from kernelgraph.domain.gpus import same_gpu
from kernelgraph.domain.measurements import Measurement, primary_measurement
from kernelgraph.domain.statuses import RunStatus
from kernelgraph.domain.traced_cases import TracedCase, fallback_warning, listed, name_key, whole_nanoseconds

Spec = Mapping[str, Any]

_GEOMETRIC_FAMILY = "sol_execbench_leaderboard"
# Names are compared in pairs, so a file with thousands of them must not be.
_MOST_GPU_NAMES = 8
_RULES: dict[str, tuple[str, Callable[[Sequence[float]], float]]] = {
    "geomean": ("geometric mean", statistics.geometric_mean),
    "mean": ("arithmetic mean", statistics.fmean),
    "median": ("median", statistics.median),
    "sum": ("sum", sum),
}


class SolutionUnclear(ValueError):
    """The traces do not determine which solution to use."""


@dataclass(frozen=True)
class PublishedRun:
    """The specs that traces are compared with. The workload and operation may not be published yet."""

    run: Spec
    protocol: Spec
    environment: Spec
    workload: Spec | None
    operation: Spec | None
    operation_names: Sequence[str]
    implementation_names: Sequence[str]
    data: KnownData | None = None

    @classmethod
    def of(cls, manifests: Mapping[str, Any], aliases: Sequence[str] = ()) -> Self:
        """From manifests by role: run, protocol, environment, workload, operation, implementation."""

        def spec(role: str) -> Any:
            return manifests[role]["spec"] if manifests.get(role) else None

        def metadata(role: str) -> Any:
            return manifests[role].get("metadata", {}) if manifests.get(role) else {}

        def names(role: str) -> list[str]:
            return [name for key in ("title", "name") if (name := metadata(role).get(key))]

        native = spec("run").get("sourceNative", {})
        benchmark = native.get("benchmark")
        return cls(
            run=spec("run"),
            protocol=spec("protocol"),
            environment=spec("environment"),
            workload=spec("workload"),
            operation=spec("operation"),
            operation_names=[*names("operation"), *aliases, *([benchmark] if benchmark else [])],
            implementation_names=names("implementation"),
            # The run's own comes first: KernelIndex merges cases that differ only in their data.
            data=KnownData.of_run(metadata("run"), native) or KnownData.of_workload(metadata("workload")),
        )


@dataclass(frozen=True)
class Match:
    """The traces that match a run. `obstacles` say why they cannot be compared with it."""

    traces: Sequence[TracedCase] = ()
    cases: tuple[CaseResult, ...] = ()
    nanoseconds: int | None = None
    obstacles: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # The cases that the harness could not judge.
    unjudged: tuple[CaseResult, ...] = ()
    # In place of `nanoseconds`, for a case that was measured as a bandwidth or a throughput.
    rate: Measurement | None = None

    @property
    def rounding(self) -> float:
        """The share by which the result may be off. No mean or sum is off by more than its worst part."""
        return max((trace.rounding for trace in self.traces), default=0.0)

    @property
    def failed(self) -> list[CaseResult]:
        not_passed = [case for case in self.cases if case.status not in (None, RunStatus.PASSED)]
        return [case for case in not_passed if case not in self.unjudged]

    @property
    def newest(self) -> TracedCase | None:
        return max(_judged(self.traces), key=lambda trace: trace.observed_at, default=None)


def match_traces(published: PublishedRun, traces: Sequence[TracedCase], solution: str | None = None) -> Match:
    """Picks the traces of the run's operation, solution and cases, and aggregates them."""
    names = {name_key(name) for name in published.operation_names}
    if published.workload is None or not names:
        return Match(
            obstacles=("The run's workload or operation is not published, so no case can be matched.",)
        )
    listed_cases = published.workload.get("cases", [published.workload])
    wanted = [case["axes"] for case in listed_cases]
    of_operation = [trace for trace in traces if name_key(trace.definition) in names]
    if not of_operation:
        found = listed(sorted({trace.definition for trace in traces}))
        return Match(
            cases=tuple(CaseResult(axes, None, None) for axes in wanted),
            obstacles=(f"The trace is of another operation: {found}, not {published.operation_names[0]}.",),
        )
    of_solution = _of_solution(of_operation, published.implementation_names, solution)
    candidates = _on_one_gpu(of_solution, gpu_of(published.environment))
    of_shape = _of_each_shape(wanted, candidates, published.operation)
    repeats, other_inputs = _with_the_same_inputs(published, listed_cases, of_shape)
    of_the_cases = _count(repeats)
    repeats, other_timer = _with_the_same_timer(published, repeats)
    used = list({id(trace): trace for group in repeats for trace in group}.values())
    # A harness appends to its file, so an attempt that it could not judge may stand beside one that it did.
    repeats = [_judged(group) for group in repeats]
    cases = tuple(map(_case_result, wanted, repeats))
    faults = [group[0].harness_fault if group else None for group in repeats]
    match = Match(
        traces=used or candidates,
        cases=cases,
        obstacles=(*dict.fromkeys(filter(None, faults)), *_missing(cases), *other_inputs),
        notes=_notes(published, used, repeats, len(traces) - of_the_cases, of_the_cases - len(used)),
        unjudged=tuple(case for case, fault in zip(cases, faults, strict=True) if fault),
    )
    # A failure is a failure by any timer.
    if other_timer and not match.failed:
        return replace(match, obstacles=(*match.obstacles, *other_timer))
    return _aggregated(match, published.workload, published.protocol)


def latency(nanoseconds: int) -> Measurement:
    return Measurement("latency", "mean", "ns", nanoseconds)


def gpu_of(environment: Spec) -> str:
    return str(environment["hardware"]["product"])


def _of_solution(traces: list[TracedCase], runs_names: Sequence[str], chosen: str | None) -> list[TracedCase]:
    present = sorted({trace.solution for trace in traces})
    if chosen is None:
        keys = {name_key(name) for name in runs_names}
        exact = [name for name in present if name in runs_names]
        likely = exact or [name for name in present if name_key(name) in keys] or present
        if len(likely) > 1:
            raise SolutionUnclear(f"The trace holds several solutions ({listed(likely)}). Choose one.")
        [chosen] = likely
    elif chosen not in present:
        raise SolutionUnclear(
            f"The trace has no solution {chosen} of this operation, only {listed(present)}."
        )
    return [trace for trace in traces if trace.solution == chosen]


def _on_one_gpu(traces: list[TracedCase], preferred: str) -> list[TracedCase]:
    """Keep the traces of one GPU, so that no mean mixes GPUs: the run's, or else the most common one."""
    names = [name for name, _ in Counter(gpu_of(trace.environment) for trace in traces).most_common()]
    kept: set[str] = set()
    for name in ([name for name in names if same_gpu(name, preferred)] or names)[:_MOST_GPU_NAMES]:
        if all(same_gpu(name, other) for other in kept):
            kept.add(name)
    return [trace for trace in traces if gpu_of(trace.environment) in kept]


def _judged(traces: Sequence[TracedCase]) -> list[TracedCase]:
    """The traces in which the harness judged the kernel, or all of them if there is none."""
    return [trace for trace in traces if not trace.harness_fault] or list(traces)


def _of_each_shape(
    wanted: Sequence[Mapping[str, int]], traces: Sequence[TracedCase], operation: Spec | None
) -> list[list[TracedCase]]:
    variable = variable_axes(operation["axes"]) if operation else {a for trace in traces for a in trace.axes}
    stated = {name for axes in wanted for name in axes}
    names = sorted(stated.intersection(variable))
    by_shape: defaultdict[tuple[int | None, ...], list[TracedCase]] = defaultdict(list)
    for trace in traces:
        by_shape[tuple(map(declared_axes(trace, operation).get, names))].append(trace)
    return [by_shape[tuple(map(axes.get, names))] for axes in wanted]


def _with_the_same_inputs(
    published: PublishedRun, cases: Sequence[Spec], of_shape: Sequence[Sequence[TracedCase]]
) -> tuple[list[list[TracedCase]], list[str]]:
    """Each case's repeats, and why the first case that is left with none lost its traces."""
    by_id = {case["externalId"]: case for case in cases if "externalId" in case}
    data = None if by_id else published.data

    def faults(trace: TracedCase, case: Spec) -> list[str]:
        # A suite may have several cases of one shape, and then only their ids tell them apart.
        named = by_id.get(trace.uuid, case)
        if named.get("externalId") != case.get("externalId") and named["axes"] == case["axes"]:
            return [f"it is the suite's case {trace.uuid}"]
        return list(disagreements(trace, case, published.operation, data))

    repeats: list[list[TracedCase]] = []
    reasons: list[str] = []
    for case, traces in zip(cases, of_shape, strict=True):
        repeats.append([trace for trace in traces if not faults(trace, case)])
        if traces and not repeats[-1] and not reasons:
            why = listed(faults(traces[0], case))
            reasons.append(f"A trace with ({axes_text(case['axes'])}) is of another case: {why}.")
        if differing := _differing_parameters(repeats[-1]):
            repeats[-1] = []
            reasons = reasons or [
                f"Several cases have ({axes_text(case['axes'])}) and differ in {differing}, "
                "which the run does not state. Keep only one of them in the file."
            ]
    return repeats, reasons


def _differing_parameters(traces: Sequence[TracedCase]) -> str:
    given = [
        {*trace.parameters.items(), ("unit", trace.rate.unit if trace.rate else "ns")}
        for trace in traces
        if trace.status == RunStatus.PASSED
    ]
    return listed(sorted({name for each in given for name, _ in each ^ given[0]})) if given else ""


def _with_the_same_timer(
    published: PublishedRun, repeats: Sequence[list[TracedCase]]
) -> tuple[list[list[TracedCase]], list[str]]:
    """Each case's repeats by the run's timer. A case with none keeps the others, and gives an obstacle."""
    # The run's own line shows its timer, where a source published a fallback under the usual protocol.
    own = [trace for group in repeats for trace in group if _is_the_run_itself(trace, published.run)]

    def obstacle(trace: TracedCase) -> str | None:
        as_the_run = own and own[0].timed_by_fallback == trace.timed_by_fallback
        return None if as_the_run else timer_obstacle(published.protocol, trace)

    kept = []
    for group in repeats:
        alike = [trace for trace in group if not obstacle(trace)]
        kept.append(alike if any(not trace.harness_fault for trace in alike) else group)
    return kept, list(dict.fromkeys(filter(None, (obstacle(trace) for group in kept for trace in group))))


def _count(repeats: Sequence[Sequence[TracedCase]]) -> int:
    return len({id(trace) for group in repeats for trace in group})


def _case_result(axes: Mapping[str, int], repeats: Sequence[TracedCase]) -> CaseResult:
    if not repeats:
        return CaseResult(dict(axes), None, None)
    checked = all(trace.checked for trace in repeats)
    if failure := next((trace.status for trace in repeats if trace.status != RunStatus.PASSED), None):
        return CaseResult(dict(axes), failure, None, checked)
    if rates := [trace.rate for trace in repeats if trace.rate]:
        observed = rates[0]._replace(value=statistics.median(rate.value for rate in rates))
    else:
        latencies = [trace.nanoseconds for trace in repeats if trace.nanoseconds is not None]
        observed = latency(whole_nanoseconds(statistics.median(latencies)))
    return CaseResult(dict(axes), RunStatus.PASSED.value, observed, checked)


def _missing(cases: Sequence[CaseResult]) -> tuple[str, ...]:
    lacking = [f"({axes_text(case.axes)})" for case in cases if case.status is None]
    if not lacking:
        return ()
    how_many = "case" if len(cases) == 1 else f"{len(cases)} cases"
    share = "" if len(cases) == 1 else f"{len(lacking)} of "
    return (f"The trace lacks {share}the run's {how_many}: {listed(lacking)}.",)


def _aggregated(match: Match, workload: Spec, protocol: Spec) -> Match:
    if rates := [case.observed for case in match.cases if case.observed and case.observed.unit != "ns"]:
        if "cases" not in workload:
            return replace(match, rate=rates[0])
        obstacle = f"A suite's cases are aggregated as times, and the file has {rates[0].unit}."
        return replace(match, obstacles=(*match.obstacles, obstacle))
    latencies = [case.observed.value for case in match.cases if case.observed]
    complete = len(latencies) == len(match.cases)
    if "cases" not in workload:
        return replace(match, nanoseconds=whole_nanoseconds(latencies[0])) if complete else match
    label = workload["aggregation"]["statistic"]
    mislabelled = protocol.get("comparability", {}).get("family") == _GEOMETRIC_FAMILY
    if (rule := _RULES.get("geomean" if mislabelled else label)) is None:
        obstacle = f"The suite's statistic is {label}, so there is no rule to aggregate its cases by."
        return replace(match, obstacles=(*match.obstacles, obstacle))
    if not complete:
        return match
    name, aggregate = rule
    note = f"The suite's value is the {name} of its {len(latencies)} cases"
    note += f", as on the SOL-ExecBench leaderboard, which labels it {label}." if mislabelled else "."
    return replace(match, nanoseconds=whole_nanoseconds(aggregate(latencies)), notes=(note, *match.notes))


def _notes(
    published: PublishedRun,
    used: Sequence[TracedCase],
    repeats: Sequence[Sequence[TracedCase]],
    ignored: int,
    mistimed: int,
) -> tuple[str, ...]:
    if not used:
        return ()
    notes = list(dict.fromkeys(note for trace in used for note in trace.notes))
    if repeated := {axes_text(group[0].axes): len(group) for group in repeats if len(group) > 1}:
        shapes = listed([f"({shape}) {count} times" for shape, count in repeated.items()])
        notes.append(
            f"The median of the repeats is used where a shape was measured more than once: {shapes}."
        )
    fallback = fallback_warning(used)
    if fallback and not any(timer_obstacle(published.protocol, trace) for trace in used):
        notes.append(fallback)
    if any(trace.environment["software"] != used[0].environment["software"] for trace in used):
        notes.append("The cases were measured with different software. The newest trace's is shown.")
    if name_key(used[0].solution) not in map(name_key, published.implementation_names):
        notes.append(
            f"Nothing in the trace shows that its solution, {used[0].solution}, is the run's kernel."
        )
    if any(_is_the_run_itself(trace, published.run) for trace in used):
        notes.append("The trace includes the published measurement itself: the same time and value.")
    if passed_over := len(used) - _count(repeats):
        notes.append(f"Traces ignored because the harness could not judge the kernel in them: {passed_over}.")
    if mistimed:
        notes.append(f"Traces ignored because their timer is not the run's: {mistimed}.")
    if ignored:
        notes.append(f"Traces ignored as being of another case, solution, operation or GPU: {ignored}.")
    return tuple(notes)


def _is_the_run_itself(trace: TracedCase, run: Spec) -> bool:
    primary = primary_measurement(run)
    return (
        primary is not None
        and primary.nanoseconds == trace.nanoseconds
        and datetime.fromisoformat(run["observedAt"]) == trace.observed_at
    )
