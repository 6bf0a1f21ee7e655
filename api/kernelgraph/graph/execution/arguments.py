"""Reads a field's arguments from a request's variables, as its resolver takes them."""

from collections.abc import Callable
from typing import Any, TypeAlias

from graphql import FieldNode, GraphQLField, GraphQLSchema, get_named_type, is_leaf_type
from graphql.execution import VariableValues, get_argument_values

from kernelgraph.graph.execution import internals

ArgumentReader: TypeAlias = Callable[[VariableValues], dict[str, Any]]


def argument_reader(schema: GraphQLSchema, definition: GraphQLField, node: FieldNode) -> ArgumentReader:
    python_names = internals.python_argument_names(definition)
    has_objects = {
        name for name, each in definition.args.items() if not is_leaf_type(get_named_type(each.type))
    }

    def read(variables: VariableValues) -> dict[str, Any]:
        values = get_argument_values(definition, node, variables)
        if all(values.get(name) is None for name in has_objects):
            return {python_names[name]: value for name, value in values.items()}
        return internals.python_arguments(schema, definition, values)

    if node.arguments:
        return read
    defaults = read(VariableValues({}, {}))
    return lambda _: defaults
