"""`kernelgraph verify`: recomputes the evidence and says where the database, or an export, differs."""

from pathlib import Path
from typing import Annotated, Any

import typer

from kernelgraph.cli.output import JsonOption, print_json, print_table
from kernelgraph.cli.runtime import CommandError, load_settings, open_services, out, run
from kernelgraph.domain.text import counted, printable

_LACKS = (
    "This export has no checksums, runners, reruns, tolerances or advisories, and claims no ranks or levels: "
    "an earlier release or another program wrote it. What it does hold matches."
)

# Each check's faults, or None if it could not be made.
Checks = dict[str, list[str] | None]


def register(app: typer.Typer) -> None:
    app.command()(verify)


def verify(
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Check this export instead, with no database and no network."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Recompute every digest, signature, rank, level and the audit chain. Exits with 1 if any differs."""
    checks, more = _check_export(export, as_json) if export else (run(_check_database(as_json)), {})
    total = sum(len(faults or ()) for faults in checks.values())
    complete = None not in checks.values()
    if as_json:
        print_json({"ok": not total, "complete": complete, "checks": checks, **more})
    if total:
        raise CommandError(f"Found {counted(total, 'fault')}.")
    if not as_json:
        out.print("Everything matches." if complete else _LACKS)


async def _check_database(quiet: bool) -> Checks:
    from kernelgraph.workflows.evidence import verification
    from kernelgraph_db.database import Role

    checks: Checks = {}
    async with open_services() as services, services.db.transaction(Role.READER) as snapshot:
        async for check, faults in verification.verify(snapshot):
            checks[check] = faults
            if not quiet:
                _show(check, faults)
    return checks


def _check_export(path: Path, quiet: bool) -> tuple[Checks, dict[str, Any]]:
    from kernelgraph.workflows.evidence.offline import verify_export

    report = verify_export(path, load_settings())
    if not quiet:
        runs, reruns = (report.lines.get(table, 0) for table in ("benchmark_runs", "reruns"))
        out.print(f"Runs: {runs:,}. Signed reruns: {reruns:,}.\n")
        print_table(
            ("Runner", "Operator", "State", "Key id"),
            [(r.name, r.operator, "revoked" if r.revoked else "in use", r.key_id) for r in report.runners],
        )
        for check, faults in report.checks.items():
            _show(check, faults)
    runners = [
        {"id": r.id, "name": r.name, "operator": r.operator, "keyId": r.key_id, "revoked": r.revoked}
        for r in report.runners
    ]
    return report.checks, {"lines": report.lines, "runners": runners}


def _show(check: str, faults: list[str] | None) -> None:
    out.print(f"{check}: {'not in this export' if faults is None else 'FAILED' if faults else 'ok'}")
    for fault in faults or ():
        out.print(f"  {printable(fault)}")
