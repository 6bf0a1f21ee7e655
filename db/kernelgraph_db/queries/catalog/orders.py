"""The orders in which groups and operations can be listed."""

from typing import Literal, TypeAlias, TypeVar

from kernelgraph_db.paging import Key, Listing

R = TypeVar("R")
# Each is a column of `group_orders` and of `operation_orders`.
Order: TypeAlias = Literal["shape", "rivals", "latest_record"]


def groups_in_order(listing: Listing[R], order: Order) -> Listing[R]:
    """Reorder a listing whose only key is a group's id."""
    joined = f"{listing.source} join group_orders ordered on ordered.group_id = {listing.order[0].expression}"
    return _led_by(listing, order, f"ordered.{order}", Key("ordered.group_id", "bigint"))._replace(
        source=joined
    )


def operations_in_order(listing: Listing[R], order: Order, digest: str = "o.digest") -> Listing[R]:
    """Reorder a listing of operations. `digest` is the column of its source that names one."""
    if listing.parent or listing.order != (Key("o.slug", "text"),):
        # Sorting the few that match is quicker than looking for them along the order's index.
        key = f"(select {order} from operation_orders where operation_digest = {digest})"
        return _led_by(listing, order, key, *listing.order)
    joined = f"{listing.source} join operation_orders ordered on ordered.operation_digest = {digest}"
    return _led_by(listing, order, f"ordered.{order}", Key("ordered.slug", "text"))._replace(source=joined)


def _led_by(listing: Listing[R], order: Order, key: str, *then: Key) -> Listing[R]:
    first = Key(key, "text" if order == "shape" else "bigint")
    return listing._replace(name=f"{listing.name} by {order}", order=(first, *then))
