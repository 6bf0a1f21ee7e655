"""`kernelgraph import` and `kernelgraph export`."""

import gc
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from kernelgraph.cli.runtime import err, open_services, out, run
from kernelgraph.cli.stated import (
    AxesOption,
    GpuOption,
    HarnessOption,
    KernelNameOption,
    ObservedAtOption,
    OperationOption,
    TimezoneOption,
    UnitOption,
)
from kernelgraph.domain.statuses import RunStatus
from kernelgraph.domain.text import printable

if TYPE_CHECKING:
    from kernelgraph.formats.traces.collection import TraceOptions
    from kernelgraph.workflows.ingest.importing import ImportSummary, Placement

_SHOWN_WARNINGS = 20
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_TABLE_SUFFIXES = {".csv", ".tsv", ".parquet", ".xlsx"}


def register(app: typer.Typer) -> None:
    app.command("import")(import_command)
    app.command("export")(export_command)


def import_command(
    places: Annotated[
        list[str], typer.Argument(metavar="PATH_OR_URL...", help="Files, folders, or http(s) URLs.")
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check everything and show the ranks, but store nothing.")
    ] = False,
    harness: HarnessOption = None,
    timezone: TimezoneOption = None,
    gpu: GpuOption = None,
    operation: OperationOption = None,
    solution: KernelNameOption = None,
    observed_at: ObservedAtOption = None,
    unit: UnitOption = None,
    axes: AxesOption = None,
) -> None:
    """Import run documents, bundles, manifests, exports or a harness's files: all of them, or nothing."""
    from kernelgraph.formats.harnesses.stated import Stated
    from kernelgraph.formats.traces.collection import TraceOptions

    stated = Stated(gpu, operation, solution, observed_at, unit, axes, as_flags=True)
    summary = _import(places, TraceOptions(harness, timezone, stated), dry_run)
    show_summary(summary, dry_run)


def export_command(
    file: Annotated[
        Path, typer.Argument(help="Compressed if it ends in .zst or .gz. Use - for standard output.")
    ],
) -> None:
    """Write the catalog in the format that import reads."""
    from kernelgraph.workflows.ingest.exporting import export_catalog, export_file

    piped = str(file) == "-"
    if _TABLE_SUFFIXES.intersection(suffix.lower() for suffix in file.suffixes[-2:]):
        warning = f"{file} will hold JSON Lines, as every export does. For a table, use `kernelgraph table`."
        err.print(err.render_str("warning: ", style="bold yellow") + printable(warning))

    async def export() -> dict[str, int]:
        async with open_services() as services:
            return await (
                export_catalog(services, sys.stdout.buffer.write) if piped else export_file(services, file)
            )

    written = run(export())
    counts = f"{written.get('benchmark_runs', 0):,} runs, {sum(written.values()):,} rows in all"
    err.print(printable(f"Exported {counts}" + ("." if piped else f", to {file}.")))


def _import(places: list[str], options: "TraceOptions", dry_run: bool) -> "ImportSummary":
    from rich.progress import Progress

    from kernelgraph.workflows.ingest.importing import ImportFile, files_to_import, import_files

    progress = Progress(console=err, transient=True, disable=not err.is_terminal)
    with TemporaryDirectory(prefix="kernelgraph-") as downloads, progress:
        files = []
        for number, place in enumerate(places):
            if place.lower().startswith(("http://", "https://")):
                from kernelgraph.cli.downloads import download, shown_url

                # Fetched first, so that a slow server never holds up other changes to the catalog.
                files.append(ImportFile(shown_url(place), Path(downloads, str(number))))
                download(place, files[-1].path, progress)
            else:
                files += files_to_import([place])

        unread = sum(file.path.stat().st_size for file in files)
        task = progress.add_task("Reading", total=unread or None)

        def on_read(size: int) -> None:
            nonlocal unread
            unread -= size
            progress.advance(task, size)
            if unread == 0:
                progress.add_task("Storing and ranking", total=None)

        async def store() -> "ImportSummary":
            async with open_services() as services:
                return await import_files(services, files, options=options, dry_run=dry_run, on_read=on_read)

        # An import makes millions of objects and next to no cycles, so it looks for them seldom.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        return run(store())


def show_summary(summary: "ImportSummary", dry_run: bool) -> None:
    tallies = _table("", ">Would add" if dry_run else ">Added", ">Already known")
    for kind, tally in summary.tallies.items():
        if tally.added or tally.known or kind == "runs":
            tallies.add_row(kind, f"{tally.added:,}", f"{tally.known:,}")
    out.print(tallies)

    if summary.skipped:
        skipped = _table("Skipped table", ">Rows")
        for table, rows in sorted(summary.skipped.items()):
            skipped.add_row(printable(table), f"{rows:,}")
        out.print("", skipped, sep="\n")

    new_runs = summary.tallies["runs"].added
    if summary.placements and (dry_run or new_runs == len(summary.placements)):
        places = _table("New run", "Digest", ">Result", "Would rank" if dry_run else "Rank")
        for each in summary.placements:
            result = each.primary.display if each.primary else "–"
            places.add_row(printable(each.run.title), each.run.digest[7:19], result, _rank(each))
        out.print("", places, sep="\n")
        if new_runs > len(summary.placements):
            out.print(f"and {new_runs - len(summary.placements):,} more")

    for warning in summary.warnings[:_SHOWN_WARNINGS]:
        err.print(err.render_str("warning: ", style="bold yellow") + printable(warning))
    if len(summary.warnings) > _SHOWN_WARNINGS:
        err.print(f"and {len(summary.warnings) - _SHOWN_WARNINGS:,} more warnings")
    if dry_run:
        out.print("\nDry run: nothing was stored.")


def _rank(placement: "Placement") -> str:
    if placement.rank is None:
        status = placement.run.spec["status"]
        return "unranked" if status == RunStatus.PASSED else f"unranked: {status}"
    return f"{placement.rank:,} of {placement.out_of:,}" + (", tied" if placement.tied else "")


def _table(*headings: str) -> Table:
    """Build a table. A heading that starts with > is right-aligned, and only the first column wraps."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        numbers = heading.startswith(">")
        table.add_column(
            heading.lstrip(">"), justify="right" if numbers else "left", overflow="fold", no_wrap=index > 0
        )
    return table
