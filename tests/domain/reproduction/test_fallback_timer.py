from datetime import UTC, datetime, timedelta

import pytest

from kernelgraph.domain.reproduction.agreement import Verdict
from kernelgraph.domain.reproduction.fallback_timer import FALLBACK_TIMER, spread_fallback
from tests.domain.reproduction.test_verdicts import environment, failed, judged, single, traced

START = datetime(2026, 6, 1, tzinfo=UTC)


def at(minutes, m, nanoseconds=1000, **changes):
    return traced(m, nanoseconds, observed_at=START + timedelta(minutes=minutes), **changes)


@pytest.mark.parametrize(
    ("other", "fell_back"),
    [
        (at(1, 2), True),
        (at(-1, 2), True),
        (at(1, 1, solution="naive"), True),
        (at(1, 1, definition="gemm"), True),
        (at(1, 1, uuid="another"), True),
        (at(-1, 1, solution="naive"), False),
        (at(-1, 1, solution="naive", status="compile_error", nanoseconds=None), True),
        (at(1, 2, by_sol_execbench=True), False),
        (at(31, 2), False),
        (at(1, 1), False),
        (at(1, 2, environment=environment(cuda="12.8")), False),
    ],
)
def test_the_warning_holds_for_its_harness_run_and_no_other(other, fell_back):
    warned = at(0, 1, timer_fell_back=True)
    assert spread_fallback([warned, other])[1].timed_by_fallback is fell_back
    assert spread_fallback([other, warned], ["a", "b"])[0].timed_by_fallback is fell_back


def test_a_solution_that_was_timed_before_the_warning_is_spared_whole():
    cases = [at(-1, 1, solution="naive"), at(0, 1, timer_fell_back=True), at(1, 2, solution="naive")]
    assert [case.timed_by_fallback for case in spread_fallback(cases)] == [False, True, False]


def test_only_latencies_by_one_timer_are_compared():
    slow, quick = traced(8, 6000, in_fallback_run=True), traced(8, 1000)
    fallen_back = single(6000, protocol={"measurement": {"timer": FALLBACK_TIMER}})
    for run, other in ((single(), slow), (fallen_back, quick)):
        assert judged(run, other).agreement.verdict is Verdict.NOT_COMPARABLE
        assert judged(run, slow, quick).agreement.ratio == 1
        assert judged(run, other, failed(8)).agreement.verdict is Verdict.FAILED


def test_a_run_that_was_published_under_the_usual_protocol_is_matched_by_its_own_line():
    own = traced(8, 1000, timer_fell_back=True, observed_at=datetime(2026, 5, 1, tzinfo=UTC))
    assert judged(single(), own).agreement.verdict is Verdict.AGREES
