"""Keyset paging: one statement fetches a page, or counts the rows, for any number of parents."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from kernelgraph_db.change_tags import only_runs
from kernelgraph_db.database import Session

R = TypeVar("R")
KeyType: TypeAlias = Literal["bigint", "double precision", "text", "timestamptz"]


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
        return tuple(row[f"key{index}"] for index in range(len(self.order)))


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
    args = list(listing.args)
    conditions = list(listing.where)
    keys = ", ".join(key.expression for key in listing.order)
    for position, later in ((window.after, True), (window.before, False)):
        if position is not None:
            bounds = ", ".join(f"${len(args) + n}::{key.type}" for n, key in enumerate(listing.order, 1))
            conditions.append(f"({keys}) {'>' if later != listing.descending else '<'} ({bounds})")
            args.extend(position)
    direction = "desc" if listing.descending != window.from_end else "asc"
    key_columns = ", ".join(f"{key.expression} as key{n}" for n, key in enumerate(listing.order))
    order = ", ".join(f"key{n} {direction}" for n in range(len(listing.order)))
    select = f"select {listing.columns}, {key_columns} from {listing.source} {listing.joins}"
    # The limit is written out because a plan that is made once cannot see a parameter's value.
    tail = f"order by {order} limit {window.size + 1:d}"
    return await _for_each_parent(session, listing, parents, select, conditions, tail, args, f", {order}")


async def count_rows(session: Session, listing: Listing[Any], parents: Sequence[Any]) -> dict[Any, int]:
    select = f"select count(*) as total from {listing.source}"
    rows = await _for_each_parent(session, listing, parents, select, list(listing.where), "", [*listing.args])
    return {parent: found[0]["total"] for parent, found in rows.items()}


async def _for_each_parent(
    session: Session,
    listing: Listing[Any],
    parents: Sequence[Any],
    select: str,
    conditions: list[str],
    tail: str,
    args: list[Any],
    then_by: str = "",
) -> dict[Any, list[Any]]:
    parent = listing.parent
    slot = f"${len(args) + 1}"
    several = parent is not None and len(parents) > 1
    if parent is not None:
        conditions.append(
            f"{parent.expression} = {'parents.parent' if several else f'{slot}::{parent.type}'}"
        )
        args.append(parents if several else parents[0])
    query = f"{select} where {' and '.join(f'({each})' for each in conditions) or 'true'} {tail}"
    scope = only_runs(slot) if parent is not None and parent.is_run else ""
    if parent is None or not several:
        return {parents[0]: await session.fetch(scope + query, *args)}
    query = f"""{scope}
        select page.*, parents.parent as page_parent
        from unnest({slot}::{parent.type}[]) as parents (parent), lateral ({query}) as page
        order by page_parent{then_by}
    """
    pages: dict[Any, list[Any]] = {each: [] for each in parents}
    for row in await session.fetch(query, *args):
        pages[row["page_parent"]].append(row)
    return pages
