"""Where a run stands in its comparison group, now or at an earlier instant."""

from datetime import datetime
from typing import Annotated, TypeAlias

import strawberry

from kernelgraph.domain.evidence import ranking
from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.domain.evidence.ranking import ComparisonProfile, IneligibleReason
from kernelgraph.graph.context import Context, Info, pooled_loader
from kernelgraph.graph.declare import attribute, described, enum_type, field, field_of, object_type
from kernelgraph.graph.execution.projections import projected, reads
from kernelgraph.graph.roots import Query
from kernelgraph.graph.subjects.catalog.loading import latest_publication
from kernelgraph.graph.subjects.catalog.rankings.groups import GROUPS, ComparisonGroup
from kernelgraph.graph.subjects.catalog.rankings.past_rankings import (
    level_at,
    past_ranking,
    publication_at,
    was_disputed,
)
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import load_optional_run
from kernelgraph.graph.subjects.catalog.stored_fields import RUN, profile_of, ratio_if_ranked
from kernelgraph_db.queries.catalog import browsing

AsOf: TypeAlias = Annotated[
    datetime | None, described("Answer as this service would have at that instant, by what it had stored.")
]

enum_type(
    ComparisonProfile,
    "How far a run's figure can be taken at face value.",
    SOURCE_NATIVE="The figure is the source's own. It ties only with an equal figure.",
    STRICT_EXACT="The figure was measured under the protocol as stated. Overlapping 95% intervals tie.",
)
enum_type(
    IneligibleReason,
    "Why a run does not rank.",
    NOT_PASSED="Its status is not PASSED.",
    NO_PRIMARY_MEASUREMENT="It measured nothing.",
    NON_POSITIVE_DURATION="Its duration is zero or less.",
    UNKNOWN_METRIC_DIRECTION="Its unit is neither a duration nor a rate.",
    RETRACTED="It was retracted.",
    SUPERSEDED="Another run replaced it.",
    NOT_YET_PUBLISHED="It was stored here after the instant that was asked for.",
)


@object_type
class Standing:
    """A run's place in its comparison group."""

    run: strawberry.Private[Run]
    publication: strawberry.Private[int]
    leader_id: strawberry.Private[int | None]
    leader_value: strawberry.Private[float | None]

    group: ComparisonGroup = attribute("The runs that it is compared with.")
    rank: int | None = attribute("Its dense rank, from 1. Null if and only if it has `ineligibleReasons`.")
    tied: bool = attribute("Whether another run has the same rank.")
    out_of: int = attribute("How many of the group's runs rank.")

    @field
    def profile(self) -> ComparisonProfile:
        """Which rule of ties applies to the run."""
        return profile_of(self.run.row["source_native"])

    @field
    def ineligible_reasons(self) -> list[IneligibleReason]:
        """All that keeps it out of the ranking."""
        return ranking.why_unranked(self.run.row, self.group.metric_key, self.publication)

    @field
    @projected(RUN)
    async def leader(self, info: Info) -> Run | None:
        """The first run of the ranking; null when none ranks."""
        return await load_optional_run(info.context, self.leader_id, RUN.columns(info))

    @field
    async def evidence_level(self, info: Info) -> EvidenceLevel:
        """The run's level at this standing's instant."""
        return await level_at(info.context, self.run.row_id, self.publication)

    @field
    async def disputed(self, info: Info) -> bool:
        """Whether the run was disputed at this standing's instant."""
        return await was_disputed(info.context, self.run.row_id, self.publication)

    @field
    async def leader_disputed(self, info: Info) -> bool:
        """Whether the leader was disputed at this standing's instant."""
        return self.leader_id is not None and await was_disputed(
            info.context, self.leader_id, self.publication
        )

    @field
    def ratio_to_leader(self) -> float | None:
        """Its value over the leader's; null when it does not rank."""
        return ratio_if_ranked(self.rank, self.run.row["value"], self.leader_value)

    @field
    async def as_of(self, info: Info) -> datetime | None:
        """An instant that gives this same standing for ever, as `asOf`. Null before the first import."""
        return await info.context.load(_publication_times, self.publication)


async def standing_of(context: Context, run: Run, publication: int) -> Standing:
    """From the stored ranks if they held at that publication, and were read along with the run's."""
    group, row = await context.load_existing(GROUPS, run.row["group_id"]), run.row
    if group.changed_in <= publication <= row["latest"] <= group.read_in:
        return Standing(
            run=run,
            publication=publication,
            leader_id=group.leader_id,
            leader_value=group.leader_value,
            group=group,
            rank=row["rank"],
            tied=row["tied"],
            out_of=group.view_sizes[0],
        )
    past = await past_ranking(context, group, publication)
    place, leader = past.by_run.get(run.row_id), past.places[0].run if past.places else None
    return Standing(
        run=run,
        publication=publication,
        leader_id=leader.id if leader else None,
        leader_value=leader.value if leader else None,
        group=group,
        rank=place.rank if place else None,
        tied=place is not None and place.tied,
        out_of=len(past.places),
    )


@field_of(Run)
@reads("group_id", "rank", "tied", "source_native", *ranking.EligibilityFacts.__annotations__)
async def standing(root: Run, info: Info, as_of: AsOf = None) -> Standing:
    """Its place in its comparison group."""
    publication = root.row["latest"]
    if as_of is not None:
        publication = min(publication, await publication_at(info.context, as_of))
    return await standing_of(info.context, root, publication)


@field_of(Query)
async def latest_publication_at(info: Info) -> datetime | None:
    """When evidence last changed. As `asOf`, it gives today's answers for ever. Null before any import."""
    return await info.context.load(_publication_times, await latest_publication(info.context))


_publication_times = pooled_loader(browsing.publication_times, weigh=lambda _: 300)
