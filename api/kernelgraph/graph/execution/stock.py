"""Lets graphql-core's stock executor read stored objects, by the same statements as a plan."""

from collections.abc import Callable
from inspect import isawaitable
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

import orjson
from graphql import GraphQLEnumType, GraphQLResolveInfo, get_named_type, get_nullable_type, is_list_type

from kernelgraph.graph.context import Context
from kernelgraph.graph.execution import internals
from kernelgraph.graph.execution.internals import FieldCollector
from kernelgraph.graph.pagination import Connection
from kernelgraph.graph.stored import selections
from kernelgraph.graph.stored.objects import Listed, Stored
from kernelgraph.graph.stored.reading import Row, RowReader
from kernelgraph.graph.stored.selections import Path, Selection, Sublist, item_type, stored_class
from kernelgraph_db.batching import Batcher
from kernelgraph_db.selecting.tables import NOTHING

_Info: TypeAlias = GraphQLResolveInfo[Context]


class _Loaded(NamedTuple):
    selection: Selection
    row: Row


class StoredFields(RowReader):
    """graphql-core middleware, which resolves the fields of stored types from their rows."""

    def __init__(self, context: Context, collector: FieldCollector, shared: Batcher) -> None:
        super().__init__(context, collector.variables, shared)
        self._collector = collector
        self._selections: dict[tuple[Path, Any, Any], Selection] = {}

    def resolve(self, resolver: Callable[..., Any], root: Any, info: _Info, /, **given: Any) -> Any:
        if isinstance(root, Stored) and info.field_name != "__typename":
            value, root = self._from_row(root, info)
        else:
            value = resolver(root, info, **given)
        if isawaitable(value):
            return self._read_when_given(value, root, info)
        return self._read(value, root, info) if _is_unread(value) else value

    def _from_row(self, root: Stored, info: _Info) -> tuple[Any, Stored | None]:
        """A field's value. For a function, also the object by its key."""
        selection, row = vars(root)["loaded"]
        kind = info.return_type
        match selection.fields[_path_of(info)]:
            case selections.Value(slot):
                return _leaf(get_named_type(kind), row[slot]), None
            case selections.Inline(present):
                return (
                    _loaded(kind, selection, row) if present is None or row[present] is not None else None
                ), None
            case selections.Attributes(present, slots, whole):
                cls = internals.object_class(get_named_type(kind)) if whole else SimpleNamespace
                values = {name: row[slot] for name, slot in slots.items()}
                return (None if row[present] is None else cls(**values)), None
            case selections.Elsewhere(key):
                return _class_of(kind).of(row[key]), None
            case Sublist() as sublist:
                return self._list(kind, selection, sublist, row), None
            case call:
                named = None if call.key is None else type(root)(row[call.key])
                return self._call(call, row, named), named

    def _call(self, call: selections.Call, row: Row, root: Stored | None) -> Any:
        resolver = call.resolver
        given = call.arguments(self.variables) if call.arguments else {}
        for name, slot in call.slots.items():
            given[name] = (
                row[slot] if isinstance(slot, int) else {key: row[each] for key, each in slot.items()}
            )
        given |= dict.fromkeys(resolver.parent_parameters, root)
        if resolver.info_parameter:
            given[resolver.info_parameter] = self
        assert resolver.function is not None
        return resolver.function(*([root] if resolver.takes_self else []), **given)

    def _list(self, kind: Any, selection: Selection, sublist: Sublist, row: Row) -> Any:
        page, items = self.pages[sublist], item_type(kind)
        fetched = () if sublist.items is None else row[sublist.items]
        if items is get_named_type(kind):
            found = [_loaded(items, selection, each) for each in page.shown(fetched)]
            return found if is_list_type(get_nullable_type(kind)) else next(iter(found), None)

        async def fetch() -> Any:
            return fetched

        async def count() -> int:
            total: int | None = None if sublist.total is None else row[sublist.total]
            return await self.count(page, row) if total is None else total

        assert page.window is not None
        return Connection(
            name=page.listing.name,
            window=page.window,
            fetch=fetch,
            count=count,
            position=page.position,
            make_node=lambda each: _loaded(items, selection, each),
        )

    async def _read_when_given(self, later: Any, root: Any, info: _Info) -> Any:
        value = await later
        return await self._read(value, root, info) if _is_unread(value) else value

    async def _read(self, value: Any, root: Any, info: _Info) -> Any:
        if isinstance(value, list):
            return [self._read(each, root, info) for each in value]
        path, group = _path_of(info), internals.group_of(info.field_nodes)
        in_list = any(isinstance(key, int) for key in info.path.as_list())
        # Beneath an interface, one path can lead to several types, and to several fields.
        key = (path, type(value), id(info.field_nodes[0]))
        selection = self._selections.get(key)
        if isinstance(value, Listed):
            parent = root if isinstance(root, Stored) else None
            selection = self._selections[key] = selection or selections.select_list(
                self._collector,
                parent.table if parent else NOTHING,
                info.return_type,
                group,
                path,
                in_list=in_list,
            )
            row = await self.read(selection, parent, value)
            assert row is not None
            return self._list(info.return_type, selection, selection.lists[0], row)
        kind: Any = info.schema.get_type(type(value).__name__)
        in_list = in_list or is_list_type(get_nullable_type(info.return_type))
        selection = self._selections[key] = selection or selections.select_object(
            self._collector, kind, group, path, in_list=in_list
        )
        row = await self.read(selection, value)
        return None if row is None else _loaded(kind, selection, row)


def _is_unread(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and _is_unread(value[0])
    return isinstance(value, Listed) or (isinstance(value, Stored) and "loaded" not in vars(value))


def _path_of(info: _Info) -> Path:
    return tuple(key for key in info.path.as_list() if isinstance(key, str))


def _class_of(kind: Any) -> type[Stored]:
    cls = stored_class(kind)
    assert cls is not None
    return cls


def _loaded(kind: Any, selection: Selection, row: Row) -> Stored:
    found = _class_of(kind)(None)
    vars(found)["loaded"] = _Loaded(selection, row)
    return found


def _leaf(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(kind, GraphQLEnumType):
        return selections.members_of(kind)[value]
    return orjson.Fragment(value) if kind.name == "JSON" else value
