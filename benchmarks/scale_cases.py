"""The requests of the scale benchmark. Each asks both catalogs for an answer of about the same size."""

from collections.abc import Callable
from typing import Any

from benchmarks.harness import Body, Server, fetch
from benchmarks.queries import ONE_RUN, PAGE_OF_100, TOP_50
from benchmarks.search import SEARCH
from kernelgraph.web.admin import audit
from kernelgraph.web.admin.community import rerun_queue
from kernelgraph.web.events import inbox
from kernelgraph.web.public import browsing, directory, standings

Cases = dict[str, list[Body]]

# A copy of the catalog has other slugs and families, so these match as many groups in both. Facets and totals
# also count what a filter leaves out, so the searches of a family ask for neither.
_MATCHES = """query ($text: String) { findKernels(query: $text) { terms { text meaning }
  matches(first: 10) { nodes { fit differences group { key operation { slug } workload { label } }
    best { rank run { digest primary { value unit } implementation { name license } } } } } } }"""
_SEARCHES = {
    "operation:rmsnorm-h4096 batch N": SEARCH,
    "operation:gemm-n4096-k14336 m=N B200": SEARCH,
    "family:rmsnorm hidden 4096 batch N bf16 B200": _MATCHES,
    "family:gemm n=4096 k=14336 m=N": _MATCHES,
}
_GROUPS = """query ($gpu: String, $order: CatalogOrder) {
  comparisonGroups(first: 50, gpu: $gpu, orderBy: $order) {
    nodes { key operation { slug } workload { label } environment { gpu } } } }"""
_OPERATIONS = """query ($order: CatalogOrder) {
  operations(first: 50, orderBy: $order) { nodes { slug name family } } }"""
# The made-up reports come last and all together, so an unfiltered page would first pass over them all.
_EVENTS = """{ events(last: 50, filter: {kinds: [ATTESTATION_POSTED]}) {
  nodes { kind summary run { digest } } } }"""

# Each filter takes values that fill a page in the real catalog too, so both sides return as much.
FILTER_VALUES = {
    "operation": "select slug from run_facets join operations on digest = operation_digest",
    "project": "select slug from run_facets join projects on digest = project_digest",
    "source": "select source from run_facets",
    "gpu": "select gpu from run_facets",
    "protocol": "select protocol_digest from run_facets",
    "environment": "select environment_digest from run_facets",
    "status": "select upper(status) from run_facets",
    "evidenceLevel": "select level from run_facets",
}
INSTANTS = [f"2026-{month:02}-01T00:00:00Z" for month in range(1, 7)]
RANKING_VIEWS = {"best of each project": "bestPerProject: true", "least evidence": "minEvidence: REPORTED"}
CURSOR_IN_RANKING = """query ($key: String!, $after: String) { comparisonGroup(key: $key) {
  ranking(first: 100, after: $after) { edges { cursor } pageInfo { hasNextPage } } } }"""


def _column(url: str, query: str) -> list[Any]:
    return [row[0] for row in fetch(url, query)]


def _before_last_page_of_ranking(server: Server, key: str) -> str:
    cursors: list[str] = []
    while True:
        variables = {"key": key, "after": cursors[-1] if cursors else None}
        page = server.ask({"query": CURSOR_IN_RANKING, "variables": variables})["comparisonGroup"]["ranking"]
        cursors += [edge["cursor"] for edge in page["edges"]]
        if not page["pageInfo"]["hasNextPage"]:
            return cursors[-51]


def _before_last_page_of_runs(server: Server) -> str:
    start = server.ask({"query": "{ runs(last: 100) { pageInfo { startCursor } } }"})["runs"]["pageInfo"]
    query = "query ($startCursor: String) { runs(last: 1, before: $startCursor) { pageInfo { endCursor } } }"
    return str(server.ask({"query": query, "variables": start})["runs"]["pageInfo"]["endCursor"])


def _runs_and_rankings(server: Server, url: str) -> dict[str, list[Body]]:
    def each(query: str, variables: Callable[[Any], dict[str, Any]], values: list[Any]) -> list[Body]:
        return [{"query": query, "variables": variables(value)} for value in values]

    def pages(name: str, values: list[Any]) -> list[Body]:
        return each(PAGE_OF_100.ours, lambda value: {"filter": {name: value}}, values)

    digests = _column(url, "select digest from runs order by random() limit 10000")
    big_groups = "select key from comparison_groups join group_standings on id = group_id"
    keys = _column(url, f"{big_groups} where view_sizes[1] >= 50 order by view_sizes[1] desc")
    largest = {"key": keys[0]}
    found = {
        "One run": each(ONE_RUN.ours, lambda digest: {"id": digest}, digests),
        "Top 50 of a random group": each(TOP_50.ours, lambda key: {"key": key}, keys),
        "Top 50 of the largest group": each(TOP_50.ours, dict, [largest]),
        "Last 50 of the largest group": each(
            TOP_50.ours, dict, [largest | {"after": _before_last_page_of_ranking(server, keys[0])}]
        ),
        **{
            f"Largest group, {name}": each(TOP_50.ours.replace("first:", f"{view}, first:"), dict, [largest])
            for name, view in RANKING_VIEWS.items()
        },
        "First 100 runs": each(PAGE_OF_100.ours, dict, [{}]),
        "Last 100 runs": each(PAGE_OF_100.ours, dict, [{"after": _before_last_page_of_runs(server)}]),
    }
    for name, query in FILTER_VALUES.items():
        values = _column(url, f"{query} group by 1 having count(*) > 100")
        found[f"Filter by {name}"] = pages(name, values)
    return found | {
        f"Filter by {name}": pages(name, INSTANTS) for name in ("observedAfter", "observedBefore")
    }


def _one(query: str, **variables: object) -> list[Body]:
    return [{"query": query, "variables": variables}]


def lists_of_the_site() -> Cases:
    return {
        "The home page": _one(browsing._HOME, rows=6, few=4),
        "The page of records": _one(browsing._RECORDS, first=50),
        "The page of operations": _one(browsing._OPERATIONS, searching=False, first=30),
        "The page of projects": _one(directory._PROJECTS, first=50),
        "The page of GPUs": _one(directory._GPUS, first=50),
        "The page of a GPU": _one(directory._GPU, name="NVIDIA B200", first=20, recordsFirst=20),
        "The page of models": _one(directory._MODELS, first=50),
        "The page of standings": _one(standings._STANDINGS, first=50),
        "The page of a source's standings": _one(standings._STANDINGS, first=50, source="sol-execbench"),
        "The page of a GPU's standings": _one(standings._STANDINGS, first=50, gpu="NVIDIA B200"),
    }


def public_cases(server: Server, url: str) -> Cases:
    gpus = _column(url, "select gpu from group_standings group by 1 having count(*) > 50")
    orders = ("SHAPE", "RIVALS", "LATEST_RECORD")
    return _runs_and_rankings(server, url) | {
        **lists_of_the_site(),
        "50 groups": _one(_GROUPS),
        "50 groups on a GPU": [body for gpu in gpus for body in _one(_GROUPS, gpu=gpu)],
        **{f"50 groups by {order}": _one(_GROUPS, order=order) for order in orders},
        **{f"50 operations by {order}": _one(_OPERATIONS, order=order) for order in orders},
        "The newest 50 events of a kind": _one(_EVENTS),
        **{
            f"Search `{text}`": [
                {"query": query, "variables": {"text": text.replace("N", str(size))}}
                for size in range(2, 8000)
            ]
            for text, query in _SEARCHES.items()
        },
    }


def staff_cases(url: str) -> Cases:
    posts = "select 'Attestation:' || id from attestations where state = 'HIDDEN' limit 10000"
    return lists_of_staff(_column(url, posts))


def lists_of_staff(hidden: list[str]) -> Cases:
    """What the dashboard's pages and the inbox send. `hidden` names posts that have a history."""
    history = {"first": 20, "folded": 10, "gathered": True}
    return {
        "The rerun queue": _one(rerun_queue._QUEUE, first=20),
        "The rerun queue of a GPU": _one(rerun_queue._QUEUE, first=20, gpu="NVIDIA B200"),
        "The inbox": _one(inbox._INBOX, first=50),
        "The inbox, unread only": _one(inbox._INBOX, first=50, unread=True),
        "The count of unread": _one("{ viewer { unreadCount(gathered: true) } }"),
        "History": _one(audit._HISTORY, **history),
        "History of a rare kind": _one(audit._HISTORY, action="catalog", **history),
        "History of the operator": _one(audit._HISTORY, actor="operator", **history),
        "History of one post": [
            body for post in hidden for body in _one(audit._HISTORY, target=post, **history)
        ],
    }
