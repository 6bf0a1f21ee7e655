"""Checks an export by the rules that check a database, with no database and no network."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kernelgraph.domain.errors import InputError
from kernelgraph.domain.evidence.runner_keys import key_id, read_public_key
from kernelgraph.domain.limits import Limits
from kernelgraph.workflows.evidence.offline import checks
from kernelgraph.workflows.evidence.offline.contents import Contents, read_export
from kernelgraph.workflows.evidence.offline.facts import derive_standings, groups_of
from kernelgraph.workflows.evidence.offline.serving import check_serving


class ListedRunner(NamedTuple):
    id: int
    name: str
    operator: str
    key_id: str
    revoked: bool


@dataclass(frozen=True)
class ExportReport:
    # Each check's faults, or None if the export lacks what the check needs.
    checks: dict[str, list[str] | None]
    # The count of lines, by table.
    lines: dict[str, int]
    # No file can show whose a key is, so the reader has to.
    runners: list[ListedRunner]


def verify_export(path: Path, limits: Limits) -> ExportReport:
    contents = read_export(path, limits)
    groups = groups_of(contents)
    derived = derive_standings(contents, groups)
    found: dict[str, list[str] | None] = {
        "Digests and comparison keys": list(checks.check_digests(contents, groups)),
        "Speed-of-light bounds": list(checks.check_bounds(contents)),
        "Serving runs": list(check_serving(contents)),
    }
    of_evidence = {
        "Checksums": checks.check_checksums(contents),
        "Runners, tolerances and corrections": checks.check_runners(contents),
        "Signatures and verdicts": checks.check_signatures(contents),
        "Levels, ranks and records": checks.check_standings(contents, derived),
        "Advisories": checks.check_advisories(contents, derived),
    }
    found |= {name: list(faults) if contents.has_evidence else None for name, faults in of_evidence.items()}
    return ExportReport(found, dict(contents.lines), _runners(contents))


def _runners(contents: Contents) -> list[ListedRunner]:
    revoked = {row["runnerId"] for row in contents.evidence["runner_revocations"]}
    listed = []
    for row in contents.evidence["runners"]:
        with suppress(InputError):  # a check has named it
            key = key_id(read_public_key(row["publicKey"]))
            listed.append(ListedRunner(row["id"], row["name"], row["operator"], key, row["id"] in revoked))
    return listed
