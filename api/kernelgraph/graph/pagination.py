"""Relay connections, whose page and count are each loaded only when they are asked for."""

from bisect import bisect_left, bisect_right
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

import strawberry

from kernelgraph.domain.limits import Limits
from kernelgraph.graph import cursors
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.cursors import Paging
from kernelgraph.graph.declare import attribute, field, object_type
from kernelgraph.graph.loaders import Loader
from kernelgraph.workflows.errors import BadInput
from kernelgraph_db.paging import KeyType, Listing, Window, count_rows, fetch_pages

T = TypeVar("T")
Item = TypeVar("Item")

# Rows are metered between statements, so one must not load too many.
_ROWS_PER_STATEMENT = 2_000
# Filters are searched for and kept as the keys of counts, so they must be small.
_LONGEST_FILTER = 500
# What a remembered count holds in memory is its key: the listing's SQL and arguments.
COUNT_BYTES = 8000


@object_type
class PageInfo:
    """Where a page lies in its list."""

    has_next_page: bool = attribute(
        "With `first`, whether more follow, up to `before`. With `last`, whether `before` was given."
    )
    has_previous_page: bool = attribute(
        "With `last`, whether more precede, back to `after`. With `first`, whether `after` was given."
    )
    start_cursor: str | None = attribute("The first item's cursor; null for an empty page.")
    end_cursor: str | None = attribute("The last item's cursor; null for an empty page.")


@object_type
class Edge(Generic[T]):
    """An item with its place in the list."""

    cursor: str = attribute("Pass it as `after` to go on from this item, or as `before` to go back.")
    node: T = attribute("The item.")


@object_type
class Connection(Generic[T]):
    """One page of a list."""

    name: strawberry.Private[str]
    window: strawberry.Private[Window]
    # Gives the items in the direction of travel, with one beyond the page if there is one.
    fetch: strawberry.Private[Callable[[], Awaitable[Sequence[Any]]]]
    count: strawberry.Private[Callable[[], Awaitable[int]]]
    position: strawberry.Private[Callable[[Any], Sequence[Any]]]
    make_node: strawberry.Private[Callable[[Any], Any]]
    fetched: strawberry.Private[bool] = False

    @field
    async def nodes(self) -> list[T]:
        """The page's items."""
        return list(map(self.make_node, shown(self.window, await self._items())))

    @field
    async def edges(self) -> list[Edge[T]]:
        """The page's items, each with its cursor."""
        page = shown(self.window, await self._items())
        return [Edge(cursor=self._cursor(item), node=self.make_node(item)) for item in page]

    @field
    async def page_info(self) -> PageInfo:
        """How to go on from this page."""
        return page_info(self.window, await self._items(), self._cursor)

    @field
    async def total_count(self) -> int:
        """How many items the whole list has."""
        window = self.window
        # A first page that is not full is the whole list. Plans resolve this field last, so as to know of it.
        is_first = self.fetched and window.after is None and window.before is None
        if is_first and len(items := await self.fetch()) <= window.size:
            return len(items)
        return await self.count()

    def _items(self) -> Awaitable[Sequence[Any]]:
        self.fetched = True
        return self.fetch()

    def _cursor(self, item: object) -> str:
        return cursors.encode_cursor(self.name, self.position(item))


def shown(window: Window, fetched: Sequence[Item]) -> Sequence[Item]:
    """A page's items in the list's order, from those that were fetched in the direction of travel."""
    page = fetched[: window.size]
    return page[::-1] if window.from_end else page


def page_info(window: Window, fetched: Sequence[Item], cursor_of: Callable[[Item], str | None]) -> PageInfo:
    page, more = shown(window, fetched), len(fetched) > window.size
    return PageInfo(
        has_next_page=window.before is not None if window.from_end else more,
        has_previous_page=more if window.from_end else window.after is not None,
        start_cursor=cursor_of(page[0]) if page else None,
        end_cursor=cursor_of(page[-1]) if page else None,
    )


def connection(
    info: Info,
    listing: Listing[Item],
    make_node: Callable[[Item], T],
    paging: Paging,
    *,
    parent: str | int | None = None,
) -> Connection[T]:
    """A page of a listing of rows. Connections that differ only in `parent` load in one statement."""
    context = info.context
    window = window_in(context.settings, listing, paging)
    counts = _remembered_counts if listing.counted_once else COUNTS
    return Connection(
        name=listing.name,
        window=window,
        fetch=lambda: load_page(context, listing, window, parent),
        count=lambda: context.load_existing(counts, (listing, parent)),
        position=listing.position,
        make_node=make_node,
    )


def window_in(limits: Limits, listing: Listing[Any], paging: Paging) -> Window:
    types = () if paging.after is None and paging.before is None else [key.type for key in listing.order]
    return cursors.window(limits, listing.name, types, paging)


def check_filter_length(*values: object) -> None:
    for value in values:
        if isinstance(value, str) and len(value) > _LONGEST_FILTER:
            raise BadInput(f"A filter or a search can have at most {_LONGEST_FILTER} characters.")


def load_page(
    context: Context, listing: Listing[Item], window: Window, parent: object
) -> Awaitable[list[Item]]:
    return context.load_existing(_pages, ((listing, window), parent))


def list_connection(
    info: Info,
    name: str,
    items: Sequence[Item],
    position: Callable[[Item], tuple[Any, ...]],
    types: Sequence[KeyType],
    make_node: Callable[[Item], T],
    paging: Paging,
) -> Connection[T]:
    """A page of a list that was computed here, and is sorted by `position`, ascending."""
    window = cursors.window(info.context.settings, name, types, paging)

    async def fetch() -> Sequence[Item]:
        return window_of(items, position, window)

    async def count() -> int:
        return len(items)

    return Connection(
        name=name, window=window, fetch=fetch, count=count, position=position, make_node=make_node
    )


def window_of(
    items: Sequence[Item], position: Callable[[Item], tuple[Any, ...]], window: Window
) -> Sequence[Item]:
    """What a connection's `fetch` gives, from a list that is sorted by `position`, ascending."""
    start = 0 if window.after is None else bisect_right(items, window.after, key=position)
    end = len(items) if window.before is None else bisect_left(items, window.before, key=position)
    if window.from_end:
        return items[max(start, end - window.size - 1) : end][::-1]
    return items[start : min(end, start + window.size + 1)]


def parents_by_query(keys: list[tuple[T, Any]]) -> dict[T, list[Any]]:
    grouped: dict[T, list[Any]] = {}
    for query, parent in keys:
        grouped.setdefault(query, []).append(parent)
    return grouped


async def _load_pages(
    context: Context, keys: list[tuple[tuple[Listing[Any], Window], Any]]
) -> dict[Any, list[Any]]:
    pages: dict[Any, list[Any]] = {}
    for query, parents in parents_by_query(keys).items():
        listing, window = query
        step = max(1, _ROWS_PER_STATEMENT // (window.size + 1))
        for start in range(0, len(parents), step):
            found = await fetch_pages(context.db, listing, window, parents[start : start + step])
            pages |= {(query, parent): rows for parent, rows in found.items()}
    return pages


async def _load_counts(context: Context, keys: list[tuple[Listing[Any], Any]]) -> dict[Any, int]:
    return {
        (listing, parent): total
        for listing, parents in parents_by_query(keys).items()
        for parent, total in (await count_rows(context.db, listing, parents)).items()
    }


_pages = Loader(_load_pages)
COUNTS = Loader(_load_counts)
_remembered_counts = Loader(_load_counts, weigh=lambda _: COUNT_BYTES)
