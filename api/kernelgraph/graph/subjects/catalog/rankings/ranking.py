"""The ranking of a comparison group, now or at an earlier instant."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, TypeAlias

import strawberry

from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.domain.evidence.ranking import Place, View, ratio_to_leader
from kernelgraph.graph import cursors
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.execution.projections import projected, reads
from kernelgraph.graph.pagination import After, Before, Connection, First, Last, window_of
from kernelgraph.graph.subjects.catalog.loading import load_catalog_page
from kernelgraph.graph.subjects.catalog.rankings.groups import ComparisonGroup
from kernelgraph.graph.subjects.catalog.rankings.past_rankings import (
    past_ranking,
    publication_at,
    was_disputed,
)
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import load_optional_run, load_runs
from kernelgraph.graph.subjects.catalog.runs.standings import AsOf
from kernelgraph.graph.subjects.catalog.stored_fields import RUN
from kernelgraph_db.paging import Listing, Window
from kernelgraph_db.queries.catalog import runs
from kernelgraph_db.queries.catalog.runs import RankingRow, RunRow

_ANY_VIEW = runs.ranking(0, None)
_CURSOR_TYPES = [key.type for key in runs.RANKING_ORDER]


class _PastRow(NamedTuple):
    place: Place
    publication: int
    leader_value: float
    run: Run


_Row: TypeAlias = RunRow | _PastRow


@object_type
class RankedRun:
    """One row of a ranking."""

    leader_value: strawberry.Private[float | None]
    # For a row of a past ranking, the publication that it is as of, and the run's level then.
    past_publication: strawberry.Private[int | None] = None
    past_level: strawberry.Private[int | None] = None

    rank: int = attribute("The dense rank, from 1.")
    tied: bool = attribute("Whether another run has the same rank, even one that a filter hides.")
    run: Run = attribute("The run.")

    @field
    @reads("value")
    def ratio_to_leader(self) -> float:
        """The run's value over that of the whole ranking's first run."""
        value = self.run.row["value"]
        assert value is not None, "a ranked run has a value"
        return ratio_to_leader(value, value if self.leader_value is None else self.leader_value)

    @field
    @reads("level")
    def evidence_level(self) -> EvidenceLevel:
        """The run's level at the ranking's instant."""
        return self.run.evidence_level() if self.past_level is None else EvidenceLevel(self.past_level)

    @field
    @reads("disputed")
    async def disputed(self, info: Info) -> bool:
        """Whether the run was disputed at the ranking's instant."""
        if self.past_publication is None:
            return self.run.row["disputed"]
        return await was_disputed(info.context, self.run.row_id, self.past_publication)


@dataclass(slots=True)
class _Page:
    """A window on one view of a group's ranking."""

    context: Context
    group: ComparisonGroup
    view: View
    window: Window
    columns: frozenset[str]
    total: int
    publication: int = 0

    async def count(self) -> int:
        return self.total

    def stored(self) -> Awaitable[Sequence[RunRow]]:
        size, after, before, from_end = self.window
        if after is None and before is None:
            listing, window = _whole_view(self.view.number, self.columns), self.window
        else:  # The listing applies the cursors itself.
            listing = _with_runs(runs.ranking(self.view.number, after, before), self.columns)
            window = Window(size, from_end=from_end)
        return load_catalog_page(self.context, listing, window, self.group.row_id)

    async def past(self) -> Sequence[_Row]:
        group, publication = self.group, self.publication
        if self.total == 0:
            return []
        # A publication can land between reading the group and reading its rows, and even leave none.
        if (
            group.holds_in(publication)
            and (rows := await self.stored())
            and group.holds_in(rows[0]["latest"])
        ):
            return rows
        past = await past_ranking(self.context, group, publication)
        places = window_of(past.view(self.view), _position, self.window)
        found = await load_runs(self.context, [place.run.id for place in places], self.columns)
        return [
            _PastRow(place, publication, past.places[0].run.value, run)
            for place, run in zip(places, found, strict=True)
        ]

    def ranked(self, row: Any) -> RankedRun:
        if not isinstance(row, _PastRow):
            leader_value = self.group.leader_value
            return RankedRun(leader_value=leader_value, rank=row["rank"], tied=row["tied"], run=Run(row=row))
        return RankedRun(
            leader_value=row.leader_value,
            past_publication=row.publication,
            past_level=row.place.run.level,
            rank=row.place.rank,
            tied=row.place.tied,
            run=row.run,
        )


def _with_runs(places: Listing[RankingRow], columns: frozenset[str]) -> Listing[RunRow]:
    return runs.with_columns(places, columns | {"rank", "tied"})


@lru_cache(maxsize=256)
def _whole_view(view: int, columns: frozenset[str]) -> Listing[RunRow]:
    return _with_runs(runs.ranking(view, None), columns)


@field_of(ComparisonGroup)
@projected(RUN)
async def ranking(
    root: ComparisonGroup,
    info: Info,
    as_of: AsOf = None,
    min_evidence: Annotated[EvidenceLevel | None, described("Hide runs below this level.")] = None,
    best_per_project: Annotated[
        bool, described("Of the runs that `minEvidence` leaves, hide all but each project's first.")
    ] = False,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[RankedRun]:
    """Its eligible runs, best first. A filter hides rows, and the rest keep their ranks."""
    context, view = info.context, View(min_evidence or EvidenceLevel.REPORTED, best_per_project)
    window = cursors.window(context.settings, "ranking", _CURSOR_TYPES, first, after, last, before)
    page = _Page(context, root, view, window, RUN.columns(info), root.view_sizes[view.number])
    if as_of is not None:
        page.publication = await publication_at(context, as_of)
        if not root.holds_in(page.publication):
            page.total = len((await past_ranking(context, root, page.publication)).view(view))
    return Connection(
        name="ranking",
        window=window,
        fetch=page.stored if as_of is None else page.past,
        count=page.count,
        position=_position_of_row,
        make_node=page.ranked,
    )


@field_of(ComparisonGroup)
@projected(RUN)
async def leader(root: ComparisonGroup, info: Info) -> Run | None:
    """The first run of its ranking; null when none ranks."""
    return await load_optional_run(info.context, root.leader_id, RUN.columns(info))


def _position(place: Place) -> tuple[Any, ...]:
    return place.rank_value, place.tie_order, place.run.id


def _position_of_row(row: _Row) -> tuple[Any, ...]:
    return _position(row.place) if isinstance(row, _PastRow) else _ANY_VIEW.position(row)
