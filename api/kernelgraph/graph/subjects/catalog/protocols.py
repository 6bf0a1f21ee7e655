"""Benchmark protocols: how a run was measured."""

from typing import Annotated, Self

import orjson
import strawberry

from kernelgraph.domain.catalog.names import title_of
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, described, field_of, object_type
from kernelgraph.graph.pagination import After, Before, Connection, First, Last
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.loading import catalog_connection, lookup_loader, manifest_weight
from kernelgraph_db.queries.catalog import browsing
from kernelgraph_db.queries.catalog.browsing import ManifestRow


@object_type
class Protocol(Node):
    """A way of measuring: the harness, its timer and its check of correctness."""

    weight: strawberry.Private[int]

    digest: str = attribute("The digest of the manifest.")
    title: str = attribute("The manifest's title, or else its name.")
    harness_name: str = attribute("The program that ran and timed the kernel.")
    harness_version: str | None = attribute("That program's version.")
    timer: str = attribute("The clock that was read, as in `cuda_events`.")
    primary_statistic: str = attribute("The statistic that the protocol reports first.")
    correctness_reference: str | None = attribute("What a kernel's output was checked against.")
    comparability_family: str | None = attribute("The family of similar protocols that this one belongs to.")
    comparability_notes: str | None = attribute("The publisher's notes on what can be compared.")
    manifest: JSON = attribute("The manifest as it was first published.")

    @classmethod
    def of(cls, row: ManifestRow) -> Self:
        manifest = orjson.loads(row["manifest"])
        spec = manifest["spec"]
        return cls(
            weight=manifest_weight(row["manifest"]),
            digest=row["digest"],
            title=title_of(manifest["metadata"]),
            harness_name=spec["harness"]["name"],
            harness_version=spec["harness"].get("version"),
            timer=spec["measurement"]["timer"],
            primary_statistic=spec["measurement"]["primaryStatistic"],
            correctness_reference=spec.get("correctness", {}).get("reference"),
            comparability_family=spec.get("comparability", {}).get("family"),
            comparability_notes=spec.get("comparability", {}).get("notes"),
            manifest=manifest,
        )

    def key(self) -> str:
        return self.digest


PROTOCOLS = lookup_loader(browsing.PROTOCOL, Protocol.of, lambda protocol: protocol.weight)


@node_loader("Protocol")
async def load_protocol(context: Context, digest: str) -> Protocol | None:
    return await context.load(PROTOCOLS, digest)


@field_of(Query)
async def protocol(info: Info, digest: Annotated[str, described("The whole digest.")]) -> Protocol | None:
    """One protocol, or null."""
    return await load_protocol(info.context, digest)


@field_of(Query)
def protocols(
    info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
) -> Connection[Protocol]:
    """Every protocol, by digest."""
    return catalog_connection(info, browsing.PROTOCOLS, Protocol.of, first, after, last, before)
