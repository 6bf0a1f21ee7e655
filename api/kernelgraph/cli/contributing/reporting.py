"""`kernelgraph report`: tells staff of a problem with a run."""

import uuid
from enum import StrEnum
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from kernelgraph.cli.client import DEFAULT_URL, RunArgument, TokenOption, UrlOption, signed_in_client
from kernelgraph.cli.output import JsonOption, print_json, print_line
from kernelgraph.cli.text_files import read_text

_REPORT = """
mutation Report($input: ReportIssueInput!) {
  reportIssue(input: $input) {
    alreadyOpen
    issueReport { id state reason run { digest } }
    userErrors { field message }
  }
}
"""


class Reason(StrEnum):
    INCORRECT_RESULT = "incorrect-result"
    SUSPECTED_REWARD_HACK = "suspected-reward-hack"
    COMPARABILITY = "comparability"
    WRONG_ATTRIBUTION = "wrong-attribution"
    LICENSE_ISSUE = "license-issue"
    OTHER = "other"


def register(app: typer.Typer) -> None:
    app.command()(report)


def report(
    run: RunArgument,
    reason: Annotated[Reason, typer.Option(case_sensitive=False, help="The kind of fault.")],
    detail: Annotated[str | None, typer.Option(help="What staff need in order to check it.")] = None,
    detail_file: Annotated[
        Path | None, typer.Option(help="Read the detail from this file, or from standard input with -.")
    ] = None,
    evidence_url: Annotated[str | None, typer.Option(help="An https link to your own evidence.")] = None,
    url: UrlOption = DEFAULT_URL,
    token: TokenOption = None,
    as_json: JsonOption = False,
) -> None:
    """Report a problem with a run. Only you and staff see the report."""
    if (detail is None) == (detail_file is None):
        raise typer.BadParameter("give either --detail or --detail-file")
    client = signed_in_client(url, token)
    given = {
        "run": run,
        "reason": reason.name,
        "detail": read_text(detail_file) if detail_file else detail,
        "evidenceUrl": evidence_url,
        "idempotencyKey": str(uuid.uuid4()),
    }
    filed = client.mutate(_REPORT, {"input": given}, idempotent=True)
    page = client.page(f"/account/reports/{quote(filed['issueReport']['id'], safe='')}")
    if as_json:
        print_json({"issueReport": filed["issueReport"], "alreadyOpen": filed["alreadyOpen"], "page": page})
    elif filed["alreadyOpen"]:
        print_line(f"Your earlier report is still open, so this detail was not stored. Add it at {page}")
    else:
        print_line(f"Reported. Staff will answer at {page}")
