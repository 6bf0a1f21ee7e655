"""How kernels do across comparison groups: an operation's implementations, and their best runs."""

from collections.abc import Sequence
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.queries.catalog import browsing
from kernelgraph_db.queries.catalog.browsing import LATEST, CatalogRow
from kernelgraph_db.queries.catalog.gpus import GpuFilter, gpu_condition
from kernelgraph_db.queries.catalog.runs import RunRow


class BestRunRow(TypedDict):
    """An implementation's first run in one group's ranking."""

    implementation_digest: str
    group_id: int
    run_id: int
    rank: int
    value: float
    metric_key: str
    protocol_digest: str
    operation_digest: str | None
    gpu: str
    shape_key: str


class SeriesRow(CatalogRow):
    implementation_digest: str
    gpu: str
    protocol_digest: str
    metric_key: str


class LeadingKernelRow(CatalogRow):
    run_id: int
    groups_led: int
    group_count: int


IMPLEMENTATIONS_OF_OPERATION = browsing.listing_of(
    browsing.IMPLEMENTATION, "implementations", Key("i.digest", "text")
)._replace(parent=Key("i.operation_digest", "text"))

_RANKED_RUNS = """
    group_facts f
    cross join lateral (select * from standings where group_id = f.group_id and views & 1 <> 0 {} offset 0) s
    cross join lateral (select implementation_digest from runs where id = s.run_id limit 1) r
"""


_POINTS = Listing(
    "points",
    "",
    """(
        select distinct on (r.implementation_digest, r.group_id)
            r.implementation_digest, s.*, (f.cases -> 0 -> $1::text)::bigint as size
        from runs r
        cross join lateral (select * from standings where run_id = r.id limit 1) s
        cross join lateral (select * from group_facts where group_id = r.group_id limit 1) f
        cross join lateral (select * from comparison_groups where id = r.group_id limit 1) g
        where s.rank is not null and not f.suite and jsonb_typeof(f.cases -> 0 -> $1::text) = 'number'
            and (f.operation_digest, f.gpu, g.protocol_digest, g.metric_key) = ($2, $3, $4, $5)
        order by r.implementation_digest, r.group_id, s.rank_value, s.tie_order, s.run_id
    ) s""",
    (Key("s.size", "bigint"), Key("s.run_id", "bigint")),
    parent=Key("s.implementation_digest", "text"),
    row=RunRow,
)


async def best_runs(session: Session, implementation_digests: Sequence[str]) -> list[BestRunRow]:
    return await session.fetch(
        """
        select best.*, g.metric_key, g.protocol_digest, g.operation_digest,
            (select gpu from group_standings where group_id = g.id) as gpu,
            coalesce(w.shape_key, '') as shape_key
        from (
            select distinct on (r.implementation_digest, r.group_id)
                r.implementation_digest, r.group_id, s.run_id, s.rank, r.value
            from runs r cross join lateral (select * from standings where run_id = r.id limit 1) s
            where r.implementation_digest = any($1::text[]) and s.rank is not null
            order by r.implementation_digest, r.group_id, s.rank_value, s.tie_order, s.run_id
        ) best
        cross join lateral (select * from comparison_groups where id = best.group_id limit 1) g
        left join lateral (select * from workload_facts where workload_digest = g.workload_digest limit 1) w
            on true
        """,
        implementation_digests,
    )


def series(axis: str, gpu: GpuFilter | None) -> Listing[SeriesRow]:
    """For each operation, its kernels that rank on single cases: most cases led first, then most measured."""
    source = f"""(
        select f.operation_digest, r.implementation_digest, f.gpu, g.protocol_digest, g.metric_key,
            count(distinct f.group_id) filter (where s.rank = 1) as led,
            count(distinct f.group_id) as points, min(s.rank)::bigint as best_rank, min(s.run_id) as run_id
        from {_RANKED_RUNS.format("")}
        cross join lateral (select * from comparison_groups where id = f.group_id limit 1) g
        where not f.suite and f.cases -> 0 ? $1::text
        group by 1, 2, 3, 4, 5
    ) k"""
    return Listing(
        "series",
        f"k.implementation_digest, k.gpu, k.protocol_digest, k.metric_key, {LATEST}",
        source,
        tuple(Key(key, "bigint") for key in ("-k.led", "-k.points", "k.best_rank", "k.run_id")),
        args=(axis,),
        parent=Key("k.operation_digest", "text"),
        row=SeriesRow,
    ).filter(gpu_condition("k.gpu", gpu), gpu)


def points(axis: str, operation_digest: str, line: SeriesRow) -> Listing[RunRow]:
    """For each implementation, its best run in each single case of a line, by the case's size on the axis.

    `runs.with_columns` gives it its columns.
    """
    args = axis, operation_digest, line["gpu"], line["protocol_digest"], line["metric_key"]
    return _POINTS._replace(args=args)


def leading_kernels(gpu: GpuFilter | None) -> Listing[LeadingKernelRow]:
    """For each operation, the kernels that rank first somewhere: most groups first, then most rivals."""
    on_gpu = "true" if gpu is None else gpu_condition("f.gpu", gpu).replace("{}", "$1")
    source = f"""(
        select f.operation_digest, r.implementation_digest, count(distinct f.group_id) as groups_led,
            max(t.view_sizes[1])::bigint as rivals,
            (array_agg(s.run_id order by t.view_sizes[1] desc, f.shape_key desc, s.rank_value, s.run_id))[1]
                as run_id
        from {_RANKED_RUNS.format("and rank = 1")}
        cross join lateral (select * from group_standings where group_id = f.group_id limit 1) t
        where {on_gpu} group by 1, 2
    ) k"""
    group_count = (
        f"select count(*) from group_facts f where operation_digest = k.operation_digest and {on_gpu}"
    )
    return Listing(
        "leading kernels",
        f"k.run_id, k.groups_led, ({group_count}) as group_count, {LATEST}",
        source,
        tuple(Key(key, "bigint") for key in ("-k.groups_led", "-k.rivals", "k.run_id")),
        args=() if gpu is None else (gpu,),
        parent=Key("k.operation_digest", "text"),
        row=LeadingKernelRow,
    )
