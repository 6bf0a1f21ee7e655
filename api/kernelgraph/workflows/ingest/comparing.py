"""Compares result files with their kernels' earlier revisions. Anyone may ask, and nothing is stored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from kernelgraph.domain.catalog.commits import MAX_COMMIT_LENGTH, normal_commit
from kernelgraph.domain.catalog.differences import Difference, differences
from kernelgraph.domain.catalog.gpus import gpus_named
from kernelgraph.domain.catalog.measurements import (
    Measurement,
    confidence_interval,
    metric_key,
    primary_measurement,
)
from kernelgraph.domain.catalog.names import workload_label
from kernelgraph.domain.catalog.noise import range_of
from kernelgraph.domain.catalog.run_labels import labelled_rounding, stored_rounding
from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.manifests import Manifest
from kernelgraph.domain.reproduction.matching import most_telling
from kernelgraph.domain.reproduction.regressions import Change, Outcome, Repeats, change
from kernelgraph.domain.text import listed
from kernelgraph.formats.budgets import checkpoint
from kernelgraph.formats.harnesses.roles import TableReading
from kernelgraph.workflows import quotas
from kernelgraph.workflows.actors import Actor
from kernelgraph.workflows.anonymous import Visitor
from kernelgraph.workflows.catalog.tolerances import tolerances_of
from kernelgraph.workflows.errors import invalid
from kernelgraph.workflows.ingest.baselines import Baseline, find_baseline
from kernelgraph.workflows.ingest.compared_files import Case, ComparedFiles, read_compared_files
from kernelgraph.workflows.ingest.sent_files import as_user_errors, check_files, reading_options
from kernelgraph.workflows.services import Services
from kernelgraph.workflows.uploads import in_a_thread
from kernelgraph_db.database import Session
from kernelgraph_db.queries.catalog.gpus import all_gpus
from kernelgraph_db.queries.ingest import lookups
from kernelgraph_db.queries.ingest.baselines import CaseRow, Rig

MAX_FILES = 1_000
_MOST_NOTES = 20
_ITSELF = "Every value equals its baseline. If these results were imported already, give `against`."
_NO_COMMIT = "A comparison takes no `commit`. To compare with that commit, give `against`. Else leave it out."


@dataclass(frozen=True, slots=True)
class Request:
    files: Sequence[tuple[str, str]]
    harness: str | None = None
    timezone: str | None = None
    stated: Mapping[str, Any] = field(default_factory=dict)
    against: str | None = None
    tolerance: float | None = None
    partial: bool = False


@dataclass(frozen=True, slots=True)
class ComparedCase:
    operation: str
    kernel: str
    case: str
    gpu: str
    protocol: str
    tolerance: float
    change: Change
    measured: Measurement | None = None
    baseline: Measurement | None = None
    baseline_commit: str | None = None
    baseline_run: str | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    cases: Sequence[ComparedCase]
    software: Sequence[Difference]
    notes: Sequence[str]
    tables: Sequence[TableReading]


async def compare_results(services: Services, caller: Actor | Visitor, request: Request) -> Comparison:
    check_files(request.files, MAX_FILES)
    options = reading_options(request.harness, request.timezone, request.stated)
    if options.stated.commit:
        raise invalid(_NO_COMMIT, "stated", "commit")
    against = None if request.against is None else normal_commit(request.against.strip())
    if against is not None and not 0 < len(against) <= MAX_COMMIT_LENGTH:
        raise invalid(f"`against` must be a commit of 1 to {MAX_COMMIT_LENGTH} characters.", "against")
    if request.tolerance is not None and not 0 <= request.tolerance < 1:
        raise invalid("A tolerance is a fraction from 0 to under 1: 0.05 is 5%.", "tolerance")
    session, sent = services.db.reader, {"files": request.files, "stated": request.stated}
    async with quotas.dry_run_by_anyone(services, caller, sent):
        with as_user_errors("files", [name for name, _ in request.files]):
            files = await read_compared_files(session, request.files, services.settings, options)
        known_gpus = await all_gpus(session)
        baselines = {}
        for (gpu, harness), cases in files.runs.items():
            rig, kernels = Rig(gpus_named(gpu, known_gpus), harness), dict.fromkeys(c.kernel for c in cases)
            baselines[gpu, harness] = await find_baseline(
                session, rig, gpu, kernels, against, options.stated, partial=request.partial
            )
        protocols = await _add_stored_manifests(session, files, list(baselines.values()))
        if request.tolerance is None:
            tolerances = await tolerances_of(session, protocols)
        else:
            tolerances = dict.fromkeys(protocols, request.tolerance)
        projects = {case.kernel.project for cases in files.runs.values() for case in cases}
        stored = {row["digest"] for row in await lookups.stored_projects(session, projects, ())}
        return await in_a_thread(_Judging(files, baselines, tolerances, stored).comparison)


async def _add_stored_manifests(
    session: Session, files: ComparedFiles, found: Sequence[Baseline]
) -> list[str]:
    """Those that name the cases of either side. Gives the digests of their protocols."""
    cases = [*chain(*files.runs.values(), *(baseline.cases for baseline in found))]
    rows = [row for baseline in found for each in baseline.cases.values() for row in each]
    needed: dict[lookups.Part, set[str]] = {
        "operations": {case.kernel.operation for case in cases},
        "workloads": {case.workload for case in cases},
        "protocols": {case.protocol for case in cases},
        "environments": {row["environment_digest"] for row in rows if row["environment_digest"]},
    }
    for table, digests in needed.items():
        texts = await lookups.manifests(session, table, digests - files.manifests.keys())
        files.manifests |= {digest: Manifest.from_text(text) for digest, text in texts.items()}
    return sorted(needed["protocols"])


@dataclass
class _Judging:
    files: ComparedFiles
    baselines: Mapping[tuple[str, str], Baseline]
    tolerances: Mapping[str, float]
    stored_projects: set[str]
    # Pairs of a baseline's environment and the files'.
    _environments: dict[tuple[str, str], None] = field(default_factory=dict)

    def comparison(self) -> Comparison:
        cases = [each for rig in self.baselines for each in self._cases(rig)]
        order = list(Outcome)
        cases.sort(key=lambda each: order.index(each.change.outcome))
        specs = (
            [self.files.manifests[each].spec["software"] for each in pair] for pair in self._environments
        )
        software = (
            each for pair in specs for each in differences("environment.software", pair, blocks=False)
        )
        notes = list(dict.fromkeys((*self._notes(cases), *self.files.notes)))
        return Comparison(cases, list(dict.fromkeys(software)), notes[:_MOST_NOTES], self.files.tables)

    def _cases(self, rig: tuple[str, str]) -> Iterator[ComparedCase]:
        measured, baseline = self.files.runs[rig], self.baselines[rig].cases
        protocol_of = {case[:2]: case.protocol for case in measured if case not in baseline}
        for case in {**measured, **baseline}:
            checkpoint()
            rows, runs = {row["metric_key"]: row for row in baseline.get(case, ())}, measured.get(case, [])
            if failures := [run.spec["status"] for run in runs if run.spec["status"] != RunStatus.PASSED]:
                failure = Change(Outcome.FAILED, reason=f"Its status is {most_telling(failures)}.")
                yield self._case(case, rig, failure, next(iter(rows.values()), None))
                continue
            by_metric: defaultdict[str, list[Manifest]] = defaultdict(list)
            for run in runs:
                by_metric[metric_key(primary_measurement(run.spec))].append(run)
            for metric, repeats in by_metric.items():
                yield self._measured(case, rig, metric, repeats, rows.pop(metric, None))
            reason = "The files have it only in another unit." if runs else None
            if not runs and (other := protocol_of.get(case[:2])):
                reason = f"The files have it under another protocol: {self._title(other)}."
            for row in rows.values():
                yield self._case(case, rig, Change(Outcome.MISSING, reason=reason), row)

    def _measured(
        self, case: Case, rig: tuple[str, str], metric: str, runs: Sequence[Manifest], row: CaseRow | None
    ) -> ComparedCase:
        now = Repeats(
            metric,
            [primary.value for run in runs if (primary := primary_measurement(run.spec))],
            [confidence_interval(run.spec) for run in runs],
            max(labelled_rounding(run.metadata) for run in runs),
        )
        found = Change(Outcome.NEW)
        if row and row["environment_digest"]:
            found = change(_repeats(row), now, self.tolerances[case.protocol])
            self._environments |= {
                (row["environment_digest"], run.spec["environmentDigest"]): None for run in runs
            }
        return replace(self._case(case, rig, found, row), measured=now.median)

    def _case(self, case: Case, rig: tuple[str, str], found: Change, row: CaseRow | None) -> ComparedCase:
        workload = self.files.manifests.get(case.workload)
        return ComparedCase(
            operation=self._title(case.kernel.operation),
            kernel=case.kernel.name,
            case=workload_label(workload.spec, None) if workload else case.workload,
            gpu=rig[0],
            protocol=self._title(case.protocol),
            tolerance=self.tolerances[case.protocol],
            change=found,
            baseline=_repeats(row).median if row else None,
            baseline_commit=row["commit"] if row else None,
            baseline_run=row["run"] if row else None,
        )

    def _notes(self, cases: Sequence[ComparedCase]) -> Iterator[str]:
        kernels: defaultdict[str, dict[str, None]] = defaultdict(dict)
        new = {(each.kernel, each.operation) for each in cases if each.change.outcome is Outcome.NEW}
        for baseline in self.baselines.values():
            for kernel, why in baseline.lacking.items():
                if (kernel.name, operation := self._title(kernel.operation)) not in new:
                    continue
                if not kernel.project:
                    why += ". The files name no project: give `project`"
                elif kernel.project not in self.stored_projects:
                    why = f"the catalog has no project {self.files.manifests[kernel.project].spec['name']}"
                kernels[why][kernel.name if kernel.name == operation else f"{kernel.name} ({operation})"] = (
                    None
                )
        yield from (f"No baseline for {listed([*names])}: {why}." for why, names in kernels.items())
        if new and not kernels and not any(each.change.ratio for each in cases):
            yield "The baseline has none of the cases that passed in the files."
        if {each.change.ratio for each in cases} - {None} == {1}:
            yield _ITSELF

    def _title(self, digest: str) -> str:
        return self.files.manifests[digest].title if digest in self.files.manifests else digest


def _repeats(row: CaseRow) -> Repeats:
    intervals = [range_of(*ends) for ends in zip(row["lows"], row["highs"], strict=True)]
    return Repeats(row["metric_key"], row["values"], intervals, stored_rounding(row["labels"]))
