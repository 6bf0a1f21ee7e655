"""Retracting or superseding a run: a reason, a preview of the rank changes, and then a confirmation."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.web import paths
from kernelgraph.web.admin.confirming import preview_or_confirm
from kernelgraph.web.admin.frame import (
    RETRACT,
    SUPERSEDE,
    filters,
    require_section,
    return_path,
    section_page,
)
from kernelgraph.web.operations import Data, query
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.rendering import redirect

_RUN = """
query AdminRunToCorrect($run: ID!) {
  run(id: $run) {
    digest title evidenceLevel disputed viewerCanRetract viewerCanSupersede primary { display statistic }
    retraction { reason } environment { gpu } source { name }
    standing { rank outOf tied ratioToLeader ineligibleReasons group { id key } }
  }
}
"""
_OUTCOME = "run { digest } rankChanges { before after run { digest title } } previewToken"
_RETRACT = mutation("retractRun", "RetractRunInput", _OUTCOME)
_SUPERSEDE = mutation("supersedeRun", "SupersedeRunInput", _OUTCOME)


async def show(request: Request, form: Form | None = None, preview: Data | None = None) -> Response:
    await require_section(request, RETRACT)
    chosen = filters(request, "run", "report")
    run = await _find(request, chosen["run"])
    context = {"chosen": chosen, "run": run, "preview": preview, "back": return_path(request, "")}
    return await section_page(request, RETRACT, "retract.html", context, form)


async def retract(request: Request) -> Response:
    await require_section(request, RETRACT)
    form, chosen = await read_form(request), filters(request, "run", "report")
    retraction = {"run": chosen["run"], "issueReport": chosen["report"], "reason": form["reason"]}
    done, preview = await preview_or_confirm(request, _RETRACT, form, retraction)
    if done is None:
        return await show(request, form, preview)
    return redirect(return_path(request, paths.run_path(done["run"])), notice="The run is retracted.")


async def show_supersession(
    request: Request, form: Form | None = None, preview: Data | None = None
) -> Response:
    await require_section(request, SUPERSEDE)
    chosen = filters(request, "run", "replacement")
    runs = {name: await _find(request, reference) for name, reference in chosen.items()}
    context = {"chosen": chosen, "preview": preview, **runs}
    return await section_page(request, SUPERSEDE, "supersede.html", context, form)


async def supersede(request: Request) -> Response:
    await require_section(request, SUPERSEDE)
    form = await read_form(request)
    supersession = {**filters(request, "run", "replacement"), "reason": form["reason"]}
    done, preview = await preview_or_confirm(request, _SUPERSEDE, form, supersession)
    if done is None:
        return await show_supersession(request, form, preview)
    return redirect(paths.run_path(done["run"]), notice="The run is superseded.")


async def _find(request: Request, reference: str | None) -> Data | None:
    return (await query(request, _RUN, run=reference))["run"] if reference else None
