"""The orders in which groups and operations can be listed."""

from typing import Literal, TypeAlias

from kernelgraph_db.paging import Key, Objects

# Each is a column of `group_orders` and of `operation_orders`.
Order: TypeAlias = Literal["shape", "rivals", "latest_record"]


def groups_in_order(listing: Objects, order: Order) -> Objects:
    """Reorder a listing whose only key is a group's id."""
    joined = f"{listing.source} join group_orders ordered on ordered.group_id = {listing.order[0].expression}"
    return _led_by(listing, order, f"ordered.{order}", Key("ordered.group_id", "bigint"))._replace(
        source=joined
    )


def all_operations_in_order(listing: Objects, order: Order) -> Objects:
    """Reorder the listing of all operations."""
    joined = f"{listing.source} join operation_orders ordered on ordered.operation_digest = o.digest"
    return _led_by(listing, order, f"ordered.{order}", Key("ordered.slug", "text"))._replace(source=joined)


def few_operations_in_order(listing: Objects, order: Order, digest: str) -> Objects:
    """Sorting a few is quicker than looking for them along the order's index. `digest` names each."""
    key = f"(select {order} from operation_orders where operation_digest = {digest})"
    return _led_by(listing, order, key, *listing.order)


def _led_by(listing: Objects, order: Order, key: str, *then: Key) -> Objects:
    first = Key(key, "text" if order == "shape" else "bigint")
    return listing._replace(name=f"{listing.name} by {order}", order=(first, *then))
