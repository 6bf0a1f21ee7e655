"""Loading what only a publication can change, so that requests share it until the next one."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

from kernelgraph.graph.context import Context, Info, Loader
from kernelgraph.graph.pagination import Connection, load_counts, load_page, window_in
from kernelgraph.graph.pooling import KeyedQuery
from kernelgraph.workflows.errors import BadInput
from kernelgraph_db.paging import Listing, Window
from kernelgraph_db.queries.catalog import browsing

T = TypeVar("T")
R = TypeVar("R", bound=browsing.CatalogRow)

# Filters are searched for and kept as the keys of counts, so they must be small.
_LONGEST_FILTER = 500


def manifest_weight(text: str) -> int:
    """Roughly the memory that a manifest takes once it is parsed."""
    return 1000 + 8 * len(text)


def catalog_loader(
    query: KeyedQuery, make: Callable[[R], T], *arguments: Hashable, weigh: Callable[[T], int] | None = None
) -> Loader[Any, T]:
    """A loader for a keyed query whose rows carry `latest`."""

    async def fetch(context: Context, keys: list[Any]) -> dict[Any, T]:
        rows = await context.look_up(query, keys, *arguments)
        if rows:
            context.saw_publication(next(iter(rows.values()))["latest"])
        return {key: make(row) for key, row in rows.items()}

    return Loader(fetch, weigh=weigh)


def lookup_loader(
    lookup: browsing.Lookup[R], make: Callable[[R], T], weigh: Callable[[T], int] | None = None
) -> Loader[str, T]:
    return catalog_loader(browsing.look_up, make, lookup, weigh=weigh)


@lru_cache(maxsize=256)
def projected_loader(
    lookup: browsing.Lookup[R], make: Callable[[R], T], columns: frozenset[str]
) -> Loader[str, T]:
    """`make` gets rows with these columns, whatever its type says."""
    return lookup_loader(cast(Any, browsing.with_columns(lookup, columns)), make)


async def latest_publication(context: Context) -> int:
    """The newest publication, as of some moment during this request."""
    seen = context.newest_publication
    return await context.load_existing(_latest, None) if seen is None else seen


def check_filter_length(*values: object) -> None:
    if any(isinstance(value, str) and len(value) > _LONGEST_FILTER for value in values):
        raise BadInput(f"A filter or a search can have at most {_LONGEST_FILTER} characters.")


def catalog_connection(
    info: Info,
    listing: Listing[R],
    make_node: Callable[[R], T],
    first: int | None,
    after: str | None,
    last: int | None = None,
    before: str | None = None,
    *,
    parent: str | int | None = None,
    total: int | None = None,
    search: str | None = None,
) -> Connection[T]:
    """A connection whose rows carry `latest`. Unless `total` is known, it is counted once a publication."""
    context = info.context
    # A search's arguments hold a pattern, which is longer than what was typed.
    if listing.args:
        check_filter_length(*(listing.args if search is None else (search.strip(),)))
    window = window_in(context, listing, first, after, last, before)
    return Connection(
        name=listing.name,
        window=window,
        fetch=partial(load_catalog_page, context, listing, window, parent),
        count=partial(_count, context, listing, parent, total),
        position=listing.position,
        make_node=make_node,
    )


async def load_catalog_page(context: Context, listing: Listing[R], window: Window, parent: object) -> list[R]:
    rows = await load_page(context, listing, window, parent)
    if rows:
        context.saw_publication(rows[0]["latest"])
    return rows


async def _count(context: Context, listing: Listing[Any], parent: object, known: int | None) -> int:
    if known is not None:
        return known
    await latest_publication(context)
    return await context.load_existing(_counts, (listing, parent))


async def _load_latest(context: Context, _: list[None]) -> dict[None, int]:
    latest = await browsing.latest_publication(context.db)
    context.saw_publication(latest)
    return {None: latest}


_latest = Loader(_load_latest)
# What a count holds in memory is its key: the listing's SQL and arguments.
_counts = Loader(load_counts, weigh=lambda _: 8000)
