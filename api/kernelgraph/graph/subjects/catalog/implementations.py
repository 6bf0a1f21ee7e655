"""Implementations: one revision of a kernel."""

from typing import Annotated, Self, cast

import orjson
import strawberry

from kernelgraph.domain.catalog.names import implementation_name
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.execution.projections import projected
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.loading import lookup_loader, projected_loader
from kernelgraph.graph.subjects.catalog.operations import Operation, load_operation
from kernelgraph.graph.subjects.catalog.projects import Project
from kernelgraph.graph.subjects.catalog.stored_fields import IMPLEMENTATION
from kernelgraph_db.queries.catalog import browsing
from kernelgraph_db.queries.catalog.browsing import ImplementationRow


@object_type
class Implementation(Node):
    """One revision of a kernel."""

    row: strawberry.Private[ImplementationRow | None] = None
    # Empty where a plan has found that no field needs it.
    text: strawberry.Private[str]
    stored_name: strawberry.Private[str | None] = None
    # What the name is worked out from, where none is stored.
    operation_names: strawberry.Private[list[str]]
    operation_digest: strawberry.Private[str | None] = None

    digest: str = attribute("The digest of the manifest.")
    title: str = attribute("The manifest's title, or else its name.")
    revision: str | None = attribute("Its version, or else its commit or the digest of its tree.")
    repository: str | None = attribute("The URL of the repository that holds it.")
    commit: str | None = attribute("Its commit in that repository.")
    language: str = attribute("What it is written in, as in `triton`.")
    license: str | None = attribute(
        "The licence that was concluded for it, or else the one that it declares."
    )
    source_available: bool = attribute("Whether it carries its source or names a repository.")
    project: Project | None = attribute("Who wrote it; null if no import has said.")

    @classmethod
    def of(cls, row: ImplementationRow) -> Self:
        return cls(
            row=row,
            text=row.get("implementation_manifest", ""),
            stored_name=row["implementation_name"],
            operation_names=[],
            operation_digest=row["implemented_digest"],
            digest=row["implementation_digest"],
            title=row["implementation_title"],
            revision=row["implementation_revision"],
            repository=row["implementation_repository"],
            commit=row["implementation_commit"],
            language=row["implementation_language"],
            license=row["implementation_license"],
            source_available=row["source_available"],
            project=Project.of(cast(browsing.ProjectRow, row)) if row["project_digest"] else None,
        )

    def key(self) -> str:
        return self.digest

    @field
    def manifest(self) -> JSON:
        """The manifest as it was first published."""
        return orjson.loads(self.text)

    @field
    async def operation(self, info: Info) -> Operation | None:
        """What it computes; null until that manifest is imported."""
        return await load_operation(info.context, self.operation_digest)

    @field
    def name(self) -> str:
        """The title, less any part that only names the operation."""
        return self.stored_name or implementation_name(self.title, self.operation_names)


IMPLEMENTATIONS = lookup_loader(browsing.IMPLEMENTATION, Implementation.of)


@node_loader("Implementation")
async def load_implementation(context: Context, digest: str) -> Implementation | None:
    return await context.load(IMPLEMENTATIONS, digest)


@field_of(Query)
@projected(IMPLEMENTATION)
async def implementation(
    info: Info, digest: Annotated[str, described("The whole digest.")]
) -> Implementation | None:
    """One implementation, or null."""
    loader = projected_loader(browsing.IMPLEMENTATION, Implementation.of, IMPLEMENTATION.columns(info))
    return await info.context.load(loader, digest)
