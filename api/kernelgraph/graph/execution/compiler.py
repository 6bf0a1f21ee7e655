"""Compiles a query into Python functions, one for each selection set.

A plan handles only the case in which nothing goes wrong. Any error, and any null in a non-null field,
raises out of it, and the stock executor then runs the query to report each error with its path.
A mutation's resolver runs once, before its plan, which only completes the payload.

The generated source is made of this file's templates, counters and the schema's Python names. All that
comes from the client, response keys included, reaches it as a value in its namespace.
"""

from collections.abc import Awaitable, Callable
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

from graphql import (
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
    OperationDefinitionNode,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
)
from graphql.execution import VariableValues, get_argument_values

from kernelgraph.graph.execution import internals
from kernelgraph.graph.execution.internals import FieldCollector, FieldGroup, Resolver
from kernelgraph.graph.execution.metering import object_cost

ArgumentReader: TypeAlias = Callable[[VariableValues], dict[str, Any]]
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
    out = {{{entries}}}
    meter = run.meter
    meter.bytes_left -= {size}
    meter.values_left -= {values}
    if meter.bytes_left < 0 or meter.values_left < 0:
        meter.spend(0)
{awaited}\
    return out
"""
_AWAIT = """\
    work = {call}
    try:
        wait = work.send(None)
    except StopIteration as done:
        out[{key}] = {complete}(done.value, run)
    else:
        run.park(wait, work, out, {key}, {complete})
"""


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
    mutate = _mutation_caller(schema, root_type, fields) if root_type is schema.mutation_type else None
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
    return _argument_reader(schema, root_type.fields[node.name.value], node)(variables)


class _Compiler:
    def __init__(self, schema: GraphQLSchema, collector: FieldCollector, meter_text: bool) -> None:
        self.schema = schema
        self.collector = collector
        self.meter_text = meter_text
        self.namespace: dict[str, Any] = {}
        self.functions: list[str] = []
        self.arguments: list[ArgumentReader] = []
        self.names = 0
        self.async_fields = 0

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def constant(self, value: object) -> str:
        name = self.name("c")
        self.namespace[name] = value
        return name

    def selection(self, parent: GraphQLObjectType, fields: dict[str, FieldGroup]) -> str:
        """Define the function that gives an object's response, and return its name."""
        entries, awaited = [], []
        key_bytes, values = object_cost(fields)
        lengths = []
        for response_key, details in fields.items():
            key, node = self.constant(response_key), internals.first_node(details)
            if node.name.value == "__typename":
                entries.append(f"{key}: {self.constant(parent.name)}")
                key_bytes += len(parent.name)
                continue
            definition = parent.fields.get(node.name.value)
            if definition is None or (resolver := internals.resolver_of(definition)).has_extensions:
                raise NotCompilable
            if parent is self.schema.mutation_type:
                entries.append(f"{key}: {self.value(definition.type, details, 'root')}")
                continue
            call = self.call(definition, resolver, node)
            if resolver.is_async:
                self.async_fields += 1
                complete, completed = (
                    self.name("complete"),
                    self.value(definition.type, details, "value", True),
                )
                self.functions.append(f"def {complete}(value, run):\n    return {completed}")
                entries.append(f"{key}: None")
                awaited.append(_AWAIT.format(call=call, key=key, complete=complete))
            elif self.meter_text and getattr(get_nullable_type(definition.type), "name", "") in _TEXT_TYPES:
                # An object's texts are counted in one sum, which is faster than a call for each.
                text, value = self.name("text"), self.value(definition.type, details, call, counted=True)
                entries.append(f"{key}: ({text} := {value})")
                lengths.append(f"len({text} or '')")
            else:
                entries.append(f"{key}: {self.value(definition.type, details, call)}")
        name = self.name("select")
        size = " + ".join([str(key_bytes), *lengths])
        self.functions.append(
            _SELECT.format(
                name=name, entries=", ".join(entries), size=size, values=values, awaited="".join(awaited)
            )
        )
        return name

    def call(self, definition: GraphQLField, resolver: Resolver, node: FieldNode) -> str:
        """An expression that calls a resolver directly, skipping Strawberry's wrappers."""
        if resolver.function is None:
            return f"root.{resolver.python_name}"
        parameters = ["root"] if resolver.takes_self else []
        parameters += [f"{name}=root" for name in resolver.parent_parameters]
        if resolver.info_parameter:
            parameters.append(f"{resolver.info_parameter}=run")
        if definition.args:
            parameters.append(f"**run.arguments[{len(self.arguments)}]")
            self.arguments.append(_argument_reader(self.schema, definition, node))
        return f"{self.constant(resolver.function)}({', '.join(parameters)})"

    def value(
        self, kind: Any, details: FieldGroup, value: str, loaded: bool = False, counted: bool = False
    ) -> str:
        """An expression that completes `value`, itself an expression, and evaluates it once."""
        if isinstance(kind, GraphQLNonNull):
            return self.non_null(kind.of_type, details, value, loaded, counted)
        v = self.name("v")
        return f"(None if ({v} := {value}) is None else {self.non_null(kind, details, v, loaded, counted)})"

    def non_null(self, kind: Any, details: FieldGroup, value: str, loaded: bool, counted: bool) -> str:
        v = self.name("v")
        if isinstance(kind, GraphQLList):
            each, item = self.name("each"), self.value(kind.of_type, details, "item")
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
        async_before = self.async_fields
        select = self.object(kind, details)
        # Many parents load the same object, whose response is then built once, if its size is known by then.
        reusable = loaded and self.async_fields == async_before
        return f"run.once({select}, {value})" if reusable else f"{select}({value}, run)"

    def object(self, kind: GraphQLObjectType, details: FieldGroup) -> str:
        return self.selection(kind, self.collector.subfields(kind, details))


def _mutation_caller(schema: GraphQLSchema, root: GraphQLObjectType, fields: dict[str, FieldGroup]) -> Mutate:
    nodes = [internals.first_node(group) for group in fields.values()]
    if len(nodes) != 1 or (definition := root.fields.get(nodes[0].name.value)) is None:
        raise NotCompilable
    resolve = internals.resolver_of(definition).function
    assert resolve is not None
    arguments = _argument_reader(schema, definition, nodes[0])
    return lambda context, variables: resolve(info=SimpleNamespace(context=context), **arguments(variables))


def _argument_reader(schema: GraphQLSchema, definition: GraphQLField, node: FieldNode) -> ArgumentReader:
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
