"""Finds the traces that were timed with CUDA events because CUPTI was missing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from kernelgraph.domain.canonical import canonical
from kernelgraph.domain.reproduction.traced_cases import TracedCase

FALLBACK_TIMER = "cuda_events_fallback"

# Far longer than a harness takes to build and time one case.
_LONGEST_PAUSE = timedelta(minutes=30)


def spread_fallback(cases: Sequence[TracedCase], files: Sequence[str | None] = ()) -> list[TracedCase]:
    """Python prints a warning once, so it also holds for the rest of the harness run that it is in.

    `cases` are in the order of their lines, and `files` names the file of each, if there are several.
    """

    def timed_before(index: int, other: int) -> bool:
        at, other_at = cases[index].observed_at, cases[other].observed_at
        on_a_later_line = index > other and (not files or files[index] == files[other])
        return bool(cases[index].nanoseconds) and (at < other_at or (at == other_at and not on_a_later_line))

    spread = list(cases)
    for run in _harness_runs(cases) if any(case.timer_fell_back for case in cases) else ():
        warned = [index for index in run if cases[index].timer_fell_back]
        if not warned:
            continue
        # The first timing prints the warning, so a solution that was timed before it had CUPTI.
        spared = {_solution(cases[index]) for index in run if timed_before(index, warned[0])}
        spared -= {_solution(cases[index]) for index in warned}
        for index in run:
            if _solution(cases[index]) not in spared:
                spread[index] = replace(cases[index], in_fallback_run=True)
    return spread


def timer_obstacle(protocol: Mapping[str, Any], trace: TracedCase) -> str | None:
    """Why a trace's latency cannot be compared with one that was measured under this protocol."""
    timer = protocol.get("measurement", {}).get("timer", "")
    if trace.nanoseconds is None:
        return None
    if trace.timed_by_fallback and not timer.startswith("cuda_event"):
        return (
            "The trace's timer fell back from CUPTI to CUDA events, which is not the run's protocol. "
            "Install cupti-python and measure again."
        )
    if timer == FALLBACK_TIMER and not trace.timed_by_fallback:
        return "The run's timer fell back from CUPTI to CUDA events, and no log in the trace shows the same."
    return None


def _solution(case: TracedCase) -> tuple[str, str]:
    return case.definition, case.solution


def _harness_runs(cases: Sequence[TracedCase]) -> Iterator[list[int]]:
    """Indexes, in order of time. A run has one environment and no long pause, and measures no case twice."""
    by_environment: defaultdict[bytes, list[int]] = defaultdict(list)
    for index in sorted(range(len(cases)), key=lambda index: cases[index].observed_at):
        by_environment[canonical([cases[index].by_sol_execbench, cases[index].environment])].append(index)
    for indexes in by_environment.values():
        run: list[int] = []
        measured: dict[object, datetime] = {}
        for index in indexes:
            case, at = cases[index], cases[index].observed_at
            key = (
                case.definition,
                case.solution,
                case.uuid,
                *map(frozenset, (case.axes.items(), case.inputs.items())),
            )
            if run and (at - cases[run[-1]].observed_at > _LONGEST_PAUSE or measured.get(key, at) < at):
                yield run
                run, measured = [], {}
            run.append(index)
            measured[key] = at
        yield run
