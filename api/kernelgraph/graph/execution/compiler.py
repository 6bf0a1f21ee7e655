"""Compiles a query into Python functions, one for each selection set.

A plan handles only the case in which nothing goes wrong. Any error, and any null in a non-null field,
raises out of it, and the stock executor then runs the query to report each error with its path.
A mutation's resolver runs once, before its plan, which only completes the payload.
"""

from collections.abc import Awaitable, Callable
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

from graphql import (
    DocumentNode,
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
from graphql.execution import VariableValues

from kernelgraph.graph.execution import internals
from kernelgraph.graph.execution.arguments import ArgumentReader, argument_reader
from kernelgraph.graph.execution.internals import FieldCollector, FieldGroup, Resolver
from kernelgraph.graph.execution.plan_source import Code, PlanSource
from kernelgraph.graph.stored import selections
from kernelgraph.graph.stored.selections import (
    Path,
    Selection,
    Sublist,
    gives_listing,
    item_type,
    stored_class,
)
from kernelgraph_db.selecting.tables import NOTHING, Table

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
) -> Plan:
    """The plan is valid for any variables that agree with these on @skip, @include and having an `asOf`."""
    compiler = _Compiler(schema, FieldCollector(schema, document, operation, variables))
    root_type = schema.get_root_type(operation.operation)
    assert root_type is not None
    fields = compiler.collector.root_fields(root_type)
    mutate = _mutation_caller(root_type, fields) if root_type is schema.mutation_type else None
    root = compiler.resolved_object(root_type, fields, in_list=False)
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


class _At(NamedTuple):
    """A field within the row of a statement."""

    selection: Selection
    path: Path
    group: FieldGroup
    in_list: bool


class _Compiler:
    def __init__(self, schema: GraphQLSchema, collector: FieldCollector) -> None:
        self.schema = schema
        self.collector = collector
        self.source = PlanSource()
        self.arguments: list[ArgumentReader] = []

    # What resolvers give.

    def resolved_object(self, kind: GraphQLObjectType, fields: dict[str, FieldGroup], in_list: bool) -> str:
        """The function that builds an object which is not stored, by calling its resolvers."""
        built: dict[str, Code] = {}
        last: dict[str, str] = {}
        for key, group in fields.items():
            node = internals.first_node(group)
            if node.name.value == "__typename":
                built[key] = self.source.type_name(kind.name)
                continue
            definition = kind.fields.get(node.name.value)
            if definition is None or (resolver := internals.resolver_of(definition)).has_extensions:
                raise NotCompilable
            if kind is self.schema.mutation_type:
                built[key] = Code(self.completed(definition.type, group, "root", in_list))
                continue
            call = self.call(resolver, "root", argument_reader(definition, node) if definition.args else None)
            built[key] = Code(self.result(resolver, call, definition, group, in_list))
            if node.name.value == "totalCount":  # It may follow from the page, if that is asked for first.
                built[key], last[key] = Code("None"), built[key].text
        return self.source.one("root", self.source.object(built), last)

    def call(self, resolver: Resolver, root: str, arguments: ArgumentReader | None, *more: str) -> str:
        """An expression that calls a resolver directly, skipping Strawberry's wrappers."""
        if resolver.function is None:
            return f"{root}.{resolver.python_name}"
        parameters = [root] if resolver.takes_self else []
        parameters += [*(f"{name}={root}" for name in resolver.parent_parameters), *more]
        if resolver.info_parameter:
            parameters.append(f"{resolver.info_parameter}=run")
        if arguments is not None:
            parameters.append(f"**run.arguments[{len(self.arguments)}]")
            self.arguments.append(arguments)
        return f"{self.source.constant(resolver.function)}({', '.join(parameters)})"

    def result(
        self,
        resolver: Resolver,
        call: str,
        definition: GraphQLField,
        group: FieldGroup,
        in_list: bool,
        parent: tuple[Table, str] = (NOTHING, "None"),
    ) -> str:
        """An expression that completes what a resolver gives. A listing may belong to a stored `parent`."""
        if gives_listing(resolver):
            selection = selections.select_list(
                self.collector, parent[0], definition.type, group, (), in_list=in_list
            )
            build = self.source.one("row", self.sublist(definition.type, _At(selection, (), group, in_list)))
            reading = (
                f"run.read_list({self.source.constant(selection)}, {parent[1]}, {call}, {resolver.is_async})"
            )
            return f"run.later({reading}, {build})"
        if not resolver.is_async:
            return self.completed(definition.type, group, call, in_list)
        complete = self.source.step("value", Code(self.completed(definition.type, group, "value", in_list)))
        return f"run.later({call}, {complete})"

    def completed(self, kind: Any, group: FieldGroup, value: str, in_list: bool) -> str:
        """An expression that completes `value`, itself an expression, and evaluates it once."""
        if isinstance(kind, GraphQLNonNull):
            return self.not_null(kind.of_type, group, value, in_list, required=True)
        v = self.source.name("v")
        completed = self.not_null(kind, group, v, in_list, required=False)
        return f"(None if ({v} := {value}) is None else {completed})"

    def not_null(self, kind: Any, group: FieldGroup, value: str, in_list: bool, *, required: bool) -> str:
        if isinstance(kind, GraphQLList):
            each = self.source.each("item", Code(self.completed(kind.of_type, group, "item", True)))
            items = f"{each}({value}, run)"
            return f"run.meter.leaves({items})" if is_leaf_type(get_named_type(kind)) else items
        if isinstance(kind, GraphQLEnumType | GraphQLScalarType):
            return self.source.leaf(kind, value)
        if isinstance(kind, GraphQLInterfaceType):
            cases = ", ".join(
                f"{self.source.constant(internals.object_class(each))}: "
                + self.source.step(
                    "value", Code(self.not_null(each, group, "value", in_list, required=required))
                )
                for each in self.schema.get_possible_types(kind)
            )
            v = self.source.name("v")
            return f"{{{cases}}}[({v} := {value}).__class__]({v}, run)"
        if not isinstance(kind, GraphQLObjectType):
            raise NotCompilable
        if stored_class(kind) is None:
            return (
                f"{self.resolved_object(kind, self.collector.subfields(kind, group), in_list)}({value}, run)"
            )
        selection, build = self.statement(kind, group, in_list)
        if not required:
            build = self.source.step("row", Code(f"None if row is None else {build}(row, run)"))
        return f"run.later(run.read({self.source.constant(selection)}, {value}), {build})"

    # What is in a statement's row.

    def statement(self, kind: GraphQLObjectType, group: FieldGroup, in_list: bool) -> tuple[Selection, str]:
        """What to read of a stored object, and the function that builds the object from that row."""
        selection = selections.select_object(self.collector, kind, group, (), in_list=in_list)
        return selection, self.source.one("row", self.stored_object(kind, _At(selection, (), group, in_list)))

    def fields(self, kind: Any, at: _At, build: Callable[[str, GraphQLField, _At], Code]) -> Code:
        """An object, of which `build` gives each field by its name."""
        kind, built = get_named_type(kind), {}
        for key, group in self.collector.subfields(kind, at.group).items():
            name = internals.first_node(group).name.value
            if name == "__typename":
                built[key] = self.source.type_name(kind.name)
            else:
                built[key] = build(name, kind.fields[name], at._replace(path=(*at.path, key), group=group))
        return self.source.object(built)

    def stored_object(self, kind: Any, at: _At) -> Code:
        return self.fields(kind, at, lambda _, definition, below: self.stored_field(kind, definition, below))

    def stored_field(self, parent: Any, definition: GraphQLField, at: _At) -> Code:
        kind = definition.type
        match at.selection.fields[at.path]:
            case selections.Value(slot):
                return self.column(kind, slot)
            case selections.Inline(present):
                built = self.stored_object(kind, at)
                return built if present is None else self.source.unless_null(f"row[{present}]", built)
            case selections.Attributes() as attributes:
                return self.source.unless_null(
                    f"row[{attributes.present}]", self.record(kind, attributes, at)
                )
            case selections.Elsewhere(key):
                return self.elsewhere(kind, f"row[{key}]", at)
            case Sublist():
                return self.sublist(kind, at)
            case selections.Call(resolver, arguments, slots, key):
                cls = stored_class(parent)
                assert cls is not None
                root = f"{self.source.constant(cls)}(row[{key}])"
                call = self.call(
                    resolver, root, arguments, *(f"{n}={_taken(slot)}" for n, slot in slots.items())
                )
                return Code(self.result(resolver, call, definition, at.group, at.in_list, (cls.table, root)))

    def column(self, kind: Any, slot: int) -> Code:
        """A column has the type of its field, and is null only if that may be."""
        value, named = f"row[{slot}]", get_named_type(kind)
        if isinstance(get_nullable_type(kind), GraphQLList):
            code = f"run.meter.leaves({value})"
        elif isinstance(named, GraphQLEnumType):
            names = {stored: named.serialize(each) for stored, each in selections.members_of(named).items()}
            code = f"{self.source.constant(names)}[{value}]"
        elif named.name == "JSON":
            code = f"run.meter.json_text({value})"
        elif named.name == "DateTime":
            code = self.source.leaf(named, value)
        else:
            return Code(value)
        return Code(code) if isinstance(kind, GraphQLNonNull) else self.source.unless_null(value, Code(code))

    def record(self, kind: Any, attributes: selections.Attributes, at: _At) -> Code:
        def attribute(_: str, definition: GraphQLField, __: _At) -> Code:
            return self.column(
                definition.type, attributes.slots[internals.resolver_of(definition).python_name]
            )

        if not attributes.whole:
            return self.fields(kind, at, attribute)
        cls = self.source.constant(internals.object_class(get_named_type(kind)))
        values = ", ".join(f"{name}=row[{slot}]" for name, slot in attributes.slots.items())
        return Code(
            self.not_null(get_named_type(kind), at.group, f"{cls}({values})", at.in_list, required=True)
        )

    def elsewhere(self, kind: Any, key: str, at: _At) -> Code:
        named, cls = get_named_type(kind), stored_class(kind)
        assert cls is not None
        selection = selections.select_object(self.collector, named, at.group, (), in_list=True)
        if not (
            cls.remembered and all(isinstance(each, selections.Value) for each in selection.fields.values())
        ):
            return Code(self.completed(kind, at.group, f"{self.source.constant(cls)}.of({key})", at.in_list))
        build = self.source.one("row", self.stored_object(named, _At(selection, (), at.group, True)))
        # The worker's memory is keyed by a token, so that it keeps no plan alive.
        token, of = self.source.constant(object()), self.source.constant((cls, selection))
        code = Code(f"run.remembered({token}, {key}, {of}, {build})")
        return code if isinstance(kind, GraphQLNonNull) else self.source.unless_null(key, code)

    def sublist(self, kind: Any, at: _At) -> Code:
        sublist = at.selection.fields[at.path]
        assert isinstance(sublist, Sublist)
        items, page = item_type(kind), f"run.pages[{self.source.constant(sublist)}]"
        fetched = f"row[{sublist.items}]"

        def each(item: Code) -> Code:
            return Code(f"{self.source.each('row', item)}({page}.shown({fetched}), run)")

        def edge_field(name: str, _: GraphQLField, below: _At) -> Code:
            if name == "node":
                return self.stored_object(items, below)
            return Code(f"run.meter.text({page}.cursor(row))")

        def connection_field(name: str, definition: GraphQLField, below: _At) -> Code:
            if name == "totalCount":
                total = f"row[{sublist.total}]"
                return Code(f"({total} if {total} is not None else run.later(run.count({page}, row)))")
            if name == "pageInfo":
                return Code(
                    self.completed(definition.type, below.group, f"{page}.info({fetched})", at.in_list)
                )
            below = below._replace(in_list=True)
            if name == "edges":
                return each(self.fields(definition.type, below, edge_field))
            return each(self.stored_object(items, below))

        if items is not get_named_type(kind):
            built = self.fields(kind, at, connection_field)
            # Looking the page up raises for a fault in its arguments, also if nothing else needs it.
            is_read = sublist.items is not None or sublist.total is not None
            return built if is_read else built._replace(text=f"({page} and {built.text})")
        if isinstance(get_nullable_type(kind), GraphQLList):
            return each(self.stored_object(items, at._replace(in_list=True)))
        first = self.source.one("row", self.stored_object(items, at))
        return Code(f"({first}({fetched}[0], run) if {page}.shown({fetched}) else None)")


def _taken(slot: int | dict[str, int]) -> str:
    if isinstance(slot, int):
        return f"row[{slot}]"
    return f"{{{', '.join(f'{name!r}: row[{each}]' for name, each in slot.items())}}}"


def _mutation_caller(root: GraphQLObjectType, fields: dict[str, FieldGroup]) -> Mutate:
    nodes = [internals.first_node(group) for group in fields.values()]
    if len(nodes) != 1 or (definition := root.fields.get(nodes[0].name.value)) is None:
        raise NotCompilable
    resolve = internals.resolver_of(definition).function
    assert resolve is not None
    arguments = argument_reader(definition, nodes[0])
    return lambda context, variables: resolve(info=SimpleNamespace(context=context), **arguments(variables))
