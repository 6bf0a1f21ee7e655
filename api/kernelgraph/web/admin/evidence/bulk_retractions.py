"""Retracting a list of runs, or all under an advisory: a reason, a preview, and then a confirmation."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.domain.text import counted
from kernelgraph.web import paths
from kernelgraph.web.admin.confirming import preview_or_confirm
from kernelgraph.web.admin.frame import RETRACT, filters, require_section, section_page
from kernelgraph.web.operations import Data, page_size
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.public.advisories import read_advisory
from kernelgraph.web.rendering import redirect

_OUTCOME = """
retractedCount previewToken
rankChanges(first: 1) { totalCount }
runs(first: %(most)d) { nodes { digest title primary { display } standing { rank outOf } } }
recordChanges(first: %(most)d) {
  totalCount
  nodes {
    group { id key operation { displayName } environment { gpu } }
    before { digest title implementation { name } primary { display } }
    after { digest title implementation { name } primary { display } }
  }
}
"""


async def show(request: Request, form: Form | None = None, preview: Data | None = None) -> Response:
    await require_section(request, RETRACT)
    context = {"advisory": await _advisory(request), "preview": preview}
    return await section_page(request, RETRACT, "retract_many.html", context, form)


async def retract(request: Request) -> Response:
    await require_section(request, RETRACT)
    form, advisory = await read_form(request), await _advisory(request)
    names = form["runs"].replace(",", " ").split()
    chosen = {"advisory": advisory["id"]} if advisory else {"runs": names}
    document = mutation("retractRuns", "RetractRunsInput", _OUTCOME % {"most": page_size(request, 100)})
    step = await preview_or_confirm(request, document, form, {**chosen, "reason": form["reason"]})
    if step.done is None:
        return await show(request, form, step.preview)
    notice = f"Retracted {counted(step.done['retractedCount'], 'run')}."
    return redirect(paths.advisory_path(advisory) if advisory else paths.here(request), notice=notice)


async def _advisory(request: Request) -> Data | None:
    number = filters(request, "advisory")["advisory"]
    return await read_advisory(request, number, first=1) if number else None
