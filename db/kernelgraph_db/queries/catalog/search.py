"""Finding operations by their words, and comparison groups by their cases."""

import json
import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias, TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing, Objects, objects
from kernelgraph_db.queries.catalog import browsing

# Sets of stored values. A row must have a value of each set.
Choices: TypeAlias = tuple[tuple[str, ...], ...]


class Axis(NamedTuple):
    start: str
    size: int
    # Every axis in the catalog that begins with `start`.
    candidates: tuple[str, ...]


class Wanted(NamedTuple):
    """What decides whether a group fits, and how well."""

    words: Choices = ()
    slugs: tuple[str, ...] = ()
    axes: tuple[Axis, ...] = ()
    sizes: tuple[int, ...] = ()
    shapes: tuple[tuple[int, ...], ...] = ()


class Narrowing(NamedTuple):
    """What only drops groups that fit."""

    gpus: Choices = ()
    dtypes: Choices = ()
    families: Choices = ()
    models: Choices = ()
    offers: tuple[str, ...] | None = None


class MatchRow(TypedDict):
    group_id: int
    # 0 is exact, 1 in a suite and 2 nearby. A nearby case has `measured` on `axis`, in place of `asked`.
    fit: int
    axis: str | None
    asked: int | None
    measured: int | None
    case_count: int
    # The best run's id and rank, and 1 if it is tied.
    best: list[int]


class TwinsRow(TypedDict):
    operation_digests: list[str]


class CellRow(TypedDict):
    gpu: str
    dtypes: list[str]
    family: str
    models: list[str]
    offers: list[str]
    groups: int


class VocabularyRow(TypedDict):
    # JSON: by kind, the number of operations that use each term; by GPU, its architectures.
    terms: str
    gpus: str


class _Arguments(list[Hashable]):
    def __call__(self, value: Hashable, kind: str = "text[]") -> str:
        """The placeholder of one more argument."""
        self.append(value)
        return f"${len(self)}::{kind}"


async def vocabulary(session: Session) -> VocabularyRow:
    rows: list[VocabularyRow] = await session.fetch(
        """
        select (
            select coalesce(json_object_agg(kind, terms), '{}')::text
            from (select kind, json_object_agg(term, operations) as terms from search_terms group by 1) kinds
        ) as terms, (
            select coalesce(json_object_agg(gpu, architectures), '{}')::text from (
                select gpu,
                    array_agg(distinct spec_of(manifest) #>> '{hardware,architecture}') as architectures
                from environments group by gpu
            ) products
        ) as gpus
        """
    )
    return rows[0]


def _by_words(words: Choices, bind: _Arguments) -> tuple[list[str], str]:
    """The conditions on `operation_facts f`, and a number that is smaller the closer its name fits."""
    slots = [bind(choice) for choice in words]
    elsewhere = " + ".join(f"(not f.stem_words && {slot})::integer" for slot in slots)
    closeness = f"1000 * ({elsewhere}) + f.stem_length" if words else "0"
    return [f"(f.words || f.compounds) && {slot}" for slot in slots], closeness


def _on_operations(wanted: Wanted, narrowing: Narrowing, bind: _Arguments) -> tuple[str, str]:
    conditions, closeness = _by_words(wanted.words, bind)
    conditions += [
        f"f.operation_digest = {browsing.OPERATION_NAMED.format(bind(slug, 'text'))}" for slug in wanted.slugs
    ]
    # Only to reach an index, since `_readings` checks the axes. Comparing long lists is slow.
    if wanted.axes and not (conditions or narrowing.families):
        conditions.append(f"f.axes && {bind(min((axis.candidates for axis in wanted.axes), key=len))}")
    conditions += [f"f.dtypes && {bind(choice)}" for choice in narrowing.dtypes]
    conditions += [f"f.models && {bind(choice)}" for choice in narrowing.models]
    conditions += [f"f.family = any({bind(choice)})" for choice in narrowing.families]
    return " and ".join(conditions) or "true", closeness


def _readings(wanted: Wanted, bind: _Arguments) -> str:
    """A join that gives `reading.axes`: the sizes asked for, by the operation's own names.

    A shape gives one reading for each tensor that can have it. A reading that contradicts itself or a
    constant is dropped, and so is one with a start that fits no axis, or several.
    """
    joins, pairs = "", []
    for axis in wanted.axes:
        start = bind(axis.start, "text")
        name = f"""
            case when {start} = any(f.axes) then {start} else (
                select min(axis) from unnest(f.axes) axis where starts_with(axis, {start})
                having count(*) = 1
            ) end
        """
        pairs.append(f'select {name} collate "C", {bind(axis.size, "bigint")}')
    for n, shape in enumerate(wanted.shapes):
        sizes = bind(shape, "bigint[]")
        joins += f"""
            join jsonb_array_elements(f.shapes) shape{n}
                on jsonb_array_length(shape{n}) = cardinality({sizes})
        """
        pairs.append(
            f"""select (shape{n} ->> place::integer - 1) collate "C", size
            from unnest({sizes}) with ordinality as each (size, place)"""
        )
    if not pairs:
        return "cross join (select '{}'::jsonb as axes) reading"
    return f"""
        {joins} cross join lateral (
            select coalesce(jsonb_object_agg(axis, size) filter (where axis <> size::text), '{{}}') as axes
            from ({" union all ".join(pairs)}) as pairs (axis, size)
            having bool_and(coalesce(
                axis = size::text
                    or axis = any(f.axes) and coalesce((f.constants -> axis)::bigint = size, true),
                false
            )) and count(distinct axis) = count(distinct axis || ' ' || size)
        ) reading
    """


def _matches(wanted: Wanted, narrowing: Narrowing, bind: _Arguments, *, of_operation: bool = False) -> str:
    """A subquery with a row for each group that matches."""
    conditions, closeness = _on_operations(wanted, narrowing, bind)
    # The offset keeps the planner from reading every operation in order to save a sort. But it would
    # also keep a parent's digest from reaching the index.
    operations = (
        f"(select * from operation_facts f where {conditions} {'' if of_operation else 'offset 0'}) f"
    )
    on_gpu = "".join(f" and gpu = any({bind(choice)})" for choice in narrowing.gpus)
    # Filters on runs come last, so that they never change which cases are the nearest.
    offered = "true" if narrowing.offers is None else f"offers && {bind(narrowing.offers)}"
    columns = f"""
        f.operation_digest, f.stem, f.twin_key, f.family, f.models, f.dtypes, f.shape_key as constants_key,
        {closeness} as closeness, g.group_id, g.gpu, g.suite, g.shape_key, g.offers
    """
    groups = f"select * from group_facts where operation_digest = f.operation_digest{on_gpu}"
    if not (wanted.axes or wanted.shapes or wanted.sizes):
        return f"""(
            select {columns}, suite::integer as fit, null::text as axis, null::bigint as asked,
                null::bigint as measured
            from {operations}, lateral ({groups} offset 0) g where {offered}
        )"""
    has_sizes = "true"
    if wanted.sizes:
        sizes = bind(json.dumps(wanted.sizes), "text::jsonb")
        has_sizes = f"jsonb_path_query_array(sized, '$.*') @> {sizes}"
    return f"""(
        select distinct on (operation_digest, group_id) *,
            case when axis is null then suite::integer else 2 end as fit
        from (
            select *,
                bool_or(axis is null and not suite) over (partition by operation_digest, gpu) as has_exact,
                min(abs(measured - asked))
                    over (partition by operation_digest, gpu, axis, asked, measured > asked) as nearest
            from (
                select {columns},
                    axis, (reading.axes -> axis)::bigint as asked, (sized -> axis)::bigint as measured
                from {operations} {_readings(wanted, bind)}
                -- Naming the reading here has it made once for each operation, before any group is read.
                cross join lateral ({groups} and reading.axes is not null offset 0) g
                cross join jsonb_array_elements(g.cases) sized
                join unnest(array_append(f.variable_axes, null)) axis on case
                    when axis is null then sized @> reading.axes
                    else not g.suite and sized -> axis <> reading.axes -> axis
                        and sized @> (reading.axes - axis)
                end
                where {has_sizes}
            ) compared
        ) placed
        where (axis is null or not has_exact and abs(measured - asked) = nearest) and {offered}
        order by operation_digest, group_id, axis, asked
    )"""


# Twins share all of it but the fit, which keeps them together.
_OPERATION_ORDER = "m.constants_key || ' ' || m.stem || ' ' || left(m.twin_key, 8)"


def matches(wanted: Wanted, narrowing: Narrowing, *, of_operation: bool = False) -> Listing[MatchRow]:
    bind = _Arguments()
    source = _matches(wanted, narrowing, bind, of_operation=of_operation)
    offered = ""
    if narrowing.offers is not None:
        offered = f"""
            and offer_of(s.level, (
                select traits from runs r join implementation_facts using (implementation_digest)
                where r.id = s.run_id
            )) = any(${bind.index(narrowing.offers) + 1}::text[])
        """
    # PostgreSQL evaluates these subqueries after the limit, so only for the page.
    columns = f"""
        m.group_id, m.fit, m.axis, m.asked, m.measured,
        (select jsonb_array_length(cases) from group_facts where group_id = m.group_id) as case_count,
        (
            select array[s.run_id, s.rank, s.tied::integer] from standings s
            where s.group_id = m.group_id and s.views & 1 <> 0 {offered}
            order by s.rank_value, s.tie_order, s.run_id limit 1
        ) as best
    """
    order = (
        Key("(m.closeness * 3 + m.fit)::bigint", "bigint"),
        Key(f"{_OPERATION_ORDER} || m.shape_key", "text"),
        Key("m.group_id", "bigint"),
    )
    parent = Key("m.operation_digest", "text") if of_operation else None
    return Listing("matches", columns, f"{source} m", order, args=tuple(bind), parent=parent, row=MatchRow)


def matched_twins(wanted: Wanted, narrowing: Narrowing) -> Listing[TwinsRow]:
    """The operations that have a match, with twins in one row, in the order of their first matches."""
    bind = _Arguments()
    source = f"""(
        select min(place) as place, name,
            array_agg(operation_digest order by place, operation_digest) as digests
        from (
            select m.operation_digest, min(m.closeness * 3 + m.fit)::bigint as place,
                {_OPERATION_ORDER} as name
            from {_matches(wanted, narrowing, bind)} m group by 1, 3
        ) operations
        group by name
    ) t"""
    order = Key("t.place", "bigint"), Key("t.name", "text")
    columns = "t.digests as operation_digests"
    return Listing("matched operations", columns, source, order, args=tuple(bind), row=TwinsRow)


async def cells(session: Session, wanted: Wanted) -> list[CellRow]:
    """The groups that fit, counted by all that a filter can ask."""
    bind = _Arguments()
    return await session.fetch(
        f"""
        select gpu, dtypes, family, models, offers, count(*) as groups
        from {_matches(wanted, Narrowing(), bind)} m group by 1, 2, 3, 4, 5
        """,
        *bind,
    )


async def anything_fits(session: Session, wanted: Wanted) -> bool:
    bind = _Arguments()
    return bool(await session.fetchval(f"select exists {_matches(wanted, Narrowing(), bind)}", *bind))


async def unmeasured(session: Session, wanted: Wanted, narrowing: Narrowing, limit: int) -> list[str]:
    """The digests of the operations that could have matched, had they a ranked run."""
    bind = _Arguments()
    conditions, closeness = _on_operations(wanted, narrowing, bind)
    rows = await session.fetch(
        f"""
        select distinct f.operation_digest, {closeness} as closeness, f.shape_key, f.stem
        from operation_facts f {_readings(wanted, bind)}
        where {conditions}
            and not exists (select from group_facts where operation_digest = f.operation_digest)
        order by 2, 3, 4, 1 limit {limit:d}
        """,
        *bind,
    )
    return [row[0] for row in rows]


def operations_with(words: Choices) -> Objects:
    """Operations with a word of each set: those that have runs first, and then the closest names."""
    bind = _Arguments()
    conditions, closeness = _by_words(words, bind)
    unrun = "not exists (select from run_facets where operation_digest = f.operation_digest offset 0)"
    return objects(
        "operations found",
        "operation_facts f",
        Key(f"({unrun})::integer::bigint", "bigint"),
        Key(f"({closeness})::bigint", "bigint"),
        Key("f.shape_key || ' ' || f.stem", "text"),
        Key("f.operation_digest", "text"),
        gives={"operation_facts": "f"},
        where=tuple(conditions),
        args=tuple(bind),
        counted_once=True,
    )


async def projects_named(session: Session, start: str, limit: int) -> list[str]:
    """The digests of the projects whose name or slug begins so, shortest first."""
    rows = await session.fetch(
        f"""
        select p.digest from projects p
        where search_text(array[p.name, p.slug]) like '%' || rtrim(search_text(array[$1::text]), '|') || '%'
        order by length(p.name), p.slug limit {limit:d}
        """,
        re.sub(r"[\\%]", r"\\\g<0>", start),
    )
    return [row[0] for row in rows]


async def runs_with_external_id(session: Session, spellings: Sequence[str], limit: int) -> list[int]:
    rows = await session.fetch(
        f"""
        select found.id from unnest($1::text[]) as asked, lateral (
            select id from runs where external_id_of(manifest) = lower(asked collate "C") collate "default"
            limit {limit:d}
        ) found
        order by id limit {limit:d}
        """,
        spellings,
    )
    return [row[0] for row in rows]
