"""Relay connections, whose page and count are each loaded only when they are asked for."""

from bisect import bisect_left, bisect_right
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

import strawberry

from kernelgraph.graph import cursors
from kernelgraph.graph.context import Context, Info, Loader
from kernelgraph.graph.declare import attribute, described, field, object_type
from kernelgraph_db.paging import KeyType, Listing, Window, count_rows, fetch_pages

T = TypeVar("T")
Item = TypeVar("Item")

# Rows are metered between statements, so one must not load too many. A full page of full pages fits.
_ROWS_PER_STATEMENT = 12_000

First: TypeAlias = Annotated[
    int | None, described("How many to take from the start: 20 if left out, at most 100.")
]
After: TypeAlias = Annotated[str | None, described("Start after this cursor.")]
Last: TypeAlias = Annotated[int | None, described("How many to take from the end, at most 100.")]
Before: TypeAlias = Annotated[str | None, described("End before this cursor.")]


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
        return list(map(self.make_node, self._page(await self._items())))

    @field
    async def edges(self) -> list[Edge[T]]:
        """The page's items, each with its cursor."""
        page = self._page(await self._items())
        return [Edge(cursor=self._cursor(item), node=self.make_node(item)) for item in page]

    @field
    async def page_info(self) -> PageInfo:
        """How to go on from this page."""
        items, window = await self._items(), self.window
        page, more = self._page(items), len(items) > window.size
        return PageInfo(
            has_next_page=window.before is not None if window.from_end else more,
            has_previous_page=more if window.from_end else window.after is not None,
            start_cursor=self._cursor(page[0]) if page else None,
            end_cursor=self._cursor(page[-1]) if page else None,
        )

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

    def _page(self, items: Sequence[Any]) -> Sequence[Any]:
        page = items[: self.window.size]
        return page[::-1] if self.window.from_end else page

    def _cursor(self, item: object) -> str:
        return cursors.encode_cursor(self.name, self.position(item))


def connection(
    info: Info,
    listing: Listing[Item],
    make_node: Callable[[Item], T],
    first: int | None,
    after: str | None,
    last: int | None = None,
    before: str | None = None,
    *,
    parent: str | int | None = None,
) -> Connection[T]:
    """A page of a listing. Connections that differ only in `parent` load in one statement."""
    context = info.context
    window = window_in(context, listing, first, after, last, before)
    return Connection(
        name=listing.name,
        window=window,
        fetch=lambda: load_page(context, listing, window, parent),
        count=lambda: context.load_existing(_counts, (listing, parent)),
        position=listing.position,
        make_node=make_node,
    )


def window_in(
    context: Context,
    listing: Listing[Any],
    first: int | None,
    after: str | None,
    last: int | None,
    before: str | None,
) -> Window:
    types = () if after is None and before is None else [key.type for key in listing.order]
    return cursors.window(context.settings, listing.name, types, first, after, last, before)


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
    first: int | None,
    after: str | None,
    last: int | None = None,
    before: str | None = None,
) -> Connection[T]:
    """A page of a list that was computed here, and is sorted by `position`, ascending."""
    window = cursors.window(info.context.settings, name, types, first, after, last, before)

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


def _parents_by_query(keys: list[tuple[T, Any]]) -> dict[T, list[Any]]:
    grouped: dict[T, list[Any]] = {}
    for query, parent in keys:
        grouped.setdefault(query, []).append(parent)
    return grouped


async def _load_pages(
    context: Context, keys: list[tuple[tuple[Listing[Any], Window], Any]]
) -> dict[Any, list[Any]]:
    pages: dict[Any, list[Any]] = {}
    for query, parents in _parents_by_query(keys).items():
        listing, window = query
        if listing.parent is None and (listing.args or window.after or window.before):
            # Hardly another request asks for the same, so there is nothing to share.
            pages[query, parents[0]] = (await fetch_pages(context.db, listing, window, parents))[parents[0]]
            continue
        rows_per_key = window.size + 1
        step = max(1, _ROWS_PER_STATEMENT // rows_per_key)
        for start in range(0, len(parents), step):
            found = await context.look_up(
                fetch_pages, parents[start : start + step], *query, rows_per_key=rows_per_key
            )
            pages |= {(query, parent): rows for parent, rows in found.items()}
    return pages


async def load_counts(context: Context, keys: list[tuple[Listing[Any], Any]]) -> dict[Any, int]:
    return {
        (listing, parent): total
        for listing, parents in _parents_by_query(keys).items()
        for parent, total in (await context.look_up(count_rows, parents, listing)).items()
    }


_pages = Loader(_load_pages)
_counts = Loader(load_counts)
