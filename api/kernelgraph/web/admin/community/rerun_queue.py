"""The dashboard page for the queue of runs that most need a controlled rerun."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.web import paths
from kernelgraph.web.admin.frame import RERUNS, chosen_action, filters, require_section, section_page
from kernelgraph.web.operations import mutate, query, require_sign_in, window
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.rendering import redirect
from kernelgraph.workflows.actors import StaffRole

_QUEUE = """
query AdminRerunQueue($gpu: String, $first: Int, $after: String, $last: Int, $before: String) {
  review {
    rerunQueue(gpu: $gpu, first: $first, after: $after, last: $last, before: $before) {
      totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor }
      nodes {
        reasons obstacle requested
        run { digest title evidenceLevel primary { display } environment { gpu } standing { rank outOf } }
      }
    }
  }
}
"""
_REQUEST = mutation("requestRerun", "RerunRequestInput")
_WITHDRAW = mutation("withdrawRerunRequest", "RerunRequestInput")
_ACTIONS = {
    "request": (_REQUEST, "The run is in the queue, and runners are offered it."),
    "withdraw": (_WITHDRAW, "The request is withdrawn."),
}


async def show(request: Request, form: Form | None = None) -> Response:
    await require_section(request, RERUNS)
    chosen = filters(request, "gpu")
    data = await query(request, _QUEUE, **chosen, **window(request))
    curates = (await require_sign_in(request)).holds(StaffRole.CURATOR)
    context = {"chosen": chosen, "curates": curates, **filters(request, "run"), **data["review"]}
    return await section_page(request, RERUNS, "rerun_queue.html", context, form)


async def act(request: Request) -> Response:
    await require_section(request, RERUNS)
    form = await read_form(request)
    document, notice = chosen_action(form, _ACTIONS)
    if await mutate(request, document, form, {"run": form["run"], "reason": form["reason"]}):
        return redirect(paths.here(request, {"run": None}), notice=notice)
    return await show(request, form)
