"""Plans build the same arguments from input objects as Strawberry does."""

from random import Random

from graphql import get_nullable_type, is_input_object_type, is_list_type, is_non_null_type
from strawberry.types.arguments import convert_arguments

from kernelgraph.graph.execution import internals
from kernelgraph.graph.schema import build_schema

DEFINITION = "strawberry-definition"
SCHEMA = build_schema()


def coerced(kind, random):
    """A value as graphql-core gives it. Neither conversion looks inside a scalar or an enum."""
    if not is_non_null_type(kind) and random.random() < 0.2:
        return None
    kind = get_nullable_type(kind)
    if is_list_type(kind):
        return [coerced(kind.of_type, random) for _ in range(random.randint(0, 2))]
    if is_input_object_type(kind):
        return some_of(kind.fields, random)
    return {"any": [1]} if kind.name == "JSON" else str(random.random())


def some_of(fields, random):
    return {
        name: coerced(field.type, random)
        for name, field in fields.items()
        if is_non_null_type(field.type) or random.random() < 0.7
    }


def test_every_fields_arguments():
    random, owner = Random(1), SCHEMA.extensions[DEFINITION]
    fields = [
        field
        for name, kind in SCHEMA.type_map.items()
        for field in getattr(kind, "fields", {}).values()
        if getattr(field, "args", None) and not name.startswith("__")
    ]
    assert len(fields) > len(SCHEMA.mutation_type.fields)
    for field in fields * 5:
        values = some_of(field.args, random)
        declared, scalars = field.extensions[DEFINITION].arguments, owner.schema_converter.scalar_registry
        expected = convert_arguments(values, declared, scalars, owner.config)
        assert internals.python_arguments(field, values) == expected
