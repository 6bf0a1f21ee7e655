"""Compiles a query into Python functions, one for each selection set.

A plan handles only the case in which nothing goes wrong. Any error, and any null in a non-null field,
raises out of it, and the stock executor then runs the query to report each error with its path.
A mutation's resolver runs once, before its plan, which only completes the payload.

The generated source is made of this file's templates, counters and the schema's Python names. All that
comes from the client, response keys included, reaches it as a value in its namespace.
"""

from collections.abc import Awaitable, Callable
from itertools import repeat
from textwrap import indent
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
    get_nullable_type,
    is_leaf_type,
)
from graphql.execution import VariableValues

from kernelgraph.graph.execution import internals
from kernelgraph.graph.execution.arguments import ArgumentReader, argument_reader
from kernelgraph.graph.execution.internals import FieldCollector, FieldGroup, Resolver
from kernelgraph.graph.execution.metering import object_cost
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

# Tests for a value that needs no serialising. NaN and infinity fail the one for Float.
_ALREADY_SERIALISED = {
    "String": "({v} := {value}).__class__ is str",
    "ID": "({v} := {value}).__class__ is str",
    "Boolean": "({v} := {value}).__class__ is bool",
    "Int": "({v} := {value}).__class__ is int and -2147483648 <= {v} <= 2147483647",
    "Float": "({v} := {value}).__class__ is float and {v} - {v} == 0",
}
_TEXT_TYPES = ("String", "ID")
_SELECT = """\
def {name}(root, run):
    if root is None:
        raise TypeError("null in a non-null field")
{row}\
    out = {{{entries}}}
    meter = run.meter
    meter.bytes_left -= {size}
    meter.values_left -= {values}
{awaited}\
    if meter.bytes_left < 0 or meter.values_left < 0:
        meter.spend(0)
    return out
"""
_AWAIT = """\
    work = {call}
    try:
        wait = work.send(None)
    except StopIteration as done:
        out[{key}] = {completed}
    else:
        run.park(wait, work, out, {key}, {complete})
"""
# For a field that one column decides. Most rows repeat the value of an earlier one.
_REUSE = """\
    built = run.built.get(({complete}, row[{column!r}]))
    if built is not None:
        out[{key}], size, values, _ = built
        meter.bytes_left -= size
        meter.values_left -= values
    else:
{otherwise}"""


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
    root = compiler.selection(root_type, fields)
    exec("\n".join(compiler.functions), compiler.namespace)
    return Plan(compiler.namespace[root], compiler.arguments, mutate)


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
        self.meter_text = meter_text
        self.namespace: dict[str, Any] = {}
        self.functions: list[str] = []
        self.arguments: list[ArgumentReader] = []
        self.names = 0

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def constant(self, value: object) -> str:
        name = self.name("c")
        self.namespace[name] = value
        return name

    def selection(
        self,
        parent: GraphQLObjectType,
        fields: dict[str, FieldGroup],
        wanted: _Wanted | None = None,
        part: Part | None = None,
    ) -> str:
        """Define the function that gives an object's response, and return its name.

        With `part`, the function takes a row in place of the object.
        """
        entries, lengths = [], []
        awaited: list[str] = []
        totals: list[str] = []
        key_bytes, values = object_cost(fields)
        has_row = wanted is not None and parent.name == wanted.projection.type_name
        in_row = part.fields if part else wanted.projection.fields if wanted and has_row else {}
        for response_key, details in fields.items():
            key, node = self.constant(response_key), internals.first_node(details)
            if node.name.value == "__typename":
                entries.append(f"{key}: {self.constant(parent.name)}")
                key_bytes += len(parent.name)
                continue
            definition = parent.fields.get(node.name.value)
            if definition is None or (resolver := internals.resolver_of(definition)).has_extensions:
                raise NotCompilable
            # An object's texts are counted in one sum, which is faster than a call for each.
            summed = (
                self.meter_text and getattr(get_nullable_type(definition.type), "name", "") in _TEXT_TYPES
            )
            stored = in_row.get(node.name.value)
            if parent is self.schema.mutation_type:
                value = self.value(definition.type, details, "root", counted=summed)
            elif wanted and stored and self.is_stored(stored, definition, details):
                value = self.stored(stored, definition, details, wanted, summed)
            else:
                value = self.resolved(key, definition, details, wanted, has_row, summed)
                if resolver.is_async:
                    entries.append(f"{key}: None")
                    # A connection's total may follow from its page, if that was asked for first.
                    (totals if node.name.value == "totalCount" else awaited).append(value)
                    continue
            if summed:
                text = self.name("text")
                value = f"({text} := {value})"
                lengths.append(f"len({text} or '')")
            entries.append(f"{key}: {value}")
        name = self.name("select")
        size = " + ".join([str(key_bytes), *lengths])
        self.functions.append(
            _SELECT.format(
                name=name,
                row="    row = root\n" if part else "    row = root.row\n" if has_row else "",
                entries=", ".join(entries),
                size=size,
                values=values,
                awaited="".join(awaited + totals),
            )
        )
        return name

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
        self, stored: Stored, definition: GraphQLField, details: FieldGroup, wanted: _Wanted, counted: bool
    ) -> str:
        """An expression that completes a field from the row."""

        def column(name: str) -> str:
            wanted.columns.add(name)
            return f"row[{name!r}]"

        def call(conversion: Converted) -> str:
            return f"{self.constant(conversion.function)}({', '.join(map(column, conversion.columns))})"

        if not isinstance(stored, Part):
            value = column(stored) if isinstance(stored, str) else call(stored)
            return self.value(definition.type, details, value, counted=counted)
        kind: Any = get_named_type(definition.type)
        select = self.selection(kind, self.collector.subfields(kind, details), wanted, stored)
        if stored.rows:
            return f"list(map({select}, {call(stored.rows)}, {self.constant(repeat)}(run)))"
        if stored.unless_null:
            return f"(None if {column(stored.unless_null)} is None else {select}(row, run))"
        return f"{select}(row, run)"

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
        info, columns = "run", self.name("columns")
        if projection := projection_of(resolver.function):
            below = _Wanted(projection, set(projection.always))
            info = f"{self.constant(ProjectedInfo)}(run.context, {columns})"
        call = self.call(definition, resolver, internals.first_node(details), info)
        if resolver.is_async:
            completed = self.value(definition.type, details, "value", loaded=True, wanted=below)
        else:
            completed = self.value(definition.type, details, call, counted=counted, wanted=below)
        if projection and below:
            self.namespace[columns] = frozenset(below.columns)
        if not resolver.is_async:
            return completed
        complete = self.name("complete")
        self.functions.append(f"def {complete}(value, run):\n    return {completed}")
        if not (reading and reading.decides):
            return _AWAIT.format(
                call=call, key=key, complete=complete, completed=f"{complete}(done.value, run)"
            )
        [column] = reading.columns
        completed = f"run.remember({complete}, row[{column!r}], done.value)"
        otherwise = indent(_AWAIT.format(call=call, key=key, complete=complete, completed=completed), "    ")
        return _REUSE.format(complete=complete, column=column, key=key, otherwise=otherwise)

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
        return f"{self.constant(resolver.function)}({', '.join(parameters)})"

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
        v = self.name("v")
        completed = self.non_null(kind, details, v, loaded, counted, wanted)
        return f"(None if ({v} := {value}) is None else {completed})"

    def non_null(
        self, kind: Any, details: FieldGroup, value: str, loaded: bool, counted: bool, wanted: _Wanted | None
    ) -> str:
        v = self.name("v")
        if isinstance(kind, GraphQLList):
            each, item = self.name("each"), self.value(kind.of_type, details, "item", wanted=wanted)
            self.functions.append(f"def {each}(items, run):\n    return [{item} for item in items]")
            items = f"{each}({value}, run)"
            return f"run.meter.leaves({items})" if is_leaf_type(get_named_type(kind)) else items
        if isinstance(kind, GraphQLEnumType):
            members = internals.enum_class(kind)
            return f"{self.constant({member: kind.serialize(member) for member in members})}[{value}]"
        if isinstance(kind, GraphQLScalarType):
            if kind.name == "JSON":
                return f"run.meter.json({value})"
            serialise = self.constant(kind.coerce_output_value)
            if kind.name not in _ALREADY_SERIALISED:
                return f"{serialise}({value})"
            leaf = f"({v} if {_ALREADY_SERIALISED[kind.name].format(v=v, value=value)} else {serialise}({v}))"
            uncounted_text = self.meter_text and kind.name in _TEXT_TYPES and not counted
            return f"run.meter.text({leaf})" if uncounted_text else leaf
        if isinstance(kind, GraphQLInterfaceType):
            cases = ", ".join(
                f"{self.constant(internals.object_class(each))}: {self.object(each, details)}"
                for each in self.schema.get_possible_types(kind)
            )
            return f"{{{cases}}}[({v} := {value}).__class__]({v}, run)"
        if not isinstance(kind, GraphQLObjectType):
            raise NotCompilable
        select = self.object(kind, details, wanted)
        # Many parents load the same object, whose response is then built once.
        return f"run.once({select}, {value})" if loaded else f"{select}({value}, run)"

    def object(self, kind: GraphQLObjectType, details: FieldGroup, wanted: _Wanted | None = None) -> str:
        return self.selection(kind, self.collector.subfields(kind, details), wanted)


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
