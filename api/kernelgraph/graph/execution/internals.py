"""The adapter for the undocumented parts of Strawberry, graphql-core and asyncio that execution uses.

No other module touches them. `tests/graph/test_library_internals.py` checks each one, so that an
upgrade which changes one fails there by name.
"""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import MISSING
from enum import Enum
from typing import Any, NamedTuple, TypeAlias, cast

import strawberry
from graphql import (
    DocumentNode,
    Executor,
    FieldNode,
    FragmentDefinitionNode,
    GraphQLEnumType,
    GraphQLError,
    GraphQLField,
    GraphQLInputObjectType,
    GraphQLLeafType,
    GraphQLList,
    GraphQLNamedType,
    GraphQLObjectType,
    GraphQLSchema,
    OperationDefinitionNode,
    get_nullable_type,
    is_leaf_type,
)
from graphql.execution import VariableValues
from graphql.execution.collect_fields import FieldDetails, FragmentDetails, collect_fields, collect_subfields
from graphql.validation.rules import overlapping_fields_can_be_merged
from graphql.validation.validate import ValidationAbortedError
from strawberry.types.field import StrawberryField

# Every selection of one response key, which GraphQL merges into one field.
FieldGroup: TypeAlias = list[FieldDetails]

_DEFINITION = "strawberry-definition"


class Resolver(NamedTuple):
    """How to get a field's value without Strawberry's wrappers."""

    python_name: str
    # None for a plain attribute.
    function: Callable[..., Any] | None
    is_async: bool
    has_extensions: bool
    takes_self: bool = False
    parent_parameters: tuple[str, ...] = ()
    info_parameter: str | None = None
    metadata: Mapping[str, Any] = {}


def core_schema(schema: strawberry.Schema) -> GraphQLSchema:
    return schema._schema


def resolver_of(definition: GraphQLField) -> Resolver:
    return resolver_of_field(definition.extensions[_DEFINITION])


def resolver_of_field(field: StrawberryField) -> Resolver:
    resolver = field.base_resolver
    if resolver is None:
        return Resolver(field.python_name, None, False, bool(field.extensions), metadata=field.metadata)
    return Resolver(
        field.python_name,
        cast(Callable[..., Any], resolver.wrapped_func),
        field.is_async,
        bool(field.extensions),
        takes_self=resolver.self_parameter is not None,
        parent_parameters=tuple(
            each.name for each in (resolver.root_parameter, resolver.parent_parameter) if each
        ),
        info_parameter=resolver.info_parameter.name if resolver.info_parameter else None,
    )


def object_class(kind: GraphQLNamedType) -> type:
    origin: type = kind.extensions[_DEFINITION].origin
    return origin


def enum_class(kind: GraphQLEnumType) -> type[Enum]:
    members: type[Enum] = kind.extensions[_DEFINITION].wrapped_cls
    return members


def python_argument_names(definition: GraphQLField) -> dict[str, str]:
    return {name: each.extensions[_DEFINITION].python_name for name, each in definition.args.items()}


def python_arguments(definition: GraphQLField, values: dict[str, Any]) -> dict[str, Any]:
    """A resolver's keyword arguments.

    Strawberry's own conversion looks each type up again for each value, which costs more than a write does.
    """
    names = python_argument_names(definition)
    return {names[name]: python_value(definition.args[name].type, value) for name, value in values.items()}


def python_value(kind: Any, value: Any) -> Any:
    """A coerced value of this type, with input objects as instances of their classes."""
    if not isinstance(value, list | dict):
        return value
    kind = get_nullable_type(kind)
    if isinstance(kind, GraphQLList):
        return [python_value(kind.of_type, item) for item in value]
    if not isinstance(kind, GraphQLInputObjectType):
        return value
    fields = {}
    for name, definition in kind.fields.items():
        field: StrawberryField = definition.extensions[_DEFINITION]
        if name in value:
            # A filter has many fields, nearly all at their default of None.
            if (given := value[name]) is not None or field.default_value is not None:
                fields[field.python_name] = python_value(definition.type, given)
        elif field.default_value is MISSING:
            fields[field.python_name] = None
    return kind.extensions[_DEFINITION].origin(**fields)


class FieldCollector:
    """The specification's CollectFields: expands fragments and applies @skip and @include."""

    def __init__(
        self,
        schema: GraphQLSchema,
        document: DocumentNode,
        operation: OperationDefinitionNode,
        variables: VariableValues,
    ) -> None:
        fragments = {
            each.name.value: FragmentDetails(each)
            for each in document.definitions
            if isinstance(each, FragmentDefinitionNode)
        }
        self.variables = variables
        self._request = (schema, fragments, variables)
        self._operation = operation

    def root_fields(self, kind: GraphQLObjectType) -> dict[str, FieldGroup]:
        return collect_fields(*self._request, kind, self._operation).grouped_field_set

    def subfields(self, kind: GraphQLObjectType, group: FieldGroup) -> dict[str, FieldGroup]:
        return collect_subfields(*self._request, self._operation, kind, group).grouped_field_set


def group_of(nodes: Sequence[FieldNode]) -> FieldGroup:
    return [FieldDetails(node, None) for node in nodes]


def first_node(group: FieldGroup) -> FieldNode:
    return group[0].node


def limit_field_merging(comparisons: int) -> None:
    """Bound the validation rule that compares repeated fields, for the whole process."""
    overlapping_fields_can_be_merged.MAX_COMPLEXITY_BUDGET = comparisons


def validation_was_aborted(error: GraphQLError) -> bool:
    return isinstance(error, ValidationAbortedError)


class LeafHookExecutor(Executor[Any]):
    """graphql-core's executor, which passes each serialised scalar and enum through `on_leaf`.

    The other hooks only watch. What `on_error` raises passes every nullable field, and ends the request.
    """

    def on_object(self, keys: Collection[str]) -> None:
        pass

    def on_leaf_list(self, items: list[Any]) -> None:
        pass

    def on_error(self, error: Exception) -> None:
        pass

    def on_leaf(self, kind: GraphQLLeafType, value: Any) -> Any:
        raise NotImplementedError

    def complete_leaf_value(self, return_type: GraphQLLeafType, result: Any) -> Any:  # type: ignore[override]
        return self.on_leaf(return_type, Executor.complete_leaf_value(return_type, result))

    def execute_fields(self, kind: Any, source: Any, path: Any, fields: Any, *rest: Any) -> Any:
        self.on_object(fields)
        return super().execute_fields(kind, source, path, fields, *rest)

    def complete_iterable_value(self, item_type: Any, *rest: Any) -> Any:
        items = super().complete_iterable_value(item_type, *rest)
        if isinstance(items, list) and is_leaf_type(get_nullable_type(item_type)):
            self.on_leaf_list(items)
        return items

    def handle_field_error(self, error: Exception, *rest: Any) -> None:
        self.on_error(error)
        super().handle_field_error(error, *rest)


def accept_yielded_future(future: asyncio.Future[Any]) -> None:
    """Clear the flag that `await` sets on a future, as asyncio.Task does when a coroutine yields one."""
    future._asyncio_future_blocking = False
