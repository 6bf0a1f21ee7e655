"""Projects: the library, team or person behind an implementation."""

from functools import cached_property
from typing import Annotated, Any, Self

import orjson
import strawberry

from kernelgraph.domain.catalog.displays import ProjectDisplay, project_display
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, described, field, field_of, object_type
from kernelgraph.graph.execution.weights import SEARCH_WEIGHT, weighs
from kernelgraph.graph.pagination import After, Before, Connection, First, Last
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.subjects.catalog.loading import catalog_connection, lookup_loader
from kernelgraph_db.queries.catalog import browsing
from kernelgraph_db.queries.catalog.browsing import ProjectRow


@object_type
class Project(Node):
    """A library, team or person that writes kernels."""

    text: strawberry.Private[str]

    digest: str = attribute("The digest of the manifest.")
    slug: str = attribute("The unique name that URLs and filters take.")
    name: str = attribute("The name to show.")

    @classmethod
    def of(cls, row: ProjectRow) -> Self:
        project = cls(
            text=row.get("project_manifest", ""),
            digest=row["project_digest"],
            slug=row["project_slug"],
            name=row["project_name"],
        )
        project.display = ProjectDisplay(row["project_repository"], row["project_homepage"])
        return project

    def key(self) -> str:
        return self.digest

    @property
    def spec(self) -> Any:
        return orjson.loads(self.text)["spec"]

    @cached_property
    def display(self) -> ProjectDisplay:
        """`of` sets it from the stored columns."""
        return project_display(orjson.loads(self.text))

    @field
    def repository(self) -> str | None:
        """The URL of its source code."""
        return self.display.repository

    @field
    def homepage(self) -> str | None:
        """The URL of its own site."""
        return self.display.homepage

    @field
    def manifest(self) -> JSON:
        """The manifest as it was first published."""
        return orjson.loads(self.text)


_BY_DIGEST = lookup_loader(browsing.PROJECT, Project.of)
_BY_SLUG = lookup_loader(browsing.PROJECT_BY_SLUG, Project.of)


@node_loader("Project")
async def load_project(context: Context, digest: str) -> Project | None:
    return await context.load(_BY_DIGEST, digest)


@field_of(Query)
async def project(info: Info, slug: Annotated[str, described("The project's slug.")]) -> Project | None:
    """One project, or null."""
    return await info.context.load(_BY_SLUG, slug)


@field_of(Query)
@weighs(SEARCH_WEIGHT, when="search")
def projects(
    info: Info,
    search: Annotated[str | None, described("Words from a name. Case and small typos are forgiven.")] = None,
    first: First = None,
    after: After = None,
    last: Last = None,
    before: Before = None,
) -> Connection[Project]:
    """Projects by slug or, with `search`, best match first."""
    return catalog_connection(
        info, browsing.projects(search), Project.of, first, after, last, before, search=search
    )
