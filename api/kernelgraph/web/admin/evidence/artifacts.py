"""The dashboard page for withholding and restoring a run's logs and source."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.web import paths
from kernelgraph.web.admin.frame import ARTIFACTS, chosen_action, filters, require_section, section_page
from kernelgraph.web.operations import mutate, query
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.rendering import redirect

_RUN = """
query AdminArtifacts($run: ID!) { run(id: $run) { digest title artifacts { role digest stored withheldAt } } }
"""
_WITHHOLD = mutation("withholdArtifact", "ChangeArtifactInput")
_RESTORE = mutation("restoreArtifact", "ChangeArtifactInput")
_ACTIONS = {
    "withhold": (_WITHHOLD, "The file is withheld from pages, the API and exports."),
    "restore": (_RESTORE, "The file is public again."),
}


async def show(request: Request, form: Form | None = None) -> Response:
    await require_section(request, ARTIFACTS)
    chosen = filters(request, "run")
    run = (await query(request, _RUN, run=chosen["run"]))["run"] if chosen["run"] else None
    return await section_page(request, ARTIFACTS, "artifacts.html", {"chosen": chosen, "run": run}, form)


async def act(request: Request) -> Response:
    await require_section(request, ARTIFACTS)
    form = await read_form(request)
    document, notice = chosen_action(form, _ACTIONS)
    if await mutate(request, document, form, {"digest": form["digest"], "reason": form["reason"]}):
        return redirect(paths.here(request), notice=notice)
    return await show(request, form)
