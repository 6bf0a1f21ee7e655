"""Models: the `model:` tags of operations."""

from collections.abc import Sequence

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.queries.catalog import browsing, orders, runs
from kernelgraph_db.queries.catalog.browsing import LATEST, CatalogRow, OperationRow
from kernelgraph_db.queries.catalog.gpus import GpuFilter, gpu_condition


class ModelRow(CatalogRow):
    slug: str


MODEL = Key("m.term", "text")
MODEL_OPERATIONS = (
    "search_terms m join operation_facts tagged on m.kind = 'model' and models @> array[m.term]"
)

MODELS = Listing(
    "models",
    f"m.term as slug, {LATEST}",
    "search_terms m",
    (MODEL,),
    where=("m.kind = 'model'",),
    row=ModelRow,
)
RUNS_OF_MODEL = runs.filtered_runs()._replace(
    source=f"{MODEL_OPERATIONS} join run_facets f using (operation_digest)", parent=MODEL
)


async def models_named(session: Session, names: Sequence[str]) -> dict[str, str]:
    """For each name, the model with that slug, or else with the same words."""
    rows = await session.fetch(
        """
        select asked, term from unnest($1::text[]) as asked, lateral (
            select term from search_terms
            where kind = 'model' and words_of(term) = words_of(asked) collate "C"
            order by term <> asked, term limit 1
        ) found
        """,
        names,
    )
    return {row[0]: row[1] for row in rows}


def operations_of_model(
    gpu: GpuFilter | None, measured: bool | None, order: orders.Order
) -> Listing[OperationRow]:
    """With `measured`, only those that have a ranked run on the GPU, or only those that have none."""
    listing = browsing.operations(None)._replace(
        source=f"{MODEL_OPERATIONS} join operations o on o.digest = tagged.operation_digest", parent=MODEL
    )
    if measured is not None:
        exists = (
            f"{'' if measured else 'not '}exists (select from group_facts where operation_digest = o.digest"
        )
        if gpu is None:
            listing = listing._replace(where=(f"{exists})",))
        else:
            listing = listing.filter(f"{exists} and {gpu_condition('gpu', gpu)})", gpu)
    return orders.operations_in_order(listing, order)
