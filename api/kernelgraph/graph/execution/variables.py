"""Coerces a request's variables. graphql-core would look each one's type up again for each request."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from graphql import (
    GraphQLInputObjectType,
    GraphQLSchema,
    NonNullTypeNode,
    OperationDefinitionNode,
    OperationType,
    Undefined,
    coerce_input_value,
    get_nullable_type,
    type_from_ast,
)
from graphql.execution import VariableValues, get_variable_values

from kernelgraph.graph.execution.errors import RequestRefused
from kernelgraph.workflows.errors import BadInput

# Gives Undefined for a value that is not valid.
_Coerce: TypeAlias = Callable[[Any], Any]

_MAX_ERRORS = 20


class VariableReader:
    """For one operation of a valid document. Errors, defaults and mutations are left to graphql-core."""

    def __init__(self, schema: GraphQLSchema, operation: OperationDefinitionNode) -> None:
        self.operation = operation
        self.schema = schema
        self._definitions = operation.variable_definitions or ()
        named = {each.variable.name.value: each for each in self._definitions}
        self._coercers = {name: _coercer(type_from_ast(schema, each.type)) for name, each in named.items()}
        self._expected = {
            name
            for name, each in named.items()
            if each.default_value or isinstance(each.type, NonNullTypeNode)
        }
        # Only mutations take JSON, and a variable inside a JSON literal needs the `sources` left out below.
        self._is_plain = operation.operation is not OperationType.MUTATION

    def read(self, inputs: dict[str, Any]) -> VariableValues:
        """Raises RequestRefused."""
        if self._is_plain and inputs.keys() >= self._expected:
            coerced = _coerce_each(self._coercers, inputs, {})
            if coerced is not Undefined:
                return VariableValues({}, coerced)
        values = get_variable_values(self.schema, self._definitions, inputs, max_errors=_MAX_ERRORS)
        if isinstance(values, list):
            raise RequestRefused(BadInput.code, *values)
        return values


def _coercer(kind: Any) -> _Coerce:
    by_library = partial(coerce_input_value, type_=kind)
    named = get_nullable_type(kind)
    if getattr(named, "name", None) in ("String", "ID"):
        return lambda value: value if value.__class__ is str else by_library(value)
    if not isinstance(named, GraphQLInputObjectType) or (defaults := by_library({})) is Undefined:
        return by_library
    # A filter has many fields, of which a request gives few.
    fields: dict[str, _Coerce] = {
        name: partial(coerce_input_value, type_=field.type) for name, field in named.fields.items()
    }
    return lambda value: (
        _coerce_each(fields, value, defaults) if isinstance(value, dict) else by_library(value)
    )


def _coerce_each(coercers: dict[str, _Coerce], given: dict[str, Any], defaults: dict[str, Any]) -> Any:
    coerced = defaults.copy()
    for name, value in given.items():
        if name not in coercers or (value := coercers[name](value)) is Undefined:
            return Undefined
        coerced[name] = value
    return coerced
