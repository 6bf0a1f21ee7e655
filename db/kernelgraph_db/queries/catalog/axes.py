"""An operation's workloads in their numeric order, and the groups within a range of sizes."""

from kernelgraph_db.paging import Key, Objects, objects

WORKLOADS_OF_OPERATION = objects(
    "workloads",
    "workload_facts f",
    Key("f.shape_key", "text"),
    Key("f.workload_digest", "text"),
    where=("f.operation_digest = {key}",),
    gives={"workload_facts": "f"},
)


def groups_in_range(listing: Objects, axis: str, low: float | None, high: float | None) -> Objects:
    """Keep the groups that have a case within the bounds. The listing's last key is a group's id."""
    name, least, most = (f"${len(listing.args) + n}" for n in (1, 2, 3))
    condition = f"""exists (
        select from comparison_groups bounded join workload_facts w using (workload_digest),
            jsonb_array_elements(w.cases) sized
        where bounded.id = {listing.order[-1].expression} and (sized -> {name}::text)::float8
            between coalesce({least}::float8, '-infinity') and coalesce({most}::float8, 'infinity')
    )"""
    return listing._replace(where=(*listing.where, condition), args=(*listing.args, axis, low, high))
