"""Models: the networks that operations are tagged with."""

from typing import Annotated

from kernelgraph.graph.context import Context, Info, pooled_loader
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.execution.projections import projected, reads
from kernelgraph.graph.pagination import After, Before, Connection, First, Last
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.subjects.catalog.environments import gpu_filter
from kernelgraph.graph.subjects.catalog.loading import catalog_connection
from kernelgraph.graph.subjects.catalog.operations import Operation, overview
from kernelgraph.graph.subjects.catalog.orders import CatalogOrder, OrderBy
from kernelgraph.graph.subjects.catalog.rankings.records import (
    Held,
    RecordEvent,
    count_held,
    record_connection,
)
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.run_loading import run_connection
from kernelgraph.graph.subjects.catalog.stored_fields import RUN
from kernelgraph_db.queries.catalog import models, records


@object_type
class Model(Node):
    """A network whose operations carry its `model:` tag."""

    slug: str = attribute("The tag without `model:`, as in `llama-3-1-8b`.")

    def key(self) -> str:
        return self.slug

    @field
    async def operations(
        self,
        info: Info,
        measured: Annotated[
            bool | None, described("Only those that have a ranked run, or only those that have none.")
        ] = None,
        gpu: Annotated[str | None, described("The GPU that `measured` asks about; any if left out.")] = None,
        order_by: OrderBy = None,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[Operation]:
        """Its operations, by shape."""
        order = CatalogOrder.SHAPE if order_by is None else order_by
        listing = models.operations_of_model(await gpu_filter(info.context, gpu), measured, order.value)
        return catalog_connection(info, listing, Operation.of, first, after, last, before, parent=self.slug)

    @field
    @projected(RUN)
    def runs(
        self, info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
    ) -> Connection[Run]:
        """The runs of its operations, newest observation first."""
        listing = models.RUNS_OF_MODEL
        return run_connection(info, listing, first, after, last, before, parent=self.slug)

    @field
    def records(
        self,
        info: Info,
        held: Held = False,
        first: First = None,
        after: After = None,
        last: Last = None,
        before: Before = None,
    ) -> Connection[RecordEvent]:
        """The records of its operations, newest first."""
        return record_connection(info, records.OF_MODEL, held, first, after, last, before, self.slug)

    @field
    async def records_held(self, info: Info) -> int:
        """How many groups of its operations have a record now."""
        return await count_held(info, records.OF_MODEL, self.slug)


_SLUGS = pooled_loader(models.models_named)


@node_loader("Model")
async def _load_model(context: Context, name: str) -> Model | None:
    slug = await context.load(_SLUGS, name)
    return None if slug is None else Model(slug=slug)


@field_of(Query)
async def model(
    info: Info, slug: Annotated[str, described("Case and punctuation are forgiven, as in `Llama-3.1-8B`.")]
) -> Model | None:
    """One model, or null."""
    return await _load_model(info.context, slug)


@field_of(Query, name="models")
def list_models(
    info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
) -> Connection[Model]:
    """Every model, by slug."""
    return catalog_connection(
        info, models.MODELS, lambda row: Model(slug=row["slug"]), first, after, last, before
    )


@field_of(Operation, name="models")
@reads("operation_models")
async def models_of_operation(root: Operation, info: Info) -> list[Model]:
    """The models that it is tagged with, by slug."""
    return [Model(slug=slug) for slug in await overview(info.context, root, "operation_models")]
