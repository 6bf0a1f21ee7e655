"""Reads a field's arguments from a request's variables, as its resolver takes them."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from graphql import (
    FieldNode,
    GraphQLField,
    ListValueNode,
    ObjectValueNode,
    VariableNode,
    get_named_type,
    is_leaf_type,
    is_non_null_type,
    is_required_argument,
)
from graphql.execution import VariableValues, get_argument_values

from kernelgraph.graph.execution import internals

ArgumentReader: TypeAlias = Callable[[VariableValues], dict[str, Any]]


_NO_VARIABLES = VariableValues({}, {})


def argument_reader(definition: GraphQLField, node: FieldNode) -> ArgumentReader:
    """Most arguments are left out, literals, or plain variables, which need no work for each request."""
    python_names = internals.python_argument_names(definition)
    objects = {
        name: each.type
        for name, each in definition.args.items()
        if not is_leaf_type(get_named_type(each.type))
    }

    def read(of: GraphQLField, variables: VariableValues) -> dict[str, Any]:
        values = get_argument_values(of, node, variables)
        if all(values.get(name) is None for name in objects):
            return {python_names[name]: value for name, value in values.items()}
        return internals.python_arguments(definition, values)

    given = {each.name.value: each.value for each in node.arguments or ()}
    if any(isinstance(value, ListValueNode | ObjectValueNode) for value in given.values()):
        return partial(read, definition)
    variable_of = {name: each.name.value for name, each in given.items() if isinstance(each, VariableNode)}
    # Without its variable an argument has its default, unless it is required.
    optional = {
        name: each
        for name, each in definition.args.items()
        if name not in variable_of or not is_required_argument(each)
    }
    fixed = read(GraphQLField(definition.type, optional), _NO_VARIABLES)
    passed = [
        (python_names[name], variable, objects.get(name), is_non_null_type(definition.args[name].type))
        for name, variable in variable_of.items()
    ]

    def read_quickly(variables: VariableValues) -> dict[str, Any]:
        values, coerced = fixed.copy(), variables.coerced
        for name, variable, object_type, non_null in passed:
            value = coerced.get(variable)
            if value is None and non_null:
                return read(definition, variables)  # It raises the error.
            if variable in coerced:
                values[name] = value if object_type is None else internals.python_value(object_type, value)
        return values

    return read_quickly
