"""Execution environments: the hardware and software that a run was measured on."""

from typing import Annotated, Self

import orjson
import strawberry

from kernelgraph.domain.catalog.gpus import gpus_named
from kernelgraph.domain.catalog.names import title_of
from kernelgraph.graph.context import Context, Info, Loader
from kernelgraph.graph.declare import attribute, described, field_of, object_type
from kernelgraph.graph.pagination import After, Before, Connection, First, Last
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.loading import (
    catalog_connection,
    latest_publication,
    lookup_loader,
    manifest_weight,
)
from kernelgraph_db.queries.catalog import browsing
from kernelgraph_db.queries.catalog.browsing import ManifestRow
from kernelgraph_db.queries.catalog.gpus import GpuFilter


@object_type
class Environment(Node):
    """The machine and the software stack of a run."""

    weight: strawberry.Private[int]

    digest: str = attribute("The digest of the manifest.")
    title: str = attribute("The manifest's title, or else its name.")
    vendor: str = attribute("The GPU's maker, as in `nvidia`.")
    gpu: str = attribute("The GPU product, as in `NVIDIA B200`.")
    architecture: str = attribute("The GPU's architecture, as in `sm_100`.")
    driver: str | None = attribute("The driver's version.")
    cuda_toolkit: str | None = attribute("The CUDA toolkit's version.")
    libraries: JSON = attribute("An object that gives each library's version by its name.")
    manifest: JSON = attribute("The manifest as it was first published.")

    @classmethod
    def of(cls, row: ManifestRow) -> Self:
        manifest = orjson.loads(row["manifest"])
        hardware, software = manifest["spec"]["hardware"], manifest["spec"]["software"]
        return cls(
            weight=manifest_weight(row["manifest"]),
            digest=row["digest"],
            title=title_of(manifest["metadata"]),
            vendor=hardware["vendor"],
            gpu=hardware["product"],
            architecture=hardware["architecture"],
            driver=software.get("driver"),
            cuda_toolkit=software.get("cudaToolkit"),
            libraries=software.get("libraries", {}),
            manifest=manifest,
        )

    def key(self) -> str:
        return self.digest


ENVIRONMENTS = lookup_loader(browsing.ENVIRONMENT, Environment.of, lambda environment: environment.weight)


@node_loader("Environment")
async def load_environment(context: Context, digest: str) -> Environment | None:
    return await context.load(ENVIRONMENTS, digest)


@field_of(Query)
async def environment(
    info: Info, digest: Annotated[str, described("The whole digest.")]
) -> Environment | None:
    """One environment, or null."""
    return await load_environment(info.context, digest)


@field_of(Query)
def environments(
    info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
) -> Connection[Environment]:
    """Every environment, by digest."""
    return catalog_connection(info, browsing.ENVIRONMENTS, Environment.of, first, after, last, before)


@field_of(Query)
async def gpus(info: Info) -> list[str]:
    """Every GPU product in the catalog, as the `gpu` filters take it."""
    return await known_gpus(info.context)


async def gpu_filter(context: Context, name: str | None) -> GpuFilter | None:
    """The stored products that are the named GPU. If there is none, the name may still end one of them."""
    if name is None:
        return None
    products = gpus_named(name, await known_gpus(context))
    # A single product is compared by equality, so that its index gives the list's order.
    return tuple(products) if len(products) > 1 else next(iter(products), name)


async def known_gpus(context: Context) -> list[str]:
    await latest_publication(context)
    return await context.load_existing(_gpus, None)


async def _load_gpus(context: Context, _: list[None]) -> dict[None, list[str]]:
    return {None: await browsing.all_gpus(context.db)}


_gpus = Loader(_load_gpus, weigh=lambda products: 100 * len(products))
