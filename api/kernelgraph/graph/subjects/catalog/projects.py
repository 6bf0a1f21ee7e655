"""Projects: the library, team or person behind an implementation."""

from typing import Annotated

from kernelgraph.graph.declare import described, field_of
from kernelgraph.graph.execution.weights import SEARCH_WEIGHT, weighs
from kernelgraph.graph.pagination import Connection, check_filter_length
from kernelgraph.graph.roots import Node, Query
from kernelgraph.graph.scalars import JSON
from kernelgraph.graph.stored.declarations import column, lists, public_node, stored_type
from kernelgraph.graph.stored.objects import Stored
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.catalog import browsing, tables


@stored_type(tables.PROJECT)
class Project(Stored, Node):
    """A library, team or person that writes kernels."""

    digest: str = column("{key}", "The digest of the manifest.")
    slug: str = column("projects.slug", "The unique name that URLs and filters take.")
    name: str = column("projects.name", "The name to show.")
    repository: str | None = column("project_displays.repository", "The URL of its source code.")
    homepage: str | None = column("project_displays.homepage", "The URL of its own site.")
    manifest: JSON = column("projects.manifest", "The manifest as it was first published.")


public_node(Project)
_BY_SLUG = tables.PROJECT.by_column("projects", "slug")


@field_of(Query)
def project(slug: Annotated[str, described("The project's slug.")]) -> Project | None:
    """One project, or null."""
    return Project.found_by(_BY_SLUG, slug)


@field_of(Query)
@weighs(SEARCH_WEIGHT, when="search")
@lists(Connection[Project])
def projects(
    search: Annotated[str | None, described("Words from a name. Case and small typos are forgiven.")] = None,
) -> Objects:
    """Projects by slug or, with `search`, best match first."""
    check_filter_length((search or "").strip())
    return browsing.projects(search)
