"""The queue of submitted runs, and one submission with its preview."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.web.admin.frame import (
    SUBMISSIONS,
    chosen_action,
    filters,
    require_section,
    return_path,
    section_page,
)
from kernelgraph.web.operations import found, mutate, query, window
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.previews import PREVIEW_FIELDS
from kernelgraph.web.rendering import redirect

_QUEUE = """
query AdminSubmissions(
  $state: SubmissionState, $author: String, $first: Int, $after: String, $last: Int, $before: String
) {
  review {
    submissions(state: $state, author: $author, first: $first, after: $after, last: $last, before: $before) {
      totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor }
      nodes { id state submittedAt submitter { id login } preview { title warnings } }
    }
  }
}
"""
_SUBMISSION = """
query AdminSubmission($id: ID!) {
  node(id: $id) {
    ... on Submission {
      id state submittedAt decidedAt note submitter { login } viewerCanAccept viewerCanReject
      sourceLicense includeLogs files { name content }
      preview { ...Previewed } currentPreview { runs { ...Previewed } previewToken problem }
    }
  }
}
"""
_ACCEPT = mutation("acceptSubmission", "ReviewSubmissionInput")
_REJECT = mutation("rejectSubmission", "ReviewSubmissionInput")
_ACTIONS = {
    "accept": (_ACCEPT, "The submission is accepted, and its runs are public."),
    "reject": (_REJECT, "The submission is rejected."),
}


async def show_queue(request: Request) -> Response:
    await require_section(request, SUBMISSIONS)
    chosen = filters(request, "state", "author")
    state = None if chosen["state"] == "all" else chosen["state"] or "PENDING"
    data = await query(request, _QUEUE, state=state, author=chosen["author"], **window(request))
    return await section_page(request, SUBMISSIONS, "submissions.html", {"chosen": chosen, **data["review"]})


async def show(request: Request, form: Form | None = None) -> Response:
    await require_section(request, SUBMISSIONS)
    data = await query(request, _SUBMISSION + PREVIEW_FIELDS, id=request.path_params["id"])
    submission = found(data["node"] or None, "There is no such submission.")
    context = {"submission": submission, "back": return_path(request, SUBMISSIONS.path)}
    return await section_page(request, SUBMISSIONS, "submission.html", context, form)


async def decide(request: Request) -> Response:
    await require_section(request, SUBMISSIONS)
    form = await read_form(request)
    document, notice = chosen_action(form, _ACTIONS)
    decision = {"submission": request.path_params["id"], "note": form["note"]}
    if await mutate(request, document, form, decision | {"previewToken": form.optional("previewToken")}):
        return redirect(return_path(request, SUBMISSIONS.path), notice=notice)
    return await show(request, form)
