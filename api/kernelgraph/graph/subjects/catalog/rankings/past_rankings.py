"""Rankings as they stood at an instant, computed on first use and then shared between requests."""

from dataclasses import dataclass, field
from datetime import datetime

from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.domain.evidence.ranking import Place, View
from kernelgraph.graph.context import Context, Loader
from kernelgraph.graph.subjects.catalog.loading import latest_publication
from kernelgraph.graph.subjects.catalog.rankings.groups import ComparisonGroup
from kernelgraph.workflows.errors import LimitExceeded
from kernelgraph.workflows.evidence.derivation import past_rankings
from kernelgraph_db.queries.catalog import groups, leaderboards


@dataclass
class PastRanking:
    places: list[Place]
    by_run: dict[int, Place]
    _views: dict[View, list[Place]] = field(default_factory=dict)

    def view(self, view: View) -> list[Place]:
        if view not in self._views:
            self._views[view] = [place for place in self.places if place.shown_in(view)]
        return self._views[view]


@dataclass
class _Replays:
    """The past rankings that one request has asked for."""

    keys: set[tuple[int, int]] = field(default_factory=set)
    runs: int = 0


async def publication_at(context: Context, instant: datetime) -> int:
    """The number of the last publication stored by an instant, or 0 before the first."""
    return await context.load_existing(_publications, instant)


async def past_ranking(context: Context, group: ComparisonGroup, publication: int) -> PastRanking:
    """A whole group is held in memory for this, so a request for several is bounded by their runs."""
    key, replays = (publication, group.row_id), await context.load_existing(_replays, None)
    if key not in replays.keys:
        if replays.keys and replays.runs + group.run_count > context.settings.max_query_nodes:
            limit = context.settings.describe("max_query_nodes")
            raise LimitExceeded(f"The past rankings of one request can span at most {limit} runs.")
        replays.keys.add(key)
        replays.runs += group.run_count
    await latest_publication(context)
    return await context.load_existing(_rankings, key)


async def was_disputed(context: Context, run_id: int, publication: int) -> bool:
    return (await context.load_existing(_evidence, (run_id, publication)))[1]


async def level_at(context: Context, run_id: int, publication: int) -> EvidenceLevel:
    return EvidenceLevel[(await context.load_existing(_evidence, (run_id, publication)))[0]]


async def _load_evidence(
    context: Context, keys: list[tuple[int, int]]
) -> dict[tuple[int, int], tuple[str, bool]]:
    return await leaderboards.past_evidence(context.db, keys)


async def _start_replays(_: Context, __: list[None]) -> dict[None, _Replays]:
    return {None: _Replays()}


async def _load_publications(context: Context, instants: list[datetime]) -> dict[datetime, int]:
    return await groups.publications_at(context.db, instants)


async def _load_rankings(context: Context, keys: list[tuple[int, int]]) -> dict[tuple[int, int], PastRanking]:
    group_ids: dict[int, list[int]] = {}
    for publication, group_id in keys:
        group_ids.setdefault(publication, []).append(group_id)
    return {
        (publication, group_id): PastRanking(places, {place.run.id: place for place in places})
        for publication in group_ids
        for group_id, places in (await past_rankings(context.db, group_ids[publication], publication)).items()
    }


_evidence = Loader(_load_evidence)
_replays = Loader(_start_replays)
_publications = Loader(_load_publications)
_rankings = Loader(_load_rankings, weigh=lambda ranking: 1000 + 800 * len(ranking.places))
