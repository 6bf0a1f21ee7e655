"""From the fields that a query selects to the row that one statement reads, for both executors."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any, NamedTuple, TypeAlias, get_args

from graphql import (
    GraphQLEnumType,
    GraphQLField,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    NullValueNode,
    VariableNode,
    get_named_type,
    get_nullable_type,
)

from kernelgraph.graph.execution import internals
from kernelgraph.graph.execution.arguments import ArgumentReader, argument_reader
from kernelgraph.graph.execution.internals import FieldCollector, FieldGroup, Resolver
from kernelgraph.graph.stored import declarations
from kernelgraph.graph.stored.declarations import braced
from kernelgraph.graph.stored.objects import Stored
from kernelgraph_db.selecting.rows import Column, Items, Row, Subject, Total, uncompressed
from kernelgraph_db.selecting.statements import ListShape, Statement
from kernelgraph_db.selecting.tables import Lookup, Table

# The response keys that lead to a field.
Path: TypeAlias = tuple[str, ...]

# Past these, related objects and lists get statements of their own. PostgreSQL takes time and memory to
# plan each join, and a row can have only 1,664 columns.
_MOST_RELATIONS = 40
_MOST_COLUMNS = 1000
_KEPT_STATEMENTS = 16


class Value(NamedTuple):
    slot: int


class Inline(NamedTuple):
    """A stored object whose fields are in the same row. It is null where the slot `present` is."""

    present: int | None


class Attributes(NamedTuple):
    """An object that is not stored. If a field is selected that is no attribute, all are read: `whole`."""

    present: int
    slots: dict[str, int]
    whole: bool


class Elsewhere(NamedTuple):
    """A stored object that the worker remembers, or that another statement reads."""

    key: int


class Call(NamedTuple):
    """A function, with the slots of its parameters. `key` is for its `root`, or for its list."""

    resolver: Resolver
    arguments: ArgumentReader | None
    slots: dict[str, int | dict[str, int]]
    key: int | None


@dataclass(eq=False)
class Sublist:
    """A list in the row. Its listing comes from `call`, or else it is the one that the statement is for."""

    call: Call | None
    parent: Table
    row: Row
    items: int | None = None
    total: int | None = None
    key: int | None = None


Field: TypeAlias = Value | Inline | Attributes | Elsewhere | Call | Sublist


class Selection:
    """What one statement reads, and where each selected field then lies."""

    def __init__(self, table: Table, *, in_list: bool) -> None:
        self.row = Row(table)
        self.in_list = in_list
        self.fields: dict[Path, Field] = {}
        self.lists: list[Sublist] = []
        # How many times a response can show one stored value.
        self.most_uses = 1
        self._statements: dict[Hashable, Statement] = {}

    def statement(
        self, lookup: Lookup | None, lists: Sequence[ListShape | None], signed_in: bool
    ) -> Statement:
        key = (lookup, signed_in, *lists)
        statement = self._statements.get(key)
        if statement is None:
            if len(self._statements) >= _KEPT_STATEMENTS:
                self._statements.clear()
            statement = self._statements[key] = Statement(self.row, lookup, lists, signed_in=signed_in)
        return statement


def stored_class(kind: Any) -> type[Stored] | None:
    """The class of a type, within any lists, if it is stored."""
    named = get_named_type(kind)
    cls = internals.object_class(named) if isinstance(named, GraphQLObjectType) else object
    return cls if issubclass(cls, Stored) else None


def item_type(kind: Any) -> Any:
    """The type of the objects in a connection or a list."""
    named: Any = get_named_type(kind)
    return named if stored_class(named) else get_named_type(named.fields["nodes"].type)


@cache
def members_of(kind: GraphQLEnumType) -> dict[Any, Enum]:
    """An enum's members, by what a column can hold for each."""
    return {stored: each for each in internals.enum_class(kind) for stored in (each.name, each.value)}


def gives_listing(resolver: Resolver) -> bool:
    return hasattr(resolver.function, "lists")


def select_object(
    collector: FieldCollector, kind: GraphQLObjectType, group: FieldGroup, path: Path, *, in_list: bool
) -> Selection:
    cls = stored_class(kind)
    assert cls is not None
    selection = Selection(cls.table, in_list=in_list)
    _Selector(collector, selection).object(
        kind, group, _At(path, selection.row, selection.row.subject, in_list)
    )
    return selection


def select_list(
    collector: FieldCollector, parent: Table, kind: Any, group: FieldGroup, path: Path, *, in_list: bool
) -> Selection:
    """For a field whose resolver has given a listing."""
    selection = Selection(parent, in_list=in_list)
    at = _At(path, selection.row, selection.row.subject, in_list)
    selection.fields[path] = _Selector(collector, selection).sublist(None, kind, group, at)
    return selection


class _At(NamedTuple):
    path: Path
    row: Row
    subject: Subject
    in_list: bool

    def slot(self, sql: str) -> int:
        return self.row.slot(Column(self.subject, braced(sql)))

    def below(self, key: str) -> "_At":
        return self._replace(path=(*self.path, key))


class _Selector:
    def __init__(self, collector: FieldCollector, selection: Selection) -> None:
        self._collector = collector
        self._selection = selection
        self._relations = 0
        self._uses: Counter[tuple[Row, int]] = Counter()
        self._required: defaultdict[tuple[Row, Subject], list[int]] = defaultdict(list)

    def object(self, kind: Any, group: FieldGroup, at: _At) -> None:
        for key, name, inner in self._subfields(kind, group):
            below = at.below(key)
            self._selection.fields[below.path] = self._field(kind.fields[name], inner, below)

    def sublist(self, call: Call | None, kind: Any, group: FieldGroup, at: _At) -> Sublist:
        items, named = item_type(kind), get_named_type(kind)
        cls = stored_class(items)
        assert cls is not None
        found = Sublist(call, at.subject.table, Row(cls.table))
        number = len(self._selection.lists)
        self._selection.lists.append(found)
        is_one = items is named and not isinstance(get_nullable_type(kind), GraphQLList)
        within = _At(at.path, found.row, found.row.subject, at.in_list or not is_one)
        parts = {"nodes"}
        if items is named:
            self.object(items, group, within)
        else:
            parts = self._connection(named, items, group, within)
        if parts - {"totalCount"}:
            found.items = at.row.slot(Items(at.subject, number, found.row))
        if "totalCount" in parts:
            found.total = at.row.slot(Total(at.subject, number))
            found.key = at.slot("{key}") if at.subject.table.keys else None
        return found

    def _connection(self, kind: Any, items: GraphQLObjectType, group: FieldGroup, at: _At) -> set[str]:
        """Gives the names of the fields that are selected of it."""
        selected = self._subfields(kind, group)
        for key, name, inner in selected:
            if name == "nodes":
                self.object(items, inner, at.below(key))
            elif name in ("edges", "pageInfo"):
                for inner_key, inner_name, nodes in self._subfields(kind.fields[name].type, inner):
                    if inner_name == "node":
                        self.object(items, nodes, at.below(key).below(inner_key))
                    elif inner_name in ("cursor", "startCursor", "endCursor"):
                        at.row.has_position = True
        names = {name for _, name, _ in selected}
        at.row.tells_of_more = "pageInfo" in names
        return names

    def _subfields(self, kind: Any, group: FieldGroup) -> list[tuple[str, str, FieldGroup]]:
        fields = self._collector.subfields(get_named_type(kind), group).items()
        named = [(key, internals.first_node(inner).name.value, inner) for key, inner in fields]
        return [each for each in named if each[1] != "__typename"]

    def _field(self, definition: GraphQLField, group: FieldGroup, at: _At) -> Field:
        resolver, kind = internals.resolver_of(definition), get_named_type(definition.type)
        if (current := getattr(resolver.function, "current", None)) and not self._asks_for_past(group):
            resolver = internals.resolver_of_field(current)
        match resolver.metadata.get("stored"):
            case declarations.Column(sql):
                slot = self._shown(at, sql, definition)
                # A missing row gives an empty list, so only a scalar tells whether the row is there.
                is_required = isinstance(definition.type, GraphQLNonNull) and definition.type.of_type is kind
                if is_required and sql.partition(".")[0] in at.subject.table.always_joined:
                    self._required[at.row, at.subject].append(slot)
                return Value(slot)
            case declarations.Part(unless_null):
                self.object(kind, group, at)
                return Inline(None if unless_null is None else at.slot(unless_null))
            case declarations.Joined(key):
                return self._joined(definition, braced(key), group, at)
            case declarations.Record(unless_null, attributes):
                return self._attributes(kind, unless_null, attributes, group, at)
        arguments = argument_reader(definition, internals.first_node(group)) if definition.args else None
        has_root = bool(resolver.takes_self or resolver.parent_parameters)
        if gives_listing(resolver):
            assert not has_root, "on a stored type, a listing is the same for every object"
            if self._has_room(at) or not at.subject.table.keys:
                return self.sublist(Call(resolver, arguments, {}, None), definition.type, group, at)
            return Call(resolver, arguments, {}, at.slot("{key}"))
        slots: dict[str, int | dict[str, int]] = {}
        for name, (annotation, sql) in getattr(resolver.function, "needs", {}).items():
            if isinstance(sql, dict):
                slots[name] = {each: at.slot(expression) for each, expression in sql.items()}
            else:
                is_text = annotation is str or get_args(annotation) == (str, type(None))
                slots[name] = at.slot(uncompressed(braced(sql)) if is_text else sql)
        return Call(resolver, arguments, slots, at.slot("{key}") if has_root else None)

    def _joined(self, definition: GraphQLField, key: str, group: FieldGroup, at: _At) -> Field:
        cls = stored_class(definition.type)
        assert cls is not None
        if (cls.remembered and at.in_list) or not self._has_room(at):
            return Elsewhere(at.slot(key))
        within = at._replace(subject=Subject(cls.table, at.subject, key))
        self.object(get_named_type(definition.type), group, within)
        if isinstance(definition.type, GraphQLNonNull):
            return Inline(None)
        # A column that cannot be null, and is selected anyway, tells as well whether the object is there.
        if required := self._required[at.row, within.subject]:
            return Inline(required[0])
        return Inline(within.slot(f"nullif({{{cls.table.keys[0]}}} is null, true)"))

    def _attributes(
        self, kind: Any, unless_null: str, attributes: dict[str, str], group: FieldGroup, at: _At
    ) -> Attributes:
        fields = {internals.resolver_of(each).python_name: each for each in kind.fields.values()}
        names = [
            internals.resolver_of(kind.fields[name]).python_name
            for _, name, _ in self._subfields(kind, group)
        ]
        whole = not attributes.keys() >= set(names)
        slots = {
            name: self._shown(at, attributes[name], fields[name]) for name in (attributes if whole else names)
        }
        present = next((slot for name, slot in slots.items() if attributes[name] == unless_null), None)
        return Attributes(at.slot(unless_null) if present is None else present, slots, whole)

    def _shown(self, at: _At, sql: str, definition: GraphQLField) -> int:
        """The slot of a value that goes into the response as it is."""
        if get_named_type(definition.type).name in ("String", "JSON"):
            sql = uncompressed(
                braced(sql), is_array=isinstance(get_nullable_type(definition.type), GraphQLList)
            )
        slot = at.slot(sql)
        self._uses[at.row, slot] += 1
        self._selection.most_uses = max(self._selection.most_uses, self._uses[at.row, slot])
        return slot

    def _has_room(self, at: _At) -> bool:
        self._relations += 1
        return self._relations <= _MOST_RELATIONS and len(at.row.slots) <= _MOST_COLUMNS

    def _asks_for_past(self, group: FieldGroup) -> bool:
        for argument in internals.first_node(group).arguments or ():
            if argument.name.value == "asOf":
                if isinstance(argument.value, VariableNode):
                    return self._collector.variables.coerced.get(argument.value.name.value) is not None
                return not isinstance(argument.value, NullValueNode)
        return False
