"""A kernel's results commit by commit, and what its newest commit means for an earlier result."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Annotated, Any, TypeAlias

import orjson
import strawberry

from kernelgraph.domain.catalog.differences import differences
from kernelgraph.domain.catalog.noise import range_of
from kernelgraph.domain.catalog.related_groups import kept_apart_by
from kernelgraph.domain.catalog.run_labels import stored_rounding
from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.reproduction import history as rules
from kernelgraph.domain.reproduction.agreement import DEFAULT_TOLERANCE
from kernelgraph.domain.reproduction.history import NoticeKind, Point, Revision, RevisionRun
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.cursors import Paging
from kernelgraph.graph.declare import Sql, attribute, enum_type, field, field_of, object_type
from kernelgraph.graph.execution.weights import weighs
from kernelgraph.graph.loaders import by_key, rows_by
from kernelgraph.graph.pagination import Connection, list_connection
from kernelgraph.graph.stored.declarations import column, extends, joined, lists, part, stored_type
from kernelgraph.graph.stored.objects import Stored
from kernelgraph.graph.subjects.case_outcomes import Outcome
from kernelgraph.graph.subjects.catalog.implementations import Implementation
from kernelgraph.graph.subjects.catalog.protocols import Protocol
from kernelgraph.graph.subjects.catalog.rankings.groups import WHOLE_GROUP_WEIGHT
from kernelgraph.graph.subjects.catalog.runs.measurements import Measurement
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.workloads import Workload
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.catalog import history as queries
from kernelgraph_db.queries.catalog import tables
from kernelgraph_db.queries.catalog.history import RevisionRunRow
from kernelgraph_db.queries.ingest import lookups

_ALL_RUNS = rows_by("asked", queries.all_runs)
_NEWEST_RUNS = rows_by("asked", lambda session, ids: queries.newest_runs(session, ids, rules.UNJUDGED))
_ENVIRONMENTS = by_key(lambda session, digests: lookups.manifests(session, "environments", digests))

_Case: TypeAlias = Annotated[
    dict[str, Any],
    Sql(
        {
            "run_id": "{key}",
            "status": "run_displays.status",
            "commit": "implementation_displays.commit_name",
            "environment": "comparison_groups.environment_digest",
            "metric_key": "comparison_groups.metric_key",
        }
    ),
]

enum_type(
    NoticeKind,
    "How a kernel's newest commit stands to an earlier result.",
    name="RevisionNoticeKind",
    FAILED="It failed on this case and GPU, in at least one run.",
    SLOWER="It is worse in the same group, beyond both the tolerance and the recorded noise.",
    RANKED_APART="It was measured only with other software, so its value is not comparable.",
)


@object_type
class HistoryPoint:
    """A kernel's own runs of one case, at one commit and in one environment."""

    point: strawberry.Private[Point]

    commit: str = attribute("A hash or a tag.")
    first_observed_at: datetime = attribute("When the commit was first measured, on any case or GPU.")
    value: Measurement | None = attribute("The median of its runs that passed; null if none did.")
    run_count: int = attribute("How many runs it has.")
    run: Run = attribute("The newest of them, or of those that failed.")
    outcome: Outcome | None = attribute(
        "As `compareResults` judges it against `baselineCommit`. Null if it passed and has no baseline."
    )
    baseline_commit: str | None = attribute("The last commit before it that passed in its environment.")
    ratio: float | None = attribute("Its value over that commit's. For a rate, under 1 is slower.")

    @field
    async def kept_apart_by(self, info: Info) -> str | None:
        """For an environment's first point, how that differs from the one before: `CUDA 13.0, not 12.8`."""
        if (before := self.point.follows) is None:
            return None
        return _apart(*await _environments(info.context, [before, self.point.environment]))


@stored_type(tables.RUN)
class CaseHistory(Stored):
    """A project's kernel on one workload, protocol and GPU, across its commits.

    Only runs that the operator imported or a maintainer submitted count, unless retracted or superseded.
    """

    workload: Workload | None = joined(
        "comparison_groups.workload_digest", "The case; null until that manifest is imported."
    )
    protocol: Protocol = joined("comparison_groups.protocol_digest", "How it was measured.")
    gpu: str = column("environments.gpu", "The GPU product.")

    @field
    @weighs(WHOLE_GROUP_WEIGHT)
    @staticmethod
    async def points(info: Info, paging: Paging, case: _Case) -> Connection[HistoryPoint]:
        """The newest commit first. Values of different environments are not comparable."""
        rows = await info.context.load_existing(_ALL_RUNS, case["run_id"])
        metric_key = case["metric_key"] if case["status"] == RunStatus.PASSED else None
        points = rules.history(list(map(_run, rows)), metric_key)
        node = partial(_node, tolerance=_tolerance(rows))
        types: Any = ("double precision", "bigint", "text")
        return list_connection(info, "history", sorted(points, key=_position), _position, types, node, paging)


@object_type
class RevisionNotice:
    """Why a result may not hold for its kernel's newest commit. It changes no rank."""

    kind: NoticeKind = attribute("What became of the kernel.")
    summary: str = attribute("In a sentence or two, with the commits and their values.")
    commit: str = attribute("The newest commit that was measured on this case and GPU.")
    run: Run = attribute("That commit's newest run of the case, or the newest that failed.")
    ratio: float | None = attribute("If SLOWER, its median over that of this run's commit.")


@field_of(Implementation)
@weighs(WHOLE_GROUP_WEIGHT)
@lists(Connection[CaseHistory])
def history() -> Objects:
    """Its kernel's history on each of its own cases, by shape. Empty until the kernel has two commits."""
    return queries.CASES


@extends(Run)
class _History:
    history: CaseHistory | None = part(
        "Its kernel's history on this case and GPU; null if it has no commit.",
        unless_null="implementation_displays.commit_name",
    )


@field_of(Run)
async def revision_notice(
    info: Info, case: _Case, has_other_commits: Annotated[bool, Sql(queries.HAS_OTHER_COMMITS)]
) -> RevisionNotice | None:
    """Set if its project's newest commit of the kernel fails, is slower, or is ranked apart on this case."""
    if not has_other_commits or case["status"] != RunStatus.PASSED:
        return None
    rows = await info.context.load_existing(_NEWEST_RUNS, case["run_id"])
    here = case["environment"]
    others = list({row["environment_digest"] for row in rows} - {here})
    digests = [here, *others] if others else []
    specs = dict(zip(digests, await _environments(info.context, digests), strict=True))
    found = rules.notice(
        list(map(_run, rows)),
        case["commit"],
        here,
        case["metric_key"],
        _tolerance(rows),
        lambda there: _apart(specs[here], specs[there]),
    )
    if found is None:
        return None
    return RevisionNotice(
        kind=found.kind,
        summary=found.summary,
        commit=found.newest.revision.commit,
        run=Run(found.newest.run.id),
        ratio=found.ratio,
    )


def _run(row: RevisionRunRow) -> RevisionRun:
    return RevisionRun(
        Revision(row["first_observed_at"], row["first_run_id"], row["commit"]),
        row["observed_at"],
        row["run_id"],
        row["environment_digest"],
        row["status"],
        row["metric_key"],
        row["value"],
        range_of(row["interval_low"], row["interval_high"]),
        stored_rounding(row["labels"]),
    )


def _tolerance(rows: Sequence[RevisionRunRow]) -> float:
    given = rows[0]["tolerance"] if rows else None
    return DEFAULT_TOLERANCE if given is None else given


def _position(point: Point) -> tuple[float, int, str]:
    return -point.revision.first_observed_at.timestamp(), -point.revision.first_run_id, point.environment


def _node(point: Point, tolerance: float) -> HistoryPoint:
    change = point.change(tolerance)
    ratio = change.ratio if change else None
    return HistoryPoint(
        point=point,
        commit=point.revision.commit,
        first_observed_at=point.revision.first_observed_at,
        value=Measurement.of(point.passed.median) if point.passed else None,
        run_count=point.run_count,
        run=Run(point.run.id),
        outcome=change.outcome if change else None,
        baseline_commit=point.before.revision.commit if point.before and ratio else None,
        ratio=ratio,
    )


async def _environments(context: Context, digests: Sequence[str]) -> list[str | None]:
    return await context.load_many(_ENVIRONMENTS, digests)


def _apart(*manifests: str | None) -> str:
    specs = [manifest and orjson.loads(manifest)["spec"] for manifest in manifests]
    return kept_apart_by(differences("environment", specs))
