"""Keyset paging: one statement fetches a page, or counts the rows, for any number of parents."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from kernelgraph_db.change_tags import only_runs
from kernelgraph_db.database import Session

R = TypeVar("R")
KeyType: TypeAlias = Literal["bigint", "double precision", "text", "timestamptz"]

_KEY_NAMES = [f"key{n}" for n in range(16)]


class Key(NamedTuple):
    """An SQL expression that is never null, and its type.

    `is_run` is for a listing's parent: it is a run's id, and no other run's attestations change its rows.
    """

    expression: str
    type: KeyType
    is_run: bool = False


class Listing(NamedTuple, Generic[R]):
    """An ordered set of rows. All of it is trusted SQL but `args`, which `$1`, `$2`... refer to.

    `order` must be unique and sorts one way: negate a key to turn it. With `parent`, rows are listed
    for each value of that key. `joins` adds columns to a page and must neither drop nor repeat rows:
    it is left out of counts, and so `where` and `order` cannot refer to it. `row` types the `columns`.
    """

    name: str
    columns: str
    source: str
    order: tuple[Key, ...]
    descending: bool = False
    where: tuple[str, ...] = ()
    args: tuple[Hashable, ...] = ()
    parent: Key | None = None
    joins: str = ""
    row: Callable[..., R] | None = None

    def filter(self, condition: str, value: Hashable) -> "Listing[R]":
        """Add a condition in which `{}` stands for the value. A value of None filters nothing."""
        if value is None:
            return self
        bound = condition.replace("{}", f"${len(self.args) + 1}")
        return self._replace(where=(*self.where, bound), args=(*self.args, value))

    def position(self, row: Any) -> tuple[Any, ...]:
        """Where a fetched row lies in the order. A page selects its keys beside the `columns`."""
        return tuple([row[name] for name in _KEY_NAMES[: len(self.order)]])


class Window(NamedTuple):
    """Up to `size` rows between two positions, taken from the start or, with `from_end`, the end."""

    size: int
    after: tuple[Any, ...] | None = None
    before: tuple[Any, ...] | None = None
    from_end: bool = False


async def fetch_pages(
    session: Session, listing: Listing[R], window: Window, parents: Sequence[Any]
) -> dict[Any, list[R]]:
    """Each parent's rows in the direction of travel, with one beyond the page if there is one."""
    size, after, before, from_end = window
    several = listing.parent is not None and len(parents) > 1
    query = _page_statement(_shape(listing), size, after is not None, before is not None, from_end, several)
    return await _by_parent(session, listing, parents, query, *listing.args, *(after or ()), *(before or ()))


async def count_rows(session: Session, listing: Listing[Any], parents: Sequence[Any]) -> dict[Any, int]:
    query = _count_statement(_shape(listing), listing.parent is not None and len(parents) > 1)
    rows = await _by_parent(session, listing, parents, query, *listing.args)
    return {parent: found[0]["total"] for parent, found in rows.items()}


async def _by_parent(
    session: Session, listing: Listing[Any], parents: Sequence[Any], query: str, *args: Any
) -> dict[Any, list[Any]]:
    if listing.parent is None:
        return {parents[0]: await session.fetch(query, *args)}
    if len(parents) == 1:
        return {parents[0]: await session.fetch(query, *args, parents[0])}
    pages: dict[Any, list[Any]] = {each: [] for each in parents}
    for row in await session.fetch(query, *args, parents):
        pages[row["page_parent"]].append(row)
    return pages


def _shape(listing: Listing[Any]) -> Listing[Any]:
    """The listing without its arguments' values, which its statements do not depend on."""
    return listing._replace(args=(None,) * len(listing.args)) if listing.args else listing


@lru_cache(maxsize=256)
def _page_statement(
    listing: Listing[Any], size: int, after: bool, before: bool, from_end: bool, several: bool
) -> str:
    used, conditions = len(listing.args), list(listing.where)
    keys = ", ".join(key.expression for key in listing.order)
    for given, later in ((after, True), (before, False)):
        if given:
            bounds = ", ".join(f"${used + n}::{key.type}" for n, key in enumerate(listing.order, 1))
            conditions.append(f"({keys}) {'>' if later != listing.descending else '<'} ({bounds})")
            used += len(listing.order)
    direction = "desc" if listing.descending != from_end else "asc"
    named = list(zip(_KEY_NAMES, listing.order, strict=False))
    key_columns = ", ".join(f"{key.expression} as {name}" for name, key in named)
    order = ", ".join(f"{name} {direction}" for name, _ in named)
    select = f"select {listing.columns}, {key_columns} from {listing.source} {listing.joins}"
    # The limit is written out because a plan that is made once cannot see a parameter's value.
    tail = f"order by {order} limit {size + 1:d}"
    return _for_parents(listing.parent, f"${used + 1}", several, select, conditions, tail)


@lru_cache(maxsize=256)
def _count_statement(listing: Listing[Any], several: bool) -> str:
    select = f"select count(*) as total from {listing.source}"
    return _for_parents(listing.parent, f"${len(listing.args) + 1}", several, select, list(listing.where))


def _for_parents(
    parent: Key | None,
    slot: str,
    several: bool,
    select: str,
    conditions: list[str],
    tail: str = "",
) -> str:
    if parent is not None:
        conditions.append(
            f"{parent.expression} = {'parents.parent' if several else f'{slot}::{parent.type}'}"
        )
    query = f"{select} where {' and '.join(f'({each})' for each in conditions) or 'true'} {tail}"
    scope = only_runs(slot) if parent is not None and parent.is_run else ""
    if parent is None or not several:
        return scope + query
    # Each parent's rows keep their order, since a lateral subquery is run once for each.
    return f"""{scope}
        select page.*, parents.parent as page_parent
        from unnest({slot}::{parent.type}[]) as parents (parent), lateral ({query}) as page
    """
