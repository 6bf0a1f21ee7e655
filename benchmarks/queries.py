"""The queries that are measured against PostGraphile. peer/layout.py derives the peer's form of each."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from kernelgraph.web.public import leaderboards, operation_results
from kernelgraph.web.public.runs import run_page

PROTOCOL = "digest title harnessName harnessVersion timer primaryStatistic comparabilityFamily"
ENVIRONMENT = "digest title vendor gpu architecture driver cudaToolkit"
IMPLEMENTATION = "digest revision language license"


class Case(NamedTuple):
    name: str
    subjects: str  # what each request picks one of at random: a key of `catalogs.Subjects`
    ours: str
    variables: Mapping[str, Any] = {}  # those that are the same in every request


def _one_run(implementation: str, more: str = "") -> str:
    return f"""query ($id: ID!) {{ run(id: $id) {{
      digest title status observedAt publishedAt evidenceLevel
      primary {{ metric statistic unit value }} standing {{ rank tied outOf }}
      source {{ slug name license }} protocol {{ {PROTOCOL} }} environment {{ {ENVIRONMENT} }}
      workload {{ digest comparator caseCount }} operation {{ digest slug name family }}
      implementation {{ {implementation} project {{ slug name }} }} {more} }} }}"""


def _top_50(implementation: str) -> str:
    return f"""query ($key: String!, $after: String) {{ comparisonGroup(key: $key) {{ key
      ranking(first: 50, after: $after) {{
        nodes {{ rank tied run {{ digest observedAt primary {{ value unit }}
        implementation {{ {implementation} project {{ slug name }} }} }} }} }} }} }}"""


_ATTESTATIONS = (
    "attestations(first: 20) { nodes { type body createdAt author { login } observed { display } } }"
)
_PAGE = f"""query ($after: String, $filter: RunFilter) {{ runs(first: 100, after: $after, filter: $filter) {{
  nodes {{ digest title status observedAt primary {{ value unit }}
    protocol {{ {PROTOCOL} }} environment {{ {ENVIRONMENT} }} }}
  pageInfo {{ hasNextPage endCursor }} }} }}"""

ONE_RUN = Case("one-run", "runs", _one_run(IMPLEMENTATION))
TOP_50 = Case("top-50", "large groups", _top_50(IMPLEMENTATION))
PAGE_OF_100 = Case("100-runs", "cursors", _PAGE)
COMMON = [
    ONE_RUN,
    TOP_50,
    PAGE_OF_100,
    Case("one-run-attested", "runs", _one_run(f"name {IMPLEMENTATION}", _ATTESTATIONS)),
    Case("top-50-named", "large groups", _top_50(f"name {IMPLEMENTATION}")),
    Case("100-runs-before", "instants", _PAGE),
]

# What our pages send when their address has no parameters. Two of them send two operations.
PAGES = [
    Case(
        "run-page",
        "runs",
        run_page._PAGE,
        {"most": 100, "replies": 5, "first": 20, "statementsFirst": 5, "rerunsFirst": 20},
    ),
    Case(
        "leaderboard-group",
        "leaderboards",
        leaderboards._GROUP,
        {"points": 100, "outline": 100, "unrankedFirst": 20, "recordsFirst": 20},
    ),
    Case(
        "leaderboard-ranking", "leaderboards", leaderboards._RANKING, {"first": 50, "bestPerProject": False}
    ),
    Case("operation-axes", "operations", operation_results._MAIN_AXIS),
    Case(
        "operation-page",
        "operations with their main axis",
        operation_results._OPERATION,
        {"order": "SHAPE", "lines": 6, "points": 100, "first": 50, "runsFirst": 20},
    ),
]

ATTEST = """mutation ($run: ID!) {
  postAttestation(input: {run: $run, type: REPRODUCED, body: "Made up.", observed: "58.4 us"}) {
    attestation { id agreement { verdict } } userErrors { message } } }"""
