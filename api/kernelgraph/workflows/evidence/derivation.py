"""Applies the rules to stored facts: levels, ranks and records as they are, were or would be. Reads only."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from kernelgraph.domain.catalog.measurements import (
    confidence_interval,
    direction_of,
    metric_key,
    primary_measurement,
    unit_of,
)
from kernelgraph.domain.catalog.noise import range_of
from kernelgraph.domain.evidence import levels, records
from kernelgraph.domain.evidence.implausible_values import landmarks
from kernelgraph.domain.evidence.levels import Evidence, EvidenceLevel, RerunFact, counts_as_stored
from kernelgraph.domain.evidence.ranking import (
    VIEW_COUNT,
    Contender,
    EligibilityFacts,
    Place,
    ever_ranked,
    rank,
    why_unranked,
)
from kernelgraph.domain.manifests import Manifest
from kernelgraph_db.database import Session
from kernelgraph_db.queries.evidence import derived_tables as tables
from kernelgraph_db.queries.evidence import standings
from kernelgraph_db.queries.evidence.derived_tables import Table, Values
from kernelgraph_db.queries.evidence.standings import ContenderRow, GroupFactsRow, RerunFactsRow, RunFactsRow

R = TypeVar("R", bound=Values)
Run = TypeVar("Run", bound=ContenderRow)

_LEVEL_NAMES = [level.name for level in EvidenceLevel]


@dataclass
class Derived:
    """What the derived tables should hold for some groups."""

    group_ids: list[int]
    runs: dict[int, RunFactsRow]
    rows: defaultdict[Table[Any], list[Any]] = field(default_factory=lambda: defaultdict(list))

    def rows_of(self, table: Table[R]) -> list[R]:
        return self.rows[table]


async def derive(session: Session, groups: Sequence[GroupFactsRow]) -> Derived:
    runs = await standings.run_facts(session, [group["id"] for group in groups])
    return derive_from(groups, runs, await standings.rerun_facts(session, [run["id"] for run in runs]))


def derive_from(
    groups: Sequence[GroupFactsRow], runs: Sequence[RunFactsRow], counted_reruns: Iterable[RerunFactsRow]
) -> Derived:
    """The same from facts that are at hand, as those of an export are."""
    derived = Derived([group["id"] for group in groups], {run["id"]: run for run in runs})
    reruns: dict[int, list[RerunFact]] = {}
    for row in counted_reruns:
        rerun = RerunFact(row["id"], row["runner_id"], row["operator"], row["observed_at"], row["verdict"])
        reruns.setdefault(row["run_id"], []).append(rerun)
    members = _by_group(runs)
    for group in groups:
        _derive_group(derived, group, members[group["id"]], reruns)
    return derived


async def past_rankings(
    session: Session, group_ids: Sequence[int], publication: int
) -> dict[int, list[Place]]:
    """Each group's ranking as it stood once a publication was stored.

    A run that was removed since keeps its place, and is in no view.
    """
    members = _by_group(await standings.past_run_facts(session, group_ids, publication))
    rankings: dict[int, list[Place]] = {group_id: [] for group_id in group_ids}
    for group_id, runs in members.items():
        metric = runs[0]["metric_key"]
        ranked = (run for run in runs if not why_unranked(run, metric, publication))
        rankings[group_id] = _rank([_contender(run, EvidenceLevel[run["level"]]) for run in ranked], metric)
        removed = {run["id"] for run in runs if run["removed_since"]}
        for place in rankings[group_id]:
            if place.run.id in removed:
                place.views = 0
    return rankings


@dataclass(frozen=True)
class Preview:
    """The place that a run would take. `landmarks` stand for the values of its published rivals."""

    rank: int | None
    out_of: int
    landmarks: Sequence[float]
    # None if the run would start a group.
    group_id: int | None


async def preview_ranks(session: Session, runs: Iterable[Manifest]) -> dict[str, Preview]:
    """By digest, where these runs would rank if all were published."""
    arrivals: defaultdict[tuple[str, str, str, str], dict[str, Manifest]] = defaultdict(dict)
    for run in runs:
        spec, metric = run.spec, metric_key(primary_measurement(run.spec))
        identity = spec["workloadDigest"], spec["protocolDigest"], spec["environmentDigest"], metric
        arrivals[identity][run.digest] = run
    group_ids = {
        (row["workload_digest"], row["protocol_digest"], row["environment_digest"], row["metric_key"]): row[
            "id"
        ]
        for row in await standings.find_groups(session, list(arrivals))
    }

    previews: dict[str, Preview] = {}
    for identity, arriving in arrivals.items():
        # One group at a time, since all of them together could be most of the catalog.
        metric, group_id = identity[-1], group_ids.get(identity)
        published = [] if group_id is None else await standings.run_facts(session, [group_id])
        known = {row["digest"] for row in published}
        contenders = [
            _contender(row, EvidenceLevel.REPORTED) for row in published if not why_unranked(row, metric)
        ]
        contenders += filter(None, (_newcomer(run) for run in arriving.values() if run.digest not in known))
        places = _rank(contenders, metric)
        ranks = {place.run.digest: place.rank for place in places}
        marks = landmarks([place.run.value for place in places if place.run.digest not in arriving])
        previews |= {digest: Preview(ranks.get(digest), len(places), marks, group_id) for digest in arriving}
    return previews


def _derive_group(
    derived: Derived, group: GroupFactsRow, runs: list[RunFactsRow], reruns: dict[int, list[RerunFact]]
) -> None:
    group_id, metric = group["id"], group["metric_key"]
    assessed = [(run, _assess(run, group, reruns.get(run["id"], ()))) for run in runs]
    places = _rank(
        [_contender(run, found.level) for run, found in assessed if not why_unranked(run, metric)], metric
    )

    placed = {p.run.id: (p.rank, p.tied, p.rank_value, p.tie_order, p.views) for p in places}
    shared = group["gpu"], group["protocol_digest"], group["environment_digest"], group["operation_digest"]
    standing_rows, facet_rows = derived.rows_of(tables.STANDINGS), derived.rows_of(tables.RUN_FACETS)
    for run, found in assessed:
        run_id, level = run["id"], _LEVEL_NAMES[found.level]
        place = placed.get(run_id, (None, False, None, None, 0))
        standing_rows.append(tables.Standing(run_id, group_id, level, found.disputed, *place))
        facet_rows.append(
            tables.RunFacets(
                run_id,
                run["observed_at"],
                run["status"],
                level,
                run["source"],
                *shared,
                run["project_digest"],
            )
        )

    sizes = [sum([place.views >> view & 1 for place in places]) for view in range(VIEW_COUNT)]
    leader = (places[0].run.id, places[0].run.value) if places else (None, None)
    derived.rows_of(tables.GROUP_STANDINGS).append(
        tables.GroupStanding(group_id, group["gpu"], len(runs), sizes, *leader)
    )
    derived.rows_of(tables.GROUP_SOURCES).extend(
        tables.GroupSource(group_id, source)
        for source in {run["source"] for run in runs}
        if source is not None
    )
    derived.rows_of(tables.RECORD_EVENTS).extend(
        tables.RecordEvent(group_id, event.at, event.cause.value, event.run_id, event.previous_id)
        for event in _replay(runs, metric)
    )


def _assess(run: RunFactsRow, group: GroupFactsRow, reruns: Iterable[RerunFact]) -> Evidence:
    accepted_at = run["accepted_at"]
    reproducible = levels.is_reproducible(
        workload_known=group["key"] is not None,
        has_source=run["has_source"],
        cites_raw=run["cites_raw"],
        raw_stored=accepted_at is not None
        and any(counts_as_stored(*file, accepted_at) for file in run["raw_files"]),
        submitted=accepted_at is not None,
        admission=run["admission"],
    )
    return levels.assess(reproducible, reruns)


def _contender(run: ContenderRow, level: int) -> Contender:
    assert run["value"] is not None, "an eligible run has a value"
    return Contender(
        run["id"],
        run["digest"],
        run["value"],
        run["observed_at"],
        level,
        range_of(run["interval_low"], run["interval_high"]),
        run["source_native"],
        run["project_digest"],
    )


def _newcomer(run: Manifest) -> Contender | None:
    spec, primary = run.spec, primary_measurement(run.spec)
    facts: EligibilityFacts = {
        "status": spec["status"],
        "value": primary.value if primary else None,
        "publication": 0,
        "corrections": [],
    }
    if not primary or why_unranked(facts, metric_key(primary)):
        return None
    return Contender(
        0,
        run.digest,
        primary.value,
        datetime.fromisoformat(spec["observedAt"]),
        interval=confidence_interval(spec),
        source_native="sourceNative" in spec,
    )


def _rank(contenders: list[Contender], metric: str) -> list[Place]:
    direction = direction_of(unit_of(metric))
    return rank(contenders, direction) if direction else []


def _replay(runs: list[RunFactsRow], metric: str) -> list[records.RecordEvent]:
    direction = direction_of(unit_of(metric))
    tenures = [
        tenure
        for run in runs
        if run["value"] is not None and ever_ranked(run, metric)
        # A submitted run enters when it is accepted, so that backdating it gains nothing.
        for tenure in records.tenures_of(
            run["id"],
            run["digest"],
            run["value"],
            run["accepted_at"] or run["observed_at"],
            run["corrections"],
        )
    ]
    return records.replay(tenures, direction) if direction else []


def _by_group(runs: Iterable[Run]) -> defaultdict[int, list[Run]]:
    members: defaultdict[int, list[Run]] = defaultdict(list)
    for run in runs:
        members[run["group_id"]].append(run)
    return members
