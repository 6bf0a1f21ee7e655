"""Keyset paging: one statement fetches a page, or counts the rows, for any number of parents."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, Generic, Literal, NamedTuple, Never, TypeAlias, TypeVar

from kernelgraph_db.database import Session

R = TypeVar("R")
KeyType: TypeAlias = Literal["bigint", "double precision", "text", "timestamptz"]
# What a FROM clause already has of an object: a table and its alias there, or else a column
# (`table.column`, or `key`) and its expression.
Gives: TypeAlias = tuple[tuple[str, str], ...]

_KEY_NAMES = [f"key{n}" for n in range(16)]


class Key(NamedTuple):
    """An SQL expression that is never null, and its type."""

    expression: str
    type: KeyType


class Listing(NamedTuple, Generic[R]):
    """An ordered set of rows. All of it is trusted SQL but `args`, which `$1`, `$2`... refer to.

    `order` must be unique and sorts one way: negate a key to turn it. With `parent`, rows are listed
    for each value of that key. `joins` adds columns to a page and must neither drop nor repeat rows:
    it is left out of counts, and so `where` and `order` cannot refer to it. `row` types the `columns`.

    A listing of stored objects has none of those four: see `objects`.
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
    gives: Gives = ()
    # An expression for how many there are, if that is stored.
    total: str | None = None
    # Whether it is long and changes only in a publication, so that a worker remembers its count.
    counted_once: bool = False
    # The position that a cursor stands for, if not its own keys, which `{0}`, `{1}`... are.
    cursor: str | None = None

    def filter(self, condition: str, value: Hashable) -> "Listing[R]":
        """Add a condition in which `{}` stands for the value. A value of None filters nothing."""
        if value is None:
            return self
        bound = condition.replace("{}", f"${len(self.args) + 1}")
        return self._replace(where=(*self.where, bound), args=(*self.args, value))

    def only(self, *conditions: str) -> "Listing[R]":
        """Add conditions that have no value."""
        return self._replace(where=(*self.where, *conditions))

    def position(self, row: Any) -> tuple[Any, ...]:
        """Where a fetched row lies in the order. A page selects its keys beside the `columns`."""
        return tuple([row[name] for name in _KEY_NAMES[: len(self.order)]])

    def without_values(self) -> "Listing[R]":
        """Its statements do not depend on its arguments' values."""
        return self._replace(args=(None,) * len(self.args)) if self.args else self


# The executor makes the objects, so no row of such a listing is ever seen.
Objects: TypeAlias = Listing[Never]


def objects(name: str, source: str, *order: Key, gives: dict[str, str], **options: Any) -> Objects:
    """A listing of stored objects, whose columns the query decides. Their key is the last of `order`,
    unless it `gives` another. Its SQL names the columns of the object that has the list in braces.
    """
    return Listing(name, "", source, order, gives=tuple(gives.items()), **options)


class Window(NamedTuple):
    """Up to `size` rows between two positions, taken from the start or, with `from_end`, the end."""

    size: int
    after: tuple[Any, ...] | None = None
    before: tuple[Any, ...] | None = None
    from_end: bool = False


def conditions_of(listing: Listing[Any], after: bool, before: bool) -> str:
    """The listing's WHERE, within its cursors. Their keys are the parameters that follow its own."""
    used, conditions = len(listing.args), list(listing.where)
    keys = ", ".join(key.expression for key in listing.order)
    for given, later in ((after, True), (before, False)):
        if given:
            bounds = [f"${used + n}::{key.type}" for n, key in enumerate(listing.order, 1)]
            position = listing.cursor.format(*bounds) if listing.cursor else ", ".join(bounds)
            conditions.append(f"({keys}) {'>' if later != listing.descending else '<'} ({position})")
            used += len(listing.order)
    return " and ".join(f"({each})" for each in conditions) or "true"


def direction_of(listing: Listing[Any], from_end: bool) -> str:
    return "desc" if listing.descending != from_end else "asc"


async def fetch_pages(
    session: Session, listing: Listing[R], window: Window, parents: Sequence[Any]
) -> dict[Any, list[R]]:
    """Each parent's rows in the direction of travel, with one beyond the page if there is one."""
    size, after, before, from_end = window
    several = listing.parent is not None and len(parents) > 1
    shape = listing.without_values()
    query = _page_statement(shape, size, after is not None, before is not None, from_end, several)
    return await _by_parent(session, listing, parents, query, *listing.args, *(after or ()), *(before or ()))


async def count_rows(session: Session, listing: Listing[Any], parents: Sequence[Any]) -> dict[Any, int]:
    query = _count_statement(listing.without_values(), listing.parent is not None and len(parents) > 1)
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


@lru_cache(maxsize=256)
def _page_statement(
    listing: Listing[Any], size: int, after: bool, before: bool, from_end: bool, several: bool
) -> str:
    named = list(zip(_KEY_NAMES, listing.order, strict=False))
    key_columns = ", ".join(f"{key.expression} as {name}" for name, key in named)
    order = ", ".join(f"{name} {direction_of(listing, from_end)}" for name, _ in named)
    select = f"select {listing.columns}, {key_columns} from {listing.source} {listing.joins}"
    # The limit is written out because a plan that is made once cannot see a parameter's value.
    tail = f"order by {order} limit {size + 1:d}"
    slot = f"${len(listing.args) + len(listing.order) * (after + before) + 1}"
    select += f" where {conditions_of(listing, after, before)}"
    return _for_parents(listing.parent, slot, several, select, tail)


@lru_cache(maxsize=256)
def _count_statement(listing: Listing[Any], several: bool) -> str:
    select = f"select count(*) as total from {listing.source} where {conditions_of(listing, False, False)}"
    return _for_parents(listing.parent, f"${len(listing.args) + 1}", several, select)


def _for_parents(parent: Key | None, slot: str, several: bool, select: str, tail: str = "") -> str:
    if parent is None:
        return f"{select} {tail}"
    if not several:
        return f"{select} and {parent.expression} = {slot}::{parent.type} {tail}"
    # Each parent's rows keep their order, since a lateral subquery is run once for each.
    return f"""
        select page.*, parents.parent as page_parent
        from unnest({slot}::{parent.type}[]) as parents (parent),
            lateral ({select} and {parent.expression} = parents.parent {tail}) as page
    """
