"""The benchmarks follow the schema and the pages. That against PostGraphile notices a different answer."""

import graphql

from benchmarks.peer.forms import PeerForm, layout_of
from benchmarks.peer.selections import schema
from benchmarks.queries import Case
from benchmarks.scale_cases import lists_of_staff, lists_of_the_site
from benchmarks.serving import CASES


def test_every_case_is_valid_and_has_columns_that_postgresql_can_name():
    for case in CASES:
        assert graphql.validate(schema(), graphql.parse(case.ours)) == [], case.name
    assert max(len(slot.column) for table in layout_of(CASES).tables() for slot in table.columns) <= 63


def test_the_scale_benchmark_gives_each_page_its_own_variables():
    for name, [body] in (lists_of_the_site() | lists_of_staff(["Attestation:1"])).items():
        declared = graphql.get_operation_ast(graphql.parse(body["query"])).variable_definitions or ()
        needed = {each.variable.name.value: each.type.kind == "non_null_type" for each in declared}
        assert set(filter(needed.get, needed)) <= body["variables"].keys() <= needed.keys(), name


def test_the_check_finds_a_changed_value_and_a_missing_row():
    selection = "ranking { nodes { rank run { observedAt implementation { name } } } }"
    form = PeerForm(Case("example", "leaderboards", f'{{ comparisonGroup(key: "k") {{ {selection} }} }}'))
    run = {"observedAt": "2026-01-01T00:00:00Z", "implementation": {"name": "a"}}
    ours = {"comparisonGroup": {"ranking": {"nodes": [{"rank": 1, "run": run}]}}}
    row = {"rank": 1, "runObservedAt": "2026-01-01T01:00:00+01:00", "runImplementation": {"name": "a"}}

    def against(*rows):
        return form.differences(ours, {"root": {"rankingNodes": list(rows)}})

    assert against(row) == []
    assert against(row | {"runImplementation": {"name": "b"}}) == ["name: a against b"]
    assert against(row | {"runObservedAt": "2026-01-01T01:00:00Z"})
    assert against(row | {"runImplementation": None})
    assert against()
