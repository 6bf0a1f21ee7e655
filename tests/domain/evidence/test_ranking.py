"""Eligibility, ties and order, held to a plain reading of the rule."""

import math
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelgraph.domain.catalog.measurements import Direction
from kernelgraph.domain.evidence.ranking import Contender, View, ineligible_reasons, rank, ratio_to_leader

LOWER, HIGHER = Direction.LOWER_IS_BETTER, Direction.HIGHER_IS_BETTER


def run(number, value, day=0, **facts):
    return Contender(
        number, f"sha256:{number:04}", value, datetime(2026, 1, 1, tzinfo=UTC) + timedelta(day), **facts
    )


def ranks(*runs, direction=LOWER):
    return [(place.run.id, place.rank, place.tied) for place in rank(runs, direction)]


@st.composite
def groups(draw):
    small = st.integers(1, 8)
    return [
        run(
            number,
            draw(small),
            draw(st.integers(0, 2)),
            level=draw(st.integers(0, 3)),
            interval=draw(st.none() | st.tuples(st.integers(0, 5), st.integers(4, 9)).map(sorted).map(tuple)),
            source_native=draw(st.integers(0, 5)) == 0,
            project=draw(st.none() | st.sampled_from("abc")),
        )
        for number in range(draw(st.integers(0, 10)))
    ]


def tie(a, b):
    if a.value == b.value:
        return True
    if a.source_native or b.source_native or not (a.interval and b.interval):
        return False
    return a.interval[0] <= b.interval[1] and b.interval[0] <= a.interval[1]


@pytest.mark.parametrize(
    ("facts", "reasons"),
    [
        ({}, []),
        ({"value": 0, "unit": "tflops"}, []),
        ({"passed": False}, ["NOT_PASSED"]),
        ({"passed": False, "value": None, "unit": None}, ["NOT_PASSED", "NO_PRIMARY_MEASUREMENT"]),
        ({"value": 0}, ["NON_POSITIVE_DURATION"]),
        ({"value": -1, "unit": "s"}, ["NON_POSITIVE_DURATION"]),
        ({"unit": "bytes"}, ["UNKNOWN_METRIC_DIRECTION"]),
        ({"retracted": True, "superseded": True}, ["RETRACTED", "SUPERSEDED"]),
        ({"published": False}, ["NOT_YET_PUBLISHED"]),
    ],
)
def test_eligibility(facts, reasons):
    found = ineligible_reasons(**{"passed": True, "value": 5, "unit": "ns"} | facts)
    assert [reason.name for reason in found] == reasons


def test_rank_is_dense_in_either_direction():
    runs = run(1, 10), run(2, 20), run(3, 20), run(4, 30)
    assert ranks(*runs) == [(1, 1, False), (2, 2, True), (3, 2, True), (4, 3, False)]
    assert ranks(*runs, direction=HIGHER) == [(4, 1, False), (2, 2, True), (3, 2, True), (1, 3, False)]


def test_overlaps_do_not_chain():
    runs = run(1, 10, interval=(9, 11)), run(2, 12, interval=(11, 13)), run(3, 14, interval=(12, 15))
    assert ranks(*runs) == [(1, 1, True), (2, 1, True), (3, 2, False)]


def test_intervals_do_not_tie_source_native_runs():
    runs = run(1, 10, interval=(9, 13)), run(2, 12, interval=(9, 13), source_native=True)
    assert ranks(*runs) == [(1, 1, False), (2, 2, False)]


def test_a_tie_lists_evidence_then_recency_then_digest():
    runs = run(1, 5), run(2, 5), run(3, 5, day=1), run(4, 5, level=2)
    assert [number for number, *_ in ranks(*runs)] == [4, 3, 1, 2]


@given(groups(), st.sampled_from(Direction))
def test_ranks_are_those_of_a_walk_from_the_best(runs, direction):
    tiers = []
    for value in sorted({r.value for r in runs}, reverse=direction is HIGHER):
        equals = [r for r in runs if r.value == value]
        if tiers and all(tie(a, b) for a in equals for b in tiers[-1]):
            tiers[-1] += equals
        else:
            tiers.append(equals)
    expected = {(r.id, number, len(tier) > 1) for number, tier in enumerate(tiers, 1) for r in tier}
    assert set(ranks(*runs, direction=direction)) == expected


@given(groups(), st.randoms())
def test_neither_input_order_nor_evidence_changes_a_rank(runs, random):
    shuffled = random.sample(runs, len(runs))
    assert ranks(*shuffled) == ranks(*runs)
    assert set(ranks(*(replace(r, level=random.randrange(4)) for r in runs))) == set(ranks(*runs))


@given(groups(), st.integers(0, 3))
def test_best_per_project_keeps_each_projects_first_row_of_that_level(runs, level):
    places, firsts = rank(runs, LOWER), {}
    for place in places:
        if place.run.level >= level:
            firsts.setdefault(place.run.project or f"alone {place.run.id}", place)
    assert [place for place in places if place.shown_in(View(level, True))] == list(firsts.values())


@given(*[st.floats(allow_nan=False, allow_infinity=False)] * 2)
def test_a_ratio_is_always_finite(value, leader):
    assert math.isfinite(ratio_to_leader(value, leader))
    assert ratio_to_leader(leader, leader) == 1
