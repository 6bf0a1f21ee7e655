"""Runs the statement of a selection, within the request's allowance."""

from collections.abc import Awaitable, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from graphql.execution import VariableValues

from kernelgraph.graph import cursors, pagination
from kernelgraph.graph.context import Context
from kernelgraph.graph.execution.metering import SMALL_LOADED_BYTES
from kernelgraph.graph.loaders import Loader
from kernelgraph.graph.pagination import COUNT_BYTES, PageInfo, check_filter_length, window_in
from kernelgraph.graph.stored.declarations import braced
from kernelgraph.graph.stored.objects import Listed, Stored
from kernelgraph.graph.stored.selections import Selection, Sublist
from kernelgraph_db import change_tags
from kernelgraph_db.batching import Batcher
from kernelgraph_db.database import Session
from kernelgraph_db.paging import Objects, Window
from kernelgraph_db.selecting.rows import Column, Total
from kernelgraph_db.selecting.statements import Found, ListShape, Statement, TooManyBytes, shape_of
from kernelgraph_db.selecting.tables import NOTHING, Lookup, Table

Row: TypeAlias = Sequence[Any]
_Key: TypeAlias = tuple[Any, ...]
# A list's shape and the values of its parameters. None for one whose arguments are at fault.
_List: TypeAlias = tuple[ListShape, tuple[Hashable, ...]] | tuple[None, None]

# Each of these may load all of a small request's allowance at once. Further ones take turns.
_MOST_SHARED_STATEMENTS = 4
_KEYS_PER_STATEMENT = 250
# Python's objects take about twice the bytes that PostgreSQL counts.
_MEMORY_PER_BYTE = 2


class Page(NamedTuple):
    """The part of a listing that a request asks for."""

    sublist: Sublist
    listing: Objects
    window: Window | None

    def shown(self, fetched: Sequence[Row]) -> Sequence[Row]:
        return fetched if self.window is None else pagination.shown(self.window, fetched)

    def info(self, fetched: Sequence[Row]) -> PageInfo:
        assert self.window is not None
        return pagination.page_info(self.window, fetched, self.cursor)

    def position(self, row: Row) -> Row:
        start = len(self.sublist.row.slots)
        return row[start : start + len(self.listing.order)]

    def cursor(self, row: Row) -> str | None:
        if not self.sublist.row.has_position:
            return None
        return cursors.encode_cursor(self.listing.name, self.position(row))


class _Pages(dict[Sublist, Page]):
    """A fault in a list's arguments is an error of each object that has the list, and so maybe of none."""

    faults: Mapping[Sublist, Exception] = {}

    def __missing__(self, sublist: Sublist) -> Page:
        raise self.faults[sublist]


class RowReader:
    """Reads selections for one request. Resolvers get it as their `info`.

    With `shared`, a small request's first statements also serve the other requests that are in flight.
    """

    def __init__(self, context: Context, variables: VariableValues | None, shared: Batcher | None) -> None:
        self.context = context
        self.variables: Any = variables
        self.pages = _Pages()
        self._lists: dict[Selection, list[_List]] = {}
        self._shared = shared
        self._shares_left = _MOST_SHARED_STATEMENTS if shared and context.meter.small else 0

    async def read(
        self, selection: Selection, found: Stored | None, listed: Listed | None = None
    ) -> Row | None:
        """The row of an object. With `listed`, a row that holds that list, which is the object's if any."""
        context, meter = self.context, self.context.meter
        lookup: Lookup | None = None
        key: _Key = ()
        if found is not None:
            if found.record is not None and (names := selection.row.plain_columns) is not None:
                return [found.record[name] for name in names]
            lookup, key = (
                (found.lookup, found.row_id) if found.lookup else (found.table.by_key, (found.row_id,))
            )
        page = None
        if not selection.lists:
            statement, arguments = selection.statement(lookup, (), context.actor is not None), ()
        else:
            page = listed and self._page(selection.lists[0], listed)
            lists = self._lists.get(selection)
            if lists is None:
                lists = self._lists[selection] = await self._lists_of(selection)
            if page is not None:
                lists = [shape_of(page.listing, page.window), *lists]
            statement, arguments, values = _with_lists(context, selection, lookup, lists)
            key += values
        if statement.has_viewer:
            key = (*key, context.actor and context.actor.user_id)
        result: Found | None = None
        is_read = False
        if self._shares_left and self._shared and not selection.in_list:
            self._shares_left -= 1
            try:
                result = await self._shared.submit(_read_shared, (context.session, statement, arguments), key)
            except TooManyBytes:
                pass  # The bytes may be another request's.
            else:
                is_read = True
                meter.loaded_left -= result.size * _MEMORY_PER_BYTE if result else 0
        if not is_read:
            result = await context.batcher.submit(_read_in_turn, (context, statement, arguments), key)
        if result is None:
            return None
        row: Row
        row, size, latest = result
        context.saw_publication(latest)
        meter.uncounted_bytes += size * selection.most_uses
        if any(statement.run_ids):
            change_tags.tag_runs(statement.run_ids.among(row))
        if page is not None:
            self.pages[page.sublist] = page
        return row

    def count(self, page: Page, row: Row) -> Awaitable[int]:
        """The total of a list that is `counted_once`, where the row that holds the list lacks it."""
        parent = None if page.sublist.key is None else row[page.sublist.key]
        return self.context.load_existing(_COUNTS, (page.sublist.parent, page.listing, parent))

    async def _lists_of(self, selection: Selection) -> list[_List]:
        lists: list[_List] = []
        for sublist in selection.lists:
            if sublist.call is None:
                continue
            resolver, read_arguments, *_ = sublist.call
            try:
                arguments = read_arguments(self.variables) if read_arguments else {}
                if resolver.info_parameter:
                    arguments[resolver.info_parameter] = self
                assert resolver.function is not None
                listed = resolver.function(**arguments)
                page = self.pages[sublist] = self._page(
                    sublist, await listed if resolver.is_async else listed
                )
            except Exception as error:
                self.pages.faults = {**self.pages.faults, sublist: error}
                lists.append((None, None))
            else:
                lists.append(shape_of(page.listing, page.window))
        return lists

    def _page(self, sublist: Sublist, listed: Listed) -> Page:
        listing, paging, most = listed
        check_filter_length(*listing.args)
        if paging is not None:
            return Page(sublist, listing, window_in(self.context.settings, listing, paging))
        return Page(sublist, listing, None if most is None else Window(most))


def _with_lists(
    context: Context, selection: Selection, lookup: Lookup | None, lists: Sequence[_List]
) -> tuple[Statement, Any, _Key]:
    """The statement, its arguments, and what follows the lookup's part in a key."""
    shapes, values = zip(*lists, strict=True)
    statement = selection.statement(lookup, shapes, context.actor is not None)
    arguments = tuple([values[number][place] for number, place in statement.parameters])
    return statement, arguments, tuple([values[number][place] for number, place in statement.in_key])


def _read_shared(
    session: Session, statement: Statement, arguments: Sequence[Any], keys: list[_Key]
) -> Awaitable[dict[_Key, Found]]:
    return statement.fetch(session, arguments, SMALL_LOADED_BYTES * len(keys), keys)


async def _read_in_turn(
    context: Context, statement: Statement, arguments: Sequence[Any], keys: list[_Key]
) -> dict[_Key, Found]:
    found: dict[_Key, Found] = {}
    meter = context.meter
    for start in range(0, len(keys), _KEYS_PER_STATEMENT):
        async with context.turn:
            meter.start_statement()
            some = keys[start : start + _KEYS_PER_STATEMENT]
            try:
                rows = await statement.fetch(context.session, arguments, meter.loaded_left, some)
            except TooManyBytes:
                raise meter.too_much_read() from None
            meter.loaded_left -= _MEMORY_PER_BYTE * sum(each.size for each in rows.values())
        found |= rows
    return found


async def read(context: Context, found: Stored, *columns: str) -> Row | None:
    """Some values of a stored object, for Python code that needs them. None if there is no such object."""
    return await RowReader(context, None, None).read(_selection_of(found.table, columns), found)


async def count(context: Context, listing: Objects, parent: Stored | None) -> int:
    """How many objects a listing has that changes only in a publication."""
    table, key = (NOTHING, None) if parent is None else (parent.table, parent.row_id)
    return await context.load_existing(_COUNTS, (table, listing, key))


@lru_cache(maxsize=256)
def _selection_of(table: Table, columns: tuple[str, ...]) -> Selection:
    selection = Selection(table, in_list=True)
    for sql in columns:
        selection.row.slot(Column(selection.row.subject, braced(sql)))
    return selection


@lru_cache(maxsize=64)
def _counting(table: Table) -> Selection:
    selection = Selection(table, in_list=True)
    selection.row.slot(Total(selection.row.subject, 0))
    return selection


async def _load_counts(context: Context, keys: list[tuple[Table, Objects, Any]]) -> dict[Any, int]:
    counts: dict[Any, int] = {}
    for (table, listing), parents in pagination.parents_by_query([(key[:2], key[2]) for key in keys]).items():
        lists = [shape_of(listing._replace(counted_once=False), None)]
        statement, arguments, values = _with_lists(
            context, _counting(table), table.by_key if table.keys else None, lists
        )
        asked = [(parent, *values) if table.keys else values for parent in parents]
        found = await _read_in_turn(context, statement, arguments, asked)
        counts |= {
            (table, listing, parent): found[key].row[0] for parent, key in zip(parents, asked, strict=True)
        }
    return counts


_COUNTS = Loader(_load_counts, weigh=lambda _: COUNT_BYTES)
