"""Replaying a group's records."""

from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.catalog.measurements import Direction
from kernelgraph.domain.evidence.records import Tenure, replay

START = datetime(2026, 1, 1, tzinfo=UTC)


def day(number):
    return None if number is None else START + timedelta(number)


def run(number, value, entered, retracted=None, superseded=None):
    return Tenure(number, f"sha256:{number:04}", value, day(entered), day(retracted), day(superseded))


def story(*runs, direction=Direction.LOWER_IS_BETTER):
    return [((e.at - START).days, e.cause.name, e.run_id, e.previous_id) for e in replay(runs, direction)]


def test_only_a_better_value_is_a_record():
    runs = run(1, 10, 0), run(2, 10, 1), run(3, 12, 2), run(4, 9, 3)
    assert story(*runs) == [(0, "NEW_RUN", 1, None), (3, "NEW_RUN", 4, 1)]
    assert story(*runs, direction=Direction.HIGHER_IS_BETTER) == [
        (0, "NEW_RUN", 1, None),
        (2, "NEW_RUN", 3, 1),
    ]


def test_corrections_hand_the_record_back_until_nobody_is_left():
    assert story(run(1, 10, 0, superseded=3, retracted=4), run(2, 5, 1, retracted=2)) == [
        (0, "NEW_RUN", 1, None),
        (1, "NEW_RUN", 2, 1),
        (2, "RETRACTION", 1, 2),
        (3, "SUPERSESSION", None, 1),
    ]


def test_an_equal_run_inherits_the_record_without_an_event():
    runs = run(1, 10, 0, retracted=2), run(2, 10, 1), run(3, 9, 3)
    assert story(*runs) == [(0, "NEW_RUN", 1, None), (3, "NEW_RUN", 3, 2)]


def test_a_run_that_left_before_it_entered_never_held_a_record():
    assert story(run(1, 10, 5, retracted=2), run(2, 10, 5, superseded=5)) == []


DAYS = st.integers(0, 6)
HISTORIES = st.lists(st.tuples(st.integers(1, 5), DAYS, st.none() | DAYS, st.none() | DAYS), max_size=8)


@given(HISTORIES, st.randoms())
def test_events_are_the_changes_of_best_value_in_any_order_of_import(history, random):
    runs = [run(number, *facts) for number, facts in enumerate(history)]
    expected, best = [], None
    for today in range(7):
        present = [
            v for v, came, *left in history if came <= today and all(d is None or d > today for d in left)
        ]
        if min(present, default=None) != best:
            best = min(present, default=None)
            expected.append((today, best))
    events = story(*runs)
    assert [(at, None if number is None else runs[number].value) for at, _, number, _ in events] == expected
    assert story(*random.sample(runs, len(runs))) == events
