"""Finding a project, and correcting its name."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.web import paths
from kernelgraph.web.admin.frame import PROJECTS, filters, require_section, section_page
from kernelgraph.web.operations import mutate, query, window
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.rendering import redirect

_PROJECTS = """
query AdminProjects($search: String, $first: Int, $after: String, $last: Int, $before: String) {
  projects(search: $search, first: $first, after: $after, last: $last, before: $before) {
    totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor } nodes { id slug name }
  }
}
"""
_RENAME = mutation("renameProject", "RenameProjectInput", "project { slug name }")


async def show(request: Request, form: Form | None = None) -> Response:
    await require_section(request, PROJECTS)
    chosen = filters(request, "search")
    data = await query(request, _PROJECTS, **chosen, **window(request))
    return await section_page(request, PROJECTS, "projects.html", {"chosen": chosen, **data}, form)


async def rename(request: Request) -> Response:
    await require_section(request, PROJECTS)
    form = await read_form(request)
    payload = await mutate(
        request, _RENAME, form, {name: form[name] for name in ("project", "name", "reason")}
    )
    if payload is None:
        return await show(request, form)
    # By its slug, since a search for the old name may no longer find it.
    project = payload["project"]
    place = paths.with_query(PROJECTS.path, {"search": project["slug"]})
    return redirect(place, notice=f"The project is now shown as {project['name']}.")
