"""Which writes can change which reads: those that share a tag.

A tag is a table's name. A commit has those of the tables that it wrote, which the trigger `announce_write`
reports. A read has those of the tables that its statements name, directly or through views and functions.

New attestations are too frequent for that. One has the tag of its run and `ANY_RUN`, and a read of
attestations has `ANY_RUN` unless it says which runs it is about.
"""

import re
from collections.abc import Awaitable, Coroutine, Iterable, Iterator, Set
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, Self

from kernelgraph_db.pools import Fetch, Row, Transaction

CHANGES_CHANNEL = "kernelgraph_changes"
# A publication can change any read, since a worker keeps values of the catalog until the next one.
EVERYTHING = "publications"
ANY_RUN = "run:any"
# The read shows today's date in UTC. No write has this tag: midnight is what changes it.
TODAY = "@today"
# Nothing would tell when the read has changed, as for a table without the trigger.
UNANNOUNCED = "@unannounced"
# The read has an `of_each_run` piece.
_OF_NAMED_RUNS = "@named-runs"
_ATTESTATIONS = "attestations"

_WORD = re.compile(r"\w+")
_COMMENT_OR_STRING = re.compile(r"--[^\n]*|/\*.*?\*/|'[^']*'", re.DOTALL)
_ONLY_RUNS = re.compile(r"/\* only runs \$(\d+) \*/")
_INNERMOST_OF_EACH_RUN = re.compile(
    r"/\* of each run \*/(?:(?!/\* of each run \*/).)*?/\* end \*/", re.DOTALL
)

_TABLES = """
    select relname, exists (
        select from pg_trigger join pg_proc on pg_proc.oid = tgfoid
        where tgrelid = pg_class.oid and proname = 'announce_write' and tgenabled <> 'D'
    )
    from pg_class where relnamespace = 'public'::regnamespace and relkind in ('r', 'p', 'm', 'f')
"""
_DEFINITIONS = """
    select viewname, definition from pg_views where schemaname = 'public'
    union all
    select proname, coalesce(pg_get_function_sqlbody(oid), prosrc) from pg_proc
    where pronamespace = 'public'::regnamespace
"""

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


def tag_todays_date() -> None:
    if (tags := _collected.get()) is not None:
        tags.add(TODAY)


def tag_unknown_read() -> None:
    """Keep the answer out of the cache, for a read whose statements are not seen here."""
    if (tags := _collected.get()) is not None:
        tags.add(UNANNOUNCED)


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


def of_answer(tags: Set[str]) -> Set[str]:
    """What was collected for a whole answer. If its reader named no run, any run may be meant."""
    if _OF_NAMED_RUNS not in tags:
        return tags
    rest = tags - {_OF_NAMED_RUNS}
    return rest if any(tag.startswith("run:") for tag in tags) else rest | {ANY_RUN}


async def written_in(tx: Transaction) -> set[str]:
    """The tags that this transaction will announce when it commits."""
    written = await tx.fetchval("select current_setting('kernelgraph.written', true)")
    return set((written or "").split())


class Relations:
    """The tags that each table, view and function of a database gives to a statement that names it."""

    def __init__(self, tags: dict[str, set[str]]) -> None:
        self._tags = tags
        self._of_statement = lru_cache(maxsize=512)(self._work_out)

    @classmethod
    async def load(cls, connection: Transaction) -> Self:
        tags = {
            name: {name if announced else UNANNOUNCED} for name, announced in await connection.fetch(_TABLES)
        }
        words: dict[str, set[str]] = {}
        for name, definition in await connection.fetch(_DEFINITIONS):
            words.setdefault(name, set()).update(_WORD.findall(definition.lower()))

        def reached_from(name: str, seen: set[str]) -> set[str]:
            for word in words.get(name, set()) - seen:
                seen.add(word)
                reached_from(word, seen)
            return seen

        through = {name: _union(tags, reached_from(name, {name})) for name in words}
        return cls(tags | through)

    def tagging(self, fetch: Fetch) -> Fetch:
        """The same function, with its statements' tags collected."""

        def tag_and_fetch(query: str, /, *args: Any) -> Coroutine[Any, Any, list[Row]]:
            if (tags := _collected.get()) is None:
                return fetch(query, *args)
            fixed, runs_at = self._of_statement(query)
            tags.update(fixed)
            if runs_at is not None:
                runs = args[runs_at]
                tag_runs([runs] if isinstance(runs, int) else runs)
            return _tagging_rows(fetch(query, *args)) if _OF_NAMED_RUNS in fixed else fetch(query, *args)

        return tag_and_fetch

    def _work_out(self, query: str) -> tuple[set[str], int | None]:
        """A statement's fixed tags, and which of its arguments names its runs."""
        tags, unmarked = self._named_in(query), query
        while _INNERMOST_OF_EACH_RUN.search(unmarked):
            unmarked = _INNERMOST_OF_EACH_RUN.sub(" ", unmarked)
            tags.add(_OF_NAMED_RUNS)
        if _ATTESTATIONS not in self._named_in(unmarked):
            return tags, None
        if marked := _ONLY_RUNS.match(
            query.lstrip()
        ):  # at the start, so a subquery cannot speak for the rest
            return tags, int(marked[1]) - 1
        return tags | {ANY_RUN}, None

    def _named_in(self, sql: str) -> set[str]:
        """A column or an alias with a table's name counts too, which is slower and never stale."""
        return _union(self._tags, _WORD.findall(_COMMENT_OR_STRING.sub(" ", sql).lower()))


async def _tagging_rows(statement: Awaitable[list[Row]]) -> list[Row]:
    rows = await statement
    tag_runs(row["id"] for row in rows if isinstance(row.get("id"), int))
    return rows


def _union(tags: dict[str, set[str]], names: Iterable[str]) -> set[str]:
    return {tag for name in names for tag in tags.get(name, ())}


def _run_tag(run_id: int) -> str:
    return f"run:{run_id:d}"
