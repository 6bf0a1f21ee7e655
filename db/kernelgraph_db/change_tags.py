"""Which writes can change which reads.

A read collects tags from the tables that its statements name, and a write announces tags. The write can
change the read only if they share one. A write without tags can change anything.
"""

import re
from collections.abc import Awaitable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from kernelgraph_db.pools import Fetch, Row

# Read or wrote what the community or accounts role can write.
COMMUNITY = "community"
# Read or posted attestations, on whichever run.
ATTESTATIONS = "attestations"
# Shows today's date in UTC. No write has it: midnight is what changes such a read.
TODAY = "today"

# What posting an attestation writes, and the views and functions that read it.
ATTESTATION_RELATIONS = frozenset(
    {
        "attestations",
        "attestation_stances",
        "capped_actions",
        "events",
        "idempotency_keys",
        "rerun_queue_changes",
        "spend_quota",
    }
)
# The same for all that the two roles can write. A test holds both sets to the database.
COMMUNITY_RELATIONS = ATTESTATION_RELATIONS | {
    "api_tokens",
    "audit_events",
    "audit_head",
    "derived_history_entries",
    "event_topics",
    "follows",
    "form_state",
    "history_entries",
    "inquiries",
    "inquiry_messages",
    "issue_report_events",
    "issue_reports",
    "notifications",
    "people",
    "project_claims",
    "replies",
    "rerun_queue",
    "revocations",
    "run_maintainers",
    "sessions",
    "sign_in_attempts",
    "sign_in_links",
    "staff_roles",
    "submissions",
    "users",
    "webhook_deliveries",
    "webhooks",
}

_WORD = re.compile(r"\w+")
_ONLY_RUNS = re.compile(r"/\* only runs \$(\d+) \*/")
# The innermost marked piece.
_OF_EACH_RUN = re.compile(r"/\* of each run \*/(?:(?!/\* of each run \*/).)*?/\* end \*/", re.DOTALL)

_collected: ContextVar[set[str] | None] = ContextVar("collected_tags", default=None)


def only_runs(parameter: str) -> str:
    """An SQL comment for a statement that no attestation can change but one on the runs in `parameter`.

    The parameter, such as `$1`, holds a run's id or a list of them.
    """
    return f"/* only runs {parameter} */"


def of_each_run(sql: str) -> str:
    """Marks SQL that reads attestations only of runs that its reader names with `tag_runs`. Marks nest."""
    return f"/* of each run */ {sql} /* end */"


def tag_runs(run_ids: Iterable[int]) -> None:
    """Name the runs whose attestations a statement reads in its `of_each_run` pieces."""
    if (tags := _collected.get()) is not None:
        tags.update(map(_run_tag, run_ids))


def of_attesting(run_ids: Iterable[int]) -> list[str]:
    """The tags of a transaction that does nothing but post attestations on these runs."""
    return [ATTESTATIONS, *map(_run_tag, run_ids)]


@contextmanager
def collecting() -> Iterator[set[str]]:
    """Collect the tags of this task's reads, and of the tasks that it starts."""
    tags: set[str] = set()
    token = _collected.set(tags)
    try:
        yield tags
    finally:
        _collected.reset(token)


def collected() -> set[str] | None:
    """Where this task's tags go. Whatever reads on behalf of another task has to add them there."""
    return _collected.get()


def tagging(fetch: Fetch) -> Fetch:
    """The same function, with its statements' tags collected."""

    def tag_and_fetch(query: str, /, *args: Any) -> Coroutine[Any, Any, list[Row]]:
        if (tags := _collected.get()) is None:
            return fetch(query, *args)
        fixed, runs_at, of_rows = _of_text(query)
        tags.update(fixed)
        if runs_at is not None:
            runs = args[runs_at]
            tags.update(map(_run_tag, [runs] if isinstance(runs, int) else runs))
        return _tagging_rows(fetch(query, *args), tags) if of_rows else fetch(query, *args)

    return tag_and_fetch


async def _tagging_rows(statement: Awaitable[list[Row]], tags: set[str]) -> list[Row]:
    rows = await statement
    tags.update(_run_tag(row["id"]) for row in rows if isinstance(row.get("id"), int))
    return rows


def tag_todays_date() -> None:
    if (tags := _collected.get()) is not None:
        tags.add(TODAY)


def tag_unknown_read() -> None:
    if (tags := _collected.get()) is not None:
        tags.update((COMMUNITY, ATTESTATIONS))


@lru_cache(maxsize=512)
def _of_text(query: str) -> tuple[tuple[str, ...], int | None, bool]:
    """A statement's fixed tags, which argument names its runs, and whether its rows name them.

    A mere word counts, to be safe.
    """
    rest = query
    while _OF_EACH_RUN.search(rest):
        rest = _OF_EACH_RUN.sub(" ", rest)
    words, of_rows = set(_WORD.findall(rest.lower())), rest != query
    if words.isdisjoint(COMMUNITY_RELATIONS) and not of_rows:
        return (), None, False
    if words.isdisjoint(ATTESTATION_RELATIONS):
        return (COMMUNITY,), None, of_rows
    if marked := _ONLY_RUNS.match(query.lstrip()):  # at the start, so a subquery cannot speak for the rest
        return (COMMUNITY,), int(marked[1]) - 1, of_rows
    return (COMMUNITY, ATTESTATIONS), None, of_rows


def _run_tag(run_id: int) -> str:
    return f"run:{run_id:d}"
