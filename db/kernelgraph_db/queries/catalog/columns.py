"""Where each column of the catalog is stored, and the joins that reach it.

A statement names the columns that it wants, and `select` writes only the joins that those need.
"""

from functools import lru_cache
from typing import NamedTuple

from kernelgraph_db.queries.catalog.bounds import BOUNDED_RUNS
from kernelgraph_db.queries.catalog.operation_overview import OVERVIEW
from kernelgraph_db.queries.community.attestation_counts import STANCES_OF_RUN, TOTAL_OF_RUN


class _Join(NamedTuple):
    """SQL for at most one row, in which `{0}` stands for the column that it is joined on."""

    row: str
    column: str


def _by_key(table: str, key: str, column: str) -> _Join:
    # Each statement is planned once for all arguments, and for tables of any size. A lateral subquery
    # with a limit is always an index lookup, and keeps the order of the index that a page is read from.
    return _Join(f"select * from {table} where {key} = {{0}} limit 1", column)


_JOINS = {
    "r": _by_key("runs", "id", "id"),
    "d": _by_key("run_displays", "run_id", "id"),
    "f": _by_key("run_facets", "run_id", "id"),
    "s": _by_key("standings", "run_id", "id"),
    "x": _by_key("retractions", "run_id", "id"),
    "y": _by_key("supersessions", "run_id", "id"),
    "b": _by_key(f"{BOUNDED_RUNS} bounded", "run_id", "id"),
    "pub": _by_key("publications", "id", "publication"),
    "at": _Join(TOTAL_OF_RUN, "id"),
    "ats": _Join(STANCES_OF_RUN, "id"),
    "g": _by_key("comparison_groups", "id", "group_id"),
    "t": _by_key("group_standings", "group_id", "group_id"),
    "w": _by_key("workloads", "digest", "workload_digest"),
    "wd": _by_key("workload_displays", "digest", "workload_digest"),
    "o": _by_key("operations", "digest", "operation_digest"),
    "od": _by_key("operation_displays", "digest", "operation_digest"),
    "ov": _Join(OVERVIEW, "operation_digest"),
    "i": _by_key("implementations", "digest", "implementation_digest"),
    "kd": _by_key("implementation_displays", "digest", "implementation_digest"),
    "io": _by_key("operations", "digest", "implemented_digest"),
    "iod": _by_key("operation_displays", "digest", "implemented_digest"),
    "p": _by_key("projects", "digest", "project_digest"),
    "pd": _by_key("project_displays", "digest", "project_digest"),
}


def _of(alias: str, names: str, prefix: str = "") -> dict[str, str]:
    return {prefix + name: f"{alias}.{name}" for name in names.split()}


# Each column's places. One whose table is joined anyway is taken, or else the first.
_PLACES = {
    "id": "s.run_id f.run_id d.run_id r.id",
    "digest": "d.digest r.digest",
    "group_id": "s.group_id d.group_id r.group_id g.id",
    "status": "d.status f.status r.status",
    "observed_at": "d.observed_at f.observed_at r.observed_at",
    "value": "d.value r.value",
    "source": "f.source r.source",
    "level": "s.level f.level",
    "source_native": "d.source_native r.source_native",
    **_of("r", "publication published_at admission manifest"),
    **_of("pub", "stored_at"),
    **_of("d", "title description external_id source_summary labels"),
    **_of("d", "metric statistic unit sample_count display other_measurements"),
    **_of("d", "checked policy_published comparator"),
    **_of("d", "maximum_absolute_error maximum_relative_error matched_ratio"),
    **_of("s", "disputed rank tied"),
    "retracted_at": "x.at",
    **_of("x", "reason publication", "retraction_"),
    "superseded_at": "y.at",
    **_of("y", "reason publication", "supersession_"),
    **_of("y", "replacement_id"),
    **_of("b", "impossible"),
    "attestation_count": "at.total",
    **_of("ats", "reproduced could_not_reproduce regression_observed median_ratio"),
    # Its group.
    "group_key": "g.key",
    "metric_key": "g.metric_key",
    "protocol_digest": "g.protocol_digest f.protocol_digest",
    "environment_digest": "g.environment_digest f.environment_digest",
    **_of("t", "run_count view_sizes leader_id leader_value"),
    "ranked_count": "t.view_sizes[1]",
    "group_publication": "t.publication",
    # Its workload and that one's operation.
    "workload_digest": "g.workload_digest w.digest",
    **_of("w", "manifest", "workload_"),
    **_of("wd", "label case_count comparator correctness_description parameters", "workload_"),
    "operation_digest": "g.operation_digest f.operation_digest w.operation_digest o.digest",
    "operation_slug": "od.slug o.slug",
    "operation_name": "od.name o.name",
    **_of("o", "aliases tags manifest", "operation_"),
    **_of("od", "display_name family description", "operation_"),
    **_of("ov", "axes main_axis models gpus twins", "operation_"),
    # Its implementation, with that one's operation and project.
    "implementation_digest": "d.implementation_digest r.implementation_digest i.digest",
    **_of("i", "manifest", "implementation_"),
    **_of("kd", "name title revision repository commit language license", "implementation_"),
    "implemented_digest": "kd.operation_digest",
    **_of("io", "aliases tags", "implemented_"),
    **_of("iod", "slug name display_name family description", "implemented_"),
    "source_available": "kd.source_available",
    "project_digest": "kd.project_digest f.project_digest p.digest",
    **_of("p", "slug name manifest", "project_"),
    **_of("pd", "repository homepage", "project_"),
}


class Selection(NamedTuple):
    columns: str
    joins: str


@lru_cache(maxsize=256)
def select(names: frozenset[str], anchor: str) -> Selection:
    """These columns, but for `latest`, in a statement that already reads the table named `anchor`."""
    joins = {anchor: ""}

    def place_of(name: str) -> str:
        places = _PLACES[name].split()
        for place in places:
            if _alias(place) in joins:
                return place
        join = _JOINS[alias := _alias(places[0])]
        row = join.row.format(place_of(join.column))
        joins[alias] = f"left join lateral ({row}) {alias} on true"
        return places[0]

    # Columns that have one place go first, so that the others can share their tables.
    ordered = sorted(names - {"latest"}, key=lambda name: (" " in _PLACES[name], name))
    columns = [f"{place_of(name)} as {name}" for name in ordered]
    return Selection(", ".join(columns), " ".join(joins.values()))


def columns_of(*rows: type) -> frozenset[str]:
    """The fields of these row types."""
    return frozenset(name for row in rows for name in row.__annotations__)


def _alias(place: str) -> str:
    return place.partition(".")[0]
