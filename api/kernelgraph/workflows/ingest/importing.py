"""An operator's import of files into the catalog: all of them, or nothing."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kernelgraph.domain.audit_actions import AuditAction, Imported
from kernelgraph.domain.catalog.measurements import Measurement, primary_measurement
from kernelgraph.domain.manifests import Manifest
from kernelgraph.formats.entries import Entry, OperationEntry, Subject, WarningEntry
from kernelgraph.formats.harnesses.roles import TableReading
from kernelgraph.formats.reading import Reading, chunks_of, files_of, strays_warning
from kernelgraph.formats.traces.collection import TraceOptions
from kernelgraph.formats.traces.taken_digests import TakenDigests
from kernelgraph.workflows import audit
from kernelgraph.workflows.events import log as event_log
from kernelgraph.workflows.evidence.announcements import import_event
from kernelgraph.workflows.evidence.publications import publication
from kernelgraph.workflows.ingest.publishing import Summary, publish
from kernelgraph.workflows.ingest.repeated_warnings import SentKernels
from kernelgraph.workflows.ingest.trace_imports import trace_entries
from kernelgraph.workflows.services import Services
from kernelgraph_db.database import Session
from kernelgraph_db.queries.ingest import import_checks


class ImportFile(NamedTuple):
    name: str
    """What messages call it: its path, or the URL that it came from."""
    path: Path
    in_folder: bool = False


class Placement(NamedTuple):
    """Where a new run ranks in its group."""

    run: Manifest
    primary: Measurement | None
    rank: int | None
    tied: bool
    out_of: int
    impossible: bool


@dataclass
class ImportSummary(Summary):
    placements: list[Placement] = field(default_factory=list)
    tables: list[TableReading] = field(default_factory=list)


def files_to_import(paths: Iterable[Path | str]) -> list[ImportFile]:
    return [
        ImportFile(str(file), file, in_folder) for path in paths for file, in_folder in files_of(Path(path))
    ]


async def import_files(
    services: Services,
    files: Sequence[ImportFile | Path | str],
    *,
    options: TraceOptions | None = None,
    dry_run: bool = False,
    on_read: Callable[[int], object] | None = None,
) -> ImportSummary:
    """A path may be a folder's. `on_read` is given the size of each piece of a file as it is dealt with."""
    chosen = [
        file
        for given in files
        for file in ([given] if isinstance(given, ImportFile) else files_to_import([given]))
    ]
    reading = Reading(services.settings, options)
    return await import_entries(services, _entries(chosen, reading, on_read), reading, dry_run=dry_run)


def _entries(
    files: Sequence[ImportFile], reading: Reading, on_read: Callable[[int], object] | None
) -> Iterator[Entry]:
    for name, path, in_folder in files:
        yield from reading.file(name, chunks_of(path, on_read), in_folder=in_folder)
    if files and len(reading.stray) == len(files):
        raise reading.stray[0]
    if reading.stray:
        yield WarningEntry(strays_warning(error.file for error in reading.stray), Subject.LEFT_OUT)


async def import_entries(
    services: Services,
    entries: Iterable[Entry],
    reading: Reading,
    *,
    dry_run: bool = False,
    synced: bool = False,
) -> ImportSummary:
    async with publication(services, actor=None) as p:
        p.changes.imported = True
        if dry_run:
            p.discard()
        summary = await publish(p, _with_traces(p.tx, entries, reading, all_warnings=dry_run), synced=synced)
        placed = await import_checks.placements(p.tx, [run.id for run in summary.new_runs])
        if added := {kind: tally.added for kind, tally in summary.tallies.items() if tally.added}:
            first = next((run.id for run in summary.new_runs), None)
            finished = await import_event(p.tx, p.id, p.changes, added.get("runs", 0), first)
            await event_log.append(p.tx, None, finished)
            data = Imported(added)
            await audit.record(p.tx, None, AuditAction.CATALOG_IMPORT, f"Publication:{p.id}", str(data), data)
        for digest, rename in summary.renamed_projects.items():
            await audit.record(
                p.tx, None, AuditAction.PROJECT_RENAME, f"Project:{digest}", str(rename), rename
            )
    placements = []
    for row in placed:
        run = Manifest.from_text(row["manifest"])
        placements.append(
            Placement(
                run, primary_measurement(run.spec), row["rank"], row["tied"], row["out_of"], row["impossible"]
            )
        )
    tables = [each.reading for each in reading.harness_files.results if each.reading]
    return ImportSummary(**vars(summary), placements=placements, tables=tables)


async def _with_traces(
    session: Session, entries: Iterable[Entry], reading: Reading, *, all_warnings: bool
) -> AsyncIterator[Entry]:
    """The entries, and then those of the harness files that were met while reading them."""
    # A trace may be of an operation that comes with it. These are kept as text, which is far smaller.
    operations: list[str] = []
    taken, kernels, warnings = TakenDigests(), SentKernels(), []
    for entry in entries:
        taken.add_entry(entry)
        if isinstance(entry, OperationEntry):
            operations.append(entry.manifest.text)
        if isinstance(entry, WarningEntry) and entry.subject:
            warnings.append(entry)
        else:
            yield entry
    reading.harness_files.refuse_unused_revision()
    if reading.harness_files:
        given = [Manifest.from_text(text) for text in operations]
        async for entry in trace_entries(session, reading.harness_files, given, taken):
            kernels.add(entry)
            if isinstance(entry, WarningEntry):
                warnings.append(entry)
            else:
                yield entry
    told = set() if all_warnings else await kernels.warned_of(session, None)
    for warning in warnings:
        if warning.subject not in told:
            yield warning
