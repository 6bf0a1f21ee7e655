"""Retracting a list of runs, or all under an advisory: a reason, a preview, and then a confirmation."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.domain.text import counted
from kernelgraph.web import paths
from kernelgraph.web.admin.confirming import preview_or_confirm
from kernelgraph.web.admin.evidence import corrections
from kernelgraph.web.admin.pages import staff_page
from kernelgraph.web.admin.parameters import filters
from kernelgraph.web.operations import Data
from kernelgraph.web.paging import page_size
from kernelgraph.web.posting.forms import Form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.public.advisories import read_advisory
from kernelgraph.web.rendering import redirect
from kernelgraph.workflows.actors import StaffRole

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


@staff_page(
    "/admin/retract-many", role=StaffRole.CURATOR, tab=corrections.show.tab, template="retract_many.html"
)
async def show(request: Request) -> Data:
    return {"advisory": await _advisory(request), "preview": None}


@show.on_post()
async def retract(request: Request, form: Form) -> Response | Data:
    advisory = await _advisory(request)
    names = form["runs"].replace(",", " ").split()
    chosen = {"advisory": advisory["id"]} if advisory else {"runs": names}
    document = mutation("retractRuns", "RetractRunsInput", _OUTCOME % {"most": page_size(request, 100)})
    step = await preview_or_confirm(request, document, form, {**chosen, "reason": form["reason"]})
    if step.done is None:
        return {"preview": step.preview}
    notice = f"Retracted {counted(step.done['retractedCount'], 'run')}."
    return redirect(paths.advisory_path(advisory) if advisory else paths.here(request), notice=notice)


async def _advisory(request: Request) -> Data | None:
    number = filters(request, "advisory")["advisory"]
    return await read_advisory(request, number, first=1) if number else None
