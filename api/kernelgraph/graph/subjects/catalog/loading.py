"""Loading what only a publication can change, so that requests share it until the next one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from kernelgraph.graph.connections import Connection, connection, load_counts, load_page
from kernelgraph.graph.context import Context, Info, Loader
from kernelgraph.workflows.errors import BadInput
from kernelgraph_db.paging import Listing
from kernelgraph_db.queries.catalog import browsing

T = TypeVar("T")
R = TypeVar("R", bound=browsing.CatalogRow)

# Filters are searched for and kept as the keys of counts, so they must be small.
_LONGEST_FILTER = 500


def manifest_weight(text: str) -> int:
    """Roughly the memory that a manifest takes once it is parsed."""
    return 1000 + 8 * len(text)


def lookup_loader(
    lookup: browsing.Lookup[R], make: Callable[[R], T], weigh: Callable[[T], int]
) -> Loader[str, T]:
    async def fetch(context: Context, keys: list[str]) -> dict[str, T]:
        found = {}
        for key, row in (await context.look_up(browsing.look_up, keys, lookup)).items():
            context.saw_publication(row["latest"])
            found[key] = make(row)
        return found

    return Loader(fetch, weigh=weigh)


async def latest_publication(context: Context) -> int:
    return await context.load_existing(_latest, None)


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
    check_filter_length(*(listing.args if search is None else (search.strip(),)))

    async def count() -> int:
        if total is not None:
            return total
        await latest_publication(context)
        return await context.load_existing(_counts, (listing, parent))

    async def fetch() -> Sequence[R]:
        rows = await load_page(context, listing, page.window, parent)
        if rows:
            context.saw_publication(rows[0]["latest"])
        return rows

    page = connection(info, listing, make_node, first, after, last, before, parent=parent)
    page.fetch, page.count = fetch, count
    return page


async def _load_latest(context: Context, _: list[None]) -> dict[None, int]:
    latest = await browsing.latest_publication(context.db)
    context.saw_publication(latest)
    return {None: latest}


_latest = Loader(_load_latest)
# What a count holds in memory is its key: the listing's SQL and arguments.
_counts = Loader(load_counts, weigh=lambda _: 8000)
