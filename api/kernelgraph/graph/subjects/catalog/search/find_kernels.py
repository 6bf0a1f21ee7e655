"""`findKernels`: from what a person types to the best measured kernel for each case."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import strawberry

from kernelgraph.domain.search.facets import FILTERS, Cell, Filters
from kernelgraph.domain.search.reading import overridden, query_of, read_query
from kernelgraph.domain.search.terms import Term, TermKind
from kernelgraph.domain.search.vocabulary import Vocabulary, words_of
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.cursors import Paging
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.execution.weights import SEARCH_WEIGHT, weighs
from kernelgraph.graph.loaders import Loader
from kernelgraph.graph.pagination import Connection, check_filter_length, connection
from kernelgraph.graph.roots import Query
from kernelgraph.graph.stored.reading import read
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.projects import Project
from kernelgraph.graph.subjects.catalog.runs.run import Run, run_named
from kernelgraph.graph.subjects.catalog.search.filters import KernelFilter, check_terms, stated_terms
from kernelgraph.graph.subjects.catalog.search.matches import (
    KernelMatch,
    OperationMatches,
    TwinMatches,
    match_of,
)
from kernelgraph.graph.subjects.catalog.search.terms import Facet, SearchTerm, facet_of
from kernelgraph.graph.subjects.catalog.search.vocabulary import load_vocabulary
from kernelgraph_db.queries.catalog import search

_MOST_OFFERED = 10
_SHORTEST_DIGEST = 8
_WEIGHT_OF_READING = 200


@object_type
class KernelSearch:
    """The answer to a search. Nothing is interpolated, and values are never ordered across groups."""

    read: strawberry.Private[list[Term]]
    text: strawberry.Private[str]
    vocabulary: strawberry.Private[Vocabulary]
    filters: strawberry.Private[Filters]
    wanted: strawberry.Private[search.Wanted]

    runs: list[Run] = attribute("The runs that a digest, a permalink or an external id in the query names.")

    @field
    def terms(self) -> list[SearchTerm]:
        """How each word of the query was read."""
        return [
            SearchTerm(
                text=term.text,
                meaning=term.meaning,
                kind=term.kind,
                query_without=query_of(other for other in self.read if other is not term),
            )
            for term in self.read
        ]

    @field
    @weighs(2 * SEARCH_WEIGHT)
    async def problems(self, info: Info) -> list[str]:
        """What was not understood and what to try, and which term left nothing."""
        problems = [term.problem for term in self.read if term.problem]
        explained = any(
            t.kind is TermKind.RUN or (t.problem and t.kind is not TermKind.UNKNOWN) for t in self.read
        )
        if not explained and not self.filters.total(cells := await self._cells(info.context)):
            problems += self._emptying_filters(cells) if cells else [await self._emptying_term(info.context)]
        return problems

    @field
    @weighs(SEARCH_WEIGHT)
    def matches(self, info: Info, paging: Paging) -> Connection[KernelMatch]:
        """By how closely the operation's name fits the words, then by fit, then by the axes as numbers."""

        async def count() -> int:
            return self.filters.total(await self._cells(info.context))

        page = connection(info, search.matches(self.wanted, self._narrowing()), match_of, paging)
        page.count = count
        return page

    @field
    @weighs(SEARCH_WEIGHT)
    def by_operation(self, info: Info, paging: Paging) -> Connection[TwinMatches]:
        """The same matches, gathered by operation, and with the same operation on other benchmarks."""
        narrowing = self._narrowing()
        listing = search.matches(self.wanted, narrowing, of_operation=True)

        def gathered(row: search.TwinsRow) -> TwinMatches:
            digests = row["operation_digests"]
            return TwinMatches(members=[OperationMatches(digest=each, listing=listing) for each in digests])

        twins = search.matched_twins(self.wanted, narrowing)
        return connection(info, twins, gathered, paging)

    @field
    @weighs(SEARCH_WEIGHT)
    async def facets(self, info: Info) -> list[Facet]:
        """For each way to narrow the search, the matches that each value would give."""
        facets = self.filters.facets(await self._cells(info.context))
        return [facet_of(kind, counts, self.read) for kind, counts in facets.items()]

    @field
    @weighs(SEARCH_WEIGHT)
    async def unmeasured(self, info: Info) -> list[Operation]:
        """Up to 10 operations that fit the query and have no ranked run."""
        digests = await search.unmeasured(info.context.db, self.wanted, self._narrowing(), _MOST_OFFERED)
        return list(map(Operation, digests))

    @field
    @weighs(SEARCH_WEIGHT)
    async def projects(self, info: Info) -> list[Project]:
        """Up to 10 projects whose name begins with the query, or with its words."""
        words = query_of(term for term in self.read if term.kind is TermKind.WORDS)
        for name in filter(words_of, dict.fromkeys([self.text, words])):
            if digests := await search.projects_named(info.context.db, name, _MOST_OFFERED):
                return list(map(Project, digests))
        return []

    def _narrowing(self) -> search.Narrowing:
        kinds = TermKind.GPU, TermKind.DTYPE, TermKind.FAMILY, TermKind.MODEL
        gpus, dtypes, families, models = map(self.filters.stored, kinds)
        return search.Narrowing(gpus, dtypes, families, models, self.filters.offers())

    async def _cells(self, context: Context) -> list[Cell]:
        return await context.load_existing(_CELLS, self.wanted)

    def _emptying_filters(self, cells: list[Cell]) -> list[str]:
        terms = [term for term in self.read if term.kind in FILTERS]
        problems = [
            f"Nothing is left with “{term.text}”. Without it there {'is' if total == 1 else 'are'} {total:,}."
            for term in terms
            if (total := Filters((t for t in terms if t is not term), self.vocabulary).total(cells))
        ]
        return (
            problems
            or [
                _nothing_left(term)
                for count, term in enumerate(terms, 1)
                if not Filters(terms[:count], self.vocabulary).total(cells)
            ][:1]
        )

    async def _emptying_term(self, context: Context) -> str:
        """Adds the terms one at a time, words first, and halves the range at each step."""
        terms = [term for term in self.read if term.kind not in (*FILTERS, TermKind.UNKNOWN)]
        terms.sort(key=lambda term: bool(term.sizes))
        low, high = 0, len(terms)
        while low < high:
            middle = (low + high) // 2
            if await search.anything_fits(context.db, _wanted(terms[:middle], self.vocabulary)):
                low = middle + 1
            else:
                high = middle
        return _nothing_left(terms[low - 1]) if low else "No run ranks yet."


def _nothing_left(term: Term) -> str:
    return f"Nothing measured is left with “{term.text}” ({term.meaning})."


def _wanted(terms: Sequence[Term], vocabulary: Vocabulary) -> search.Wanted:
    def of(kind: TermKind) -> list[Term]:
        return [term for term in terms if term.kind is kind]

    # A run's name asks for no group, and an empty set of words is never met.
    words = {word.stored for term in terms for word in term.words} | {() for _ in of(TermKind.RUN)}
    return search.Wanted(
        tuple(sorted(words)),
        tuple(term.labels[0] for term in of(TermKind.OPERATION)),
        tuple(
            search.Axis(t.labels[0], t.sizes[0], vocabulary.axes_starting(t.labels[0]))
            for t in of(TermKind.AXIS)
        ),
        tuple(term.sizes[0] for term in of(TermKind.SIZE)),
        tuple(term.sizes for term in of(TermKind.SHAPE)),
    )


async def _load_cells(context: Context, keys: list[search.Wanted]) -> dict[search.Wanted, list[Cell]]:
    return {wanted: _compact(await search.cells(context.db, wanted)) for wanted in keys}


def _compact(rows: list[search.CellRow]) -> list[Cell]:
    """Cells that share their equal values, so that those of a whole large catalog fit in memory."""
    shared: dict[tuple[str, ...], Any] = {}
    cells = []
    for row in rows:
        values = map(tuple, ([row["gpu"]], row["dtypes"], [row["family"]], row["models"], row["offers"]))
        cells.append(Cell._make([*(shared.setdefault(each, each) for each in values), row["groups"]]))
    return cells


_CELLS = Loader(_load_cells, weigh=lambda cells: 4000 + 250 * len(cells))


async def _runs_named(context: Context, text: str) -> list[Run]:
    found = run_named(text) if len(text) >= _SHORTEST_DIGEST else None
    if found and await read(context, found) is not None:
        return [found]
    # A source may give a submission's id as a bare number.
    number = re.fullmatch(r"(?:submission/)?([0-9]+)", text.lower())
    spellings = [number[1], f"submission/{number[1]}"] if number else [text]
    return list(map(Run, await search.runs_with_external_id(context.db, spellings, _MOST_OFFERED)))


@field_of(Query)
@weighs(_WEIGHT_OF_READING)
async def find_kernels(
    info: Info,
    query: Annotated[str | None, described("As in `rmsnorm hidden 4096 bf16 B200`.")] = None,
    filter: Annotated[KernelFilter | None, described("Where it states the same thing, it wins.")] = None,
) -> KernelSearch:
    """The best measured kernel for each case that fits what a person types."""
    context, text = info.context, (query or "").strip()
    check_filter_length(text)
    vocabulary = await load_vocabulary(context)
    terms = read_query(text, vocabulary)
    if filter is not None:
        terms = overridden(terms, await stated_terms(info, filter, vocabulary))
    check_terms(terms)

    runs: list[Run] = []
    for index, term in enumerate(terms):
        # A number stays a size, though on its own it may also be a run's id at its source.
        if term.problem or (len(terms) == 1 and (term.kind is TermKind.SIZE or "/" in term.text)):
            runs += (named := await _runs_named(context, term.text))
            if named and term.kind is not TermKind.SIZE:
                terms[index] = Term(term.text, TermKind.RUN, "the name of a run")
    return KernelSearch(
        read=terms,
        text=text,
        vocabulary=vocabulary,
        filters=Filters(terms, vocabulary),
        wanted=_wanted(terms, vocabulary),
        runs=runs,
    )
