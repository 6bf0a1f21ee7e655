"""`kernelgraph compare`: fails a CI job when a kernel is worse than at an earlier commit."""

from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kernelgraph.cli.client import DEFAULT_URL, TokenOption, UrlOption, client_for
from kernelgraph.cli.contributing.sent_files import files_to_send, for_the_api, send_files
from kernelgraph.cli.output import CHECK_FAILED, JsonOption, print_json
from kernelgraph.cli.stated import with_file_options

if TYPE_CHECKING:
    from kernelgraph.formats.traces.collection import TraceOptions

COMPARE = """
mutation Compare($input: CompareResultsInput!) {
  compareResults(input: $input) {
    comparison {
      passed summary notes changedSoftware { path values }
      cases {
        outcome reason operation kernel case gpu protocol ratio tolerance baselineCommit baselineRun
        measured { display value unit } baseline { display value unit }
      }
    }
    tables { file summary }
    userErrors { message }
  }
}
"""


def register(app: typer.Typer) -> None:
    # The service refuses a commit, which could be taken for `--against`. A repository changes nothing.
    app.command()(with_file_options(compare, hidden=("commit", "repository")))


def _fraction(text: str) -> float:
    try:
        fraction = float(Decimal(text.strip().removesuffix("%")) / (100 if "%" in text else 1))
    except (ArithmeticError, ValueError):
        fraction = -1
    if not 0 <= fraction < 1:
        raise typer.BadParameter("give a share under 100%, as in 5% or 0.05")
    return fraction


def compare(
    paths: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="A harness's files, or their folders.")
    ],
    against: Annotated[
        str | None,
        typer.Option(metavar="COMMIT", help="The baseline. Each kernel's newest commit if left out."),
    ] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(
            parser=_fraction, metavar="SHARE", help="As in 5%. The protocol's if left out, usually 10%."
        ),
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Do not miss the project's kernels that the files lack.")
    ] = False,
    *,
    options: "TraceOptions",
    url: UrlOption = DEFAULT_URL,
    token: TokenOption = None,
    as_json: JsonOption = False,
    as_markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown for a pull request.")
    ] = False,
) -> None:
    """Judge results against the project's newest commit, and exit with 3 if they are worse.

    It stores nothing, and needs no token.
    """
    from kernelgraph.cli.contributing.comparison_output import markdown_of, show_comparison
    from kernelgraph.formats.abridging import abridged_text

    if as_json and as_markdown:
        raise typer.BadParameter("give --json or --markdown, not both")
    given = {
        "files": files_to_send(paths, abridged_text),
        **for_the_api(options),
        "against": against,
        "tolerance": tolerance,
        "partial": partial,
    }
    answer = send_files(client_for(url, token), COMPARE, given)
    comparison = answer["comparison"] | {"tables": answer["tables"]}
    if as_json:
        print_json(comparison)
    elif as_markdown:
        # The empty line ends the table, if more is appended to the same file.
        print(markdown_of(comparison), end="\n\n")
    else:
        show_comparison(comparison)
    if not comparison["passed"]:
        raise typer.Exit(CHECK_FAILED)
