"""Operations: what a kernel computes."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Annotated, Any, Self

import orjson
import strawberry

from kernelgraph.domain.catalog.displays import OperationDisplay, operation_display
from kernelgraph.domain.search.vocabulary import Vocabulary, words_of
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.execution.projections import projected
from kernelgraph.graph.execution.weights import SEARCH_WEIGHT, weighs
from kernelgraph.graph.pagination import After, Before, Connection, First, Last
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.loading import (
    catalog_connection,
    check_filter_length,
    lookup_loader,
    projected_loader,
)
from kernelgraph.graph.subjects.catalog.orders import OrderBy
from kernelgraph.graph.subjects.catalog.search.vocabulary import load_vocabulary
from kernelgraph.graph.subjects.catalog.stored_fields import OPERATION
from kernelgraph_db.paging import Listing
from kernelgraph_db.queries.catalog import browsing
from kernelgraph_db.queries.catalog.browsing import OperationRow
from kernelgraph_db.queries.catalog.operation_overview import OverviewColumn
from kernelgraph_db.queries.catalog.orders import operations_in_order
from kernelgraph_db.queries.catalog.search import operations_with


@object_type
class Operation(Node):
    """A computation with its inputs and outputs, apart from any size or implementation."""

    row: strawberry.Private[OperationRow | None] = None
    # Empty where a plan has found that no field needs it.
    text: strawberry.Private[str]

    digest: str = attribute("The digest of the manifest.")
    slug: str = attribute("The unique name that URLs and filters take.")
    name: str = attribute("The name as its source writes it.")
    aliases: list[str] = attribute("Other names that it goes by.")
    tags: list[str] = attribute("Words that it is filed under.")

    @classmethod
    def of(cls, row: OperationRow) -> Self:
        operation = cls(
            row=row,
            text=row.get("operation_manifest", ""),
            digest=row["operation_digest"],
            slug=row["operation_slug"],
            name=row["operation_name"],
            aliases=row["operation_aliases"],
            tags=row["operation_tags"],
        )
        operation.display = OperationDisplay(
            row["operation_display_name"], row["operation_family"], row["operation_description"]
        )
        return operation

    def key(self) -> str:
        return self.digest

    @cached_property
    def document(self) -> Any:
        return orjson.loads(self.text)

    @cached_property
    def display(self) -> OperationDisplay:
        """`of` sets it from the stored columns."""
        return operation_display(self.document, self.name)

    @property
    def readable_name(self) -> str:
        return self.display.display_name

    @field
    def display_name(self) -> str:
        """The name in words, as in `Latent KV expansion with split`."""
        return self.readable_name

    @field
    def description(self) -> str | None:
        """What its publisher says of it."""
        return self.display.description

    @field
    def family(self) -> str:
        """The kind of computation, as in `gemm`."""
        return self.display.family

    @field
    def manifest(self) -> JSON:
        """The manifest as it was first published."""
        return self.document


OPERATIONS = lookup_loader(browsing.OPERATION, Operation.of)


async def overview(context: Context, of: Operation, column: OverviewColumn) -> Any:
    """A column that came with the operation, if its resolver `reads` it under a plan. Else it is loaded."""
    row: Any = of.row
    if row is None or column not in row:
        loader = projected_loader(browsing.OPERATION, _as_is, frozenset({column}))
        row = await context.load_existing(loader, of.digest)
    return row[column]


def _as_is(row: OperationRow) -> OperationRow:
    return row


@node_loader("Operation")
async def load_operation(context: Context, digest: str | None) -> Operation | None:
    return None if digest is None else await context.load(OPERATIONS, digest)


@field_of(Query)
@projected(OPERATION)
async def operation(info: Info, slug: Annotated[str, described("The operation's slug.")]) -> Operation | None:
    """One operation, or null."""
    loader = projected_loader(browsing.OPERATION_BY_SLUG, Operation.of, OPERATION.columns(info))
    return await info.context.load(loader, slug)


@field_of(Query)
@weighs(SEARCH_WEIGHT, when=("search", "orderBy"))
def operations(
    info: Info,
    search: Annotated[
        str | None,
        described(
            "Words of a name, alias, family or tag. A typo is forgiven in a word that matches nothing."
        ),
    ] = None,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
    order_by: OrderBy = None,
) -> Connection[Operation]:
    """Operations by slug or, with `search`, those that have runs first and then the closest names."""
    text = (search or "").strip()

    def page_of(listing: Listing[OperationRow]) -> Connection[Operation]:
        if order_by is not None:
            listing = operations_in_order(
                listing, order_by.value, "f.operation_digest" if text else "o.digest"
            )
        return catalog_connection(info, listing, Operation.of, first, after, last, before)

    if not text:
        return page_of(browsing.operations(None))
    check_filter_length(text)

    @cache
    def words_in(vocabulary: Vocabulary) -> Listing[OperationRow]:
        return operations_with(tuple(word.stored for word in vocabulary.words(words_of(text) or [text])))

    async def fetch() -> Sequence[OperationRow]:
        return await page_of(words_in(await load_vocabulary(info.context))).fetch()

    async def count() -> int:
        return await page_of(words_in(await load_vocabulary(info.context))).count()

    # This function is released as a plain one, so the vocabulary is awaited only when the page is read.
    page = page_of(operations_with(()))
    page.fetch, page.count = fetch, count
    return page
