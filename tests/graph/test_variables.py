"""Variables are coerced as graphql-core coerces them."""

from random import Random

import pytest
from graphql import GraphQLInputObjectType, GraphQLObjectType, get_named_type, parse
from graphql.execution import get_variable_values

from kernelgraph.graph.execution.errors import RequestRefused
from kernelgraph.graph.execution.variables import VariableReader
from kernelgraph.graph.schema import build_schema

DECLARED = "$id: ID!, $first: Int, $filter: RunFilter, $range: AxisRange, $runs: [ID!], $level: EvidenceLevel"
VALUES = {
    "id": ["a", 7, "b", "c", None, []],
    "first": [1, None, 2.0, 2**31, "1"],
    "filter": [
        {},
        None,
        {"gpu": "b200", "status": None},
        {"observedBefore": "2026-01-01T00:00:00+02:00", "gpus": "one", "statuses": ["PASSED"]},
        {"status": "passed"},
        {"unknown": 1},
        "text",
    ],
    "range": [{"axis": "m", "min": 1}, None, {}],
    "runs": [["a"], "a", None, [None]],
    "level": ["VERIFIED", None, 1],
    "undeclared": [1],
}


@pytest.mark.parametrize("more", ["", ", $size: Int = 3"])
def test_values_and_refusals_are_the_librarys(more):
    schema, chance, accepted = build_schema(), Random(0), 0
    [operation] = parse(f"query ({DECLARED}{more}) {{ __typename }}").definitions
    reader = VariableReader(schema, operation)
    for _ in range(400):
        names = [name for name in VALUES if chance.random() < (0.9 if name == "id" else 0.35)]
        inputs = {name: chance.choice(VALUES[name]) for name in names}
        expected = get_variable_values(schema, operation.variable_definitions, inputs)
        if isinstance(expected, list):
            with pytest.raises(RequestRefused):
                reader.read(inputs)
        else:
            assert reader.read(inputs).coerced == expected.coerced, inputs
            accepted += 1
    assert 50 < accepted < 350


def test_only_mutations_take_json():
    """The reader leaves out what a variable inside a JSON literal would need."""
    schema = build_schema()
    pending = [
        argument.type
        for kind in schema.type_map.values()
        if isinstance(kind, GraphQLObjectType) and kind is not schema.mutation_type
        for field in kind.fields.values()
        for argument in field.args.values()
    ]
    taken = set()
    while pending:
        if (kind := get_named_type(pending.pop())).name not in taken:
            taken.add(kind.name)
            if isinstance(kind, GraphQLInputObjectType):
                pending += [field.type for field in kind.fields.values()]
    assert "RunFilter" in taken and "JSON" not in taken
