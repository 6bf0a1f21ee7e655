"""The ranking of a comparison group, now or at an earlier instant."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Annotated, Any

from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.domain.evidence.ranking import Place, View, ratio_to_leader
from kernelgraph.graph.context import Info
from kernelgraph.graph.cursors import Paging
from kernelgraph.graph.declare import Sql, described, field, field_of
from kernelgraph.graph.pagination import Connection, load_page, window_in, window_of
from kernelgraph.graph.stored.declarations import (
    column,
    extends,
    joined,
    lists,
    part,
    stored_type,
    when_current,
)
from kernelgraph.graph.stored.objects import Stored
from kernelgraph.graph.subjects.catalog.rankings.groups import ComparisonGroup
from kernelgraph.graph.subjects.catalog.rankings.past_rankings import (
    Group,
    PastPlace,
    past_ranking,
    publication_at,
)
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.standings import AsOf
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.catalog import rankings, tables


@stored_type(tables.RUN)
class RankedRun(Stored):
    """One row of a ranking."""

    rank: int = column("entry.rank", "The dense rank, from 1.")
    tied: bool = column("entry.tied", "Whether another run has the same rank, even one that a filter hides.")
    run: Run = part("The run.")
    evidence_level: EvidenceLevel = column("entry.level", "The run's level at the ranking's instant.")
    disputed: bool = column("entry.disputed", "Whether the run was disputed at the ranking's instant.")

    @field
    @staticmethod
    def ratio_to_leader(
        value: Annotated[float, Sql("run_displays.value")],
        leader_value: Annotated[float | None, Sql("entry.leader_value")],
    ) -> float:
        """The run's value over that of the whole ranking's first run."""
        return ratio_to_leader(value, value if leader_value is None else leader_value)


def _view(min_evidence: EvidenceLevel | None, best_per_project: bool) -> View:
    return View(min_evidence or EvidenceLevel.REPORTED, best_per_project)


@lists(Connection[RankedRun])
def _stored_ranking(as_of: None, min_evidence: EvidenceLevel | None, best_per_project: bool) -> Objects:
    return rankings.ranking(_view(min_evidence, best_per_project).number)


@field_of(ComparisonGroup)
@when_current(field(_stored_ranking))
async def ranking(
    info: Info,
    paging: Paging,
    group: Group,
    as_of: AsOf = None,
    min_evidence: Annotated[EvidenceLevel | None, described("Hide runs below this level.")] = None,
    best_per_project: Annotated[
        bool, described("Of the runs that `minEvidence` leaves, hide all but each project's first.")
    ] = False,
) -> Connection[RankedRun]:
    """Its eligible runs, best first. A filter hides rows, and the rest keep their ranks."""
    assert as_of is not None
    context, view = info.context, _view(min_evidence, best_per_project)
    places = rankings.places(view.number)
    window = window_in(context.settings, places, paging)
    publication = await publication_at(context, as_of)
    is_stored, total = group["publication"] <= publication, int(group["view_sizes"][view.number])
    if not is_stored:
        total = len((await past_ranking(context, group, publication)).view(view))

    async def fetch() -> Sequence[tuple[PastPlace, Sequence[Any]]]:
        if total == 0:
            return []
        rows = await load_page(context, places, window, group["group_id"]) if is_stored else []
        # A publication can land between reading the group and reading its places, and even leave none.
        if rows and rows[0]["changed_in"] <= publication:
            return [
                (
                    PastPlace.as_stored(row["run_id"], publication, row["rank"], row["tied"], group),
                    places.position(row),
                )
                for row in rows
            ]
        past = await past_ranking(context, group, publication)
        page = window_of(past.view(view), _position, window)
        return [(past.place_of(place.run.id, publication), _position(place)) for place in page]

    async def count() -> int:
        return total

    return Connection(
        name=places.name,
        window=window,
        fetch=fetch,
        count=count,
        position=itemgetter(1),
        make_node=lambda item: RankedRun.found_by(rankings.PAST_ENTRY, *item[0]),
    )


@extends(ComparisonGroup)
class _Leader:
    leader: Run | None = joined(
        "group_standings.leader_id", "The first run of its ranking; null when none ranks."
    )


def _position(place: Place) -> tuple[Any, ...]:
    return place.rank_value, place.tie_order, place.run.id
