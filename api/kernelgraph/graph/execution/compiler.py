"""Compiles a query into Python functions, one for each selection set.

A plan handles only the case in which nothing goes wrong. Any error, and any null in a non-null field,
raises out of it, and the stock executor then runs the query to report each error with its path.
A mutation's resolver runs once, before its plan, which only completes the payload.
"""

from collections.abc import Awaitable, Callable
from functools import partial
from itertools import repeat
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

from graphql import (
    ArgumentNode,
    DocumentNode,
    FieldNode,
    GraphQLEnumType,
    GraphQLField,
    GraphQLInterfaceType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLScalarType,
    GraphQLSchema,
    IntValueNode,
    OperationDefinitionNode,
    get_named_type,
    is_leaf_type,
)
from graphql.execution import VariableValues

from kernelgraph.graph.execution import internals
from kernelgraph.graph.execution.arguments import ArgumentReader, argument_reader
from kernelgraph.graph.execution.internals import FieldCollector, FieldGroup, Resolver
from kernelgraph.graph.execution.plan_source import PlanSource, Select
from kernelgraph.graph.execution.projections import (
    Converted,
    Part,
    ProjectedInfo,
    Projection,
    Stored,
    projection_of,
    reading_of,
)

# Takes the request's context and variables, and gives the payload.
Mutate: TypeAlias = Callable[[Any, VariableValues], Awaitable[object]]


class NotCompilable(Exception):
    """Only the stock executor supports introspection, unions, field extensions and several mutations."""


class Plan(NamedTuple):
    root: Callable[[object, Any], dict[str, Any]]
    arguments: list[ArgumentReader]
    mutate: Mutate | None = None


def compile_plan(
    schema: GraphQLSchema,
    document: DocumentNode,
    operation: OperationDefinitionNode,
    variables: VariableValues,
    *,
    meter_text: bool = True,
) -> Plan:
    """The plan is valid for any variables that agree with these on every @skip and @include."""
    compiler = _Compiler(schema, FieldCollector(schema, document, operation, variables), meter_text)
    root_type = schema.get_root_type(operation.operation)
    assert root_type is not None
    fields = compiler.collector.root_fields(root_type)
    mutate = _mutation_caller(root_type, fields) if root_type is schema.mutation_type else None
    root = compiler.selection(root_type, fields).define()
    return Plan(compiler.source.load(root), compiler.arguments, mutate)


def subscription_arguments(
    schema: GraphQLSchema,
    document: DocumentNode,
    operation: OperationDefinitionNode,
    variables: VariableValues,
) -> dict[str, Any]:
    """The arguments of a subscription's one root field, as its resolver gets them."""
    root_type = schema.subscription_type
    assert root_type is not None
    [group] = FieldCollector(schema, document, operation, variables).root_fields(root_type).values()
    node = internals.first_node(group)
    return argument_reader(root_type.fields[node.name.value], node)(variables)


class _Wanted(NamedTuple):
    """The columns that the selections under one projected resolver need, as they are found."""

    projection: Projection
    columns: set[str]


class _Compiler:
    def __init__(self, schema: GraphQLSchema, collector: FieldCollector, meter_text: bool) -> None:
        self.schema = schema
        self.collector = collector
        self.source = PlanSource(meter_text=meter_text)
        self.arguments: list[ArgumentReader] = []

    def selection(
        self,
        parent: GraphQLObjectType,
        fields: dict[str, FieldGroup],
        wanted: _Wanted | None = None,
        part: Part | None = None,
    ) -> Select:
        """How an object's response is built. With `part`, it is built from a row in place of the object."""
        has_row = wanted is not None and parent.name == wanted.projection.type_name
        in_row = part.fields if part else wanted.projection.fields if wanted and has_row else {}
        select = Select(self.source, fields, row="root" if part else "root.row" if has_row else None)
        for response_key, details in fields.items():
            key, name = self.source.constant(response_key), internals.first_node(details).name.value
            if name == "__typename":
                select.add_text(key, self.source.constant(parent.name))
                continue
            definition = parent.fields.get(name)
            if definition is None or (resolver := internals.resolver_of(definition)).has_extensions:
                raise NotCompilable
            # An object's texts are counted in one sum, which is faster than a call for each.
            is_text = self.source.meters(definition.type)
            nullable = not isinstance(definition.type, GraphQLNonNull)
            add = partial(select.add_text, nullable=nullable) if is_text else select.add
            if parent is self.schema.mutation_type:
                add(key, self.value(definition.type, details, "root", counted=is_text))
            elif wanted and (stored := in_row.get(name)) and self.is_stored(stored, definition, details):
                add(key, self.stored(select, stored, definition, details, wanted))
            elif resolver.is_async:
                # A connection's total may follow from its page, if that was asked for first.
                statements = self.resolved(key, definition, details, wanted, has_row, is_text)
                select.add_awaited(key, statements, last=name == "totalCount")
            else:
                add(key, self.resolved(key, definition, details, wanted, has_row, is_text))
        return select

    def is_stored(self, stored: Stored, definition: GraphQLField, details: FieldGroup) -> bool:
        """Whether a field, with all that is selected of it, can be taken from the row."""
        if not all(map(_is_page_size, internals.first_node(details).arguments or ())):
            return False
        if not isinstance(stored, Part):
            return True
        kind: Any = get_named_type(definition.type)
        return all(
            (name := internals.first_node(group).name.value) == "__typename"
            or (name in stored.fields and self.is_stored(stored.fields[name], kind.fields[name], group))
            for group in self.collector.subfields(kind, details).values()
        )

    def stored(
        self, parent: Select, stored: Stored, definition: GraphQLField, details: FieldGroup, wanted: _Wanted
    ) -> str:
        """An expression that completes a field from the row."""

        def column(name: str) -> str:
            wanted.columns.add(name)
            return f"row[{name!r}]"

        def call(conversion: Converted) -> str:
            return (
                f"{self.source.constant(conversion.function)}({', '.join(map(column, conversion.columns))})"
            )

        is_text = self.source.meters(definition.type)
        if isinstance(stored, str) and is_text:
            return column(stored)  # A text column holds nothing else.
        if not isinstance(stored, Part):
            value = column(stored) if isinstance(stored, str) else call(stored)
            return self.value(definition.type, details, value, counted=is_text)
        kind: Any = get_named_type(definition.type)
        select = self.selection(kind, self.collector.subfields(kind, details), wanted, stored)
        if stored.rows:
            return f"list(map({select.define()}, {call(stored.rows)}, {self.source.constant(repeat)}(run)))"
        return parent.inline(select, stored.unless_null and column(stored.unless_null))

    def resolved(
        self,
        key: str,
        definition: GraphQLField,
        details: FieldGroup,
        wanted: _Wanted | None,
        has_row: bool,
        counted: bool,
    ) -> str:
        """An expression that resolves and completes a field. For an async one, statements that set it."""
        resolver = internals.resolver_of(definition)
        reading = reading_of(resolver.function) if wanted else None
        if wanted:
            wanted.columns.update(reading.columns if reading else wanted.projection.whole if has_row else ())
        # The wanted columns are gathered through connections and edges, as far as the objects with the rows.
        below = None if has_row else wanted
        info, columns = "run", self.source.name("columns")
        if projection := projection_of(resolver.function):
            below = _Wanted(projection, set(projection.always))
            info = f"{self.source.constant(ProjectedInfo)}(run.context, {columns})"
        call = self.call(definition, resolver, internals.first_node(details), info)
        if resolver.is_async:
            completed = self.value(definition.type, details, "value", loaded=True, wanted=below)
        else:
            completed = self.value(definition.type, details, call, counted=counted, wanted=below)
        if projection and below:
            self.source.namespace[columns] = frozenset(below.columns)
        if not resolver.is_async:
            return completed
        decided_by = reading.columns[0] if reading and reading.decides else None
        return self.source.awaiting(key, call, completed, decided_by)

    def call(self, definition: GraphQLField, resolver: Resolver, node: FieldNode, info: str) -> str:
        """An expression that calls a resolver directly, skipping Strawberry's wrappers."""
        if resolver.function is None:
            return f"root.{resolver.python_name}"
        parameters = ["root"] if resolver.takes_self else []
        parameters += [f"{name}=root" for name in resolver.parent_parameters]
        if resolver.info_parameter:
            parameters.append(f"{resolver.info_parameter}={info}")
        if definition.args:
            parameters.append(f"**run.arguments[{len(self.arguments)}]")
            self.arguments.append(argument_reader(definition, node))
        return f"{self.source.constant(resolver.function)}({', '.join(parameters)})"

    def value(
        self,
        kind: Any,
        details: FieldGroup,
        value: str,
        loaded: bool = False,
        counted: bool = False,
        wanted: _Wanted | None = None,
    ) -> str:
        """An expression that completes `value`, itself an expression, and evaluates it once."""
        if isinstance(kind, GraphQLNonNull):
            return self.non_null(kind.of_type, details, value, loaded, counted, wanted)
        v = self.source.name("v")
        completed = self.non_null(kind, details, v, loaded, counted, wanted)
        return f"(None if ({v} := {value}) is None else {completed})"

    def non_null(
        self, kind: Any, details: FieldGroup, value: str, loaded: bool, counted: bool, wanted: _Wanted | None
    ) -> str:
        if isinstance(kind, GraphQLList):
            item = self.value(kind.of_type, details, "item", wanted=wanted)
            each = self.source.function("each", "items", f"[{item} for item in items]")
            items = f"{each}({value}, run)"
            return f"run.meter.leaves({items})" if is_leaf_type(get_named_type(kind)) else items
        if isinstance(kind, GraphQLEnumType | GraphQLScalarType):
            return self.source.leaf(kind, value, counted=counted)
        if isinstance(kind, GraphQLInterfaceType):
            cases = ", ".join(
                f"{self.source.constant(internals.object_class(each))}: {self.object(each, details)}"
                for each in self.schema.get_possible_types(kind)
            )
            v = self.source.name("v")
            return f"{{{cases}}}[({v} := {value}).__class__]({v}, run)"
        if not isinstance(kind, GraphQLObjectType):
            raise NotCompilable
        select = self.object(kind, details, wanted)
        # Many parents load the same object, whose response is then built once.
        return f"run.once({select}, {value})" if loaded else f"{select}({value}, run)"

    def object(self, kind: GraphQLObjectType, details: FieldGroup, wanted: _Wanted | None = None) -> str:
        return self.selection(kind, self.collector.subfields(kind, details), wanted).define()


def _mutation_caller(root: GraphQLObjectType, fields: dict[str, FieldGroup]) -> Mutate:
    nodes = [internals.first_node(group) for group in fields.values()]
    if len(nodes) != 1 or (definition := root.fields.get(nodes[0].name.value)) is None:
        raise NotCompilable
    resolve = internals.resolver_of(definition).function
    assert resolve is not None
    arguments = argument_reader(definition, nodes[0])
    return lambda context, variables: resolve(info=SimpleNamespace(context=context), **arguments(variables))


def _is_page_size(argument: ArgumentNode) -> bool:
    """Such an argument changes no total, and no connection has anything else in a row."""
    value = argument.value
    return argument.name.value == "first" and isinstance(value, IntValueNode) and value.value.isdigit()
