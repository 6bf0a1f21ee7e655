"""The dashboard page for hiding and restoring replies and statements."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.domain.community.attestations import AttestationState
from kernelgraph.web import paths
from kernelgraph.web.admin.frame import REPLIES, chosen_action, filters, require_section, section_page
from kernelgraph.web.operations import mutate, query, window
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.rendering import redirect

_QUEUE = """
query AdminReplies(
  $state: AttestationState, $run: ID, $author: String
  $first: Int, $after: String, $last: Int, $before: String
) {
  review {
    replies(
      state: $state, run: $run, author: $author, first: $first, after: $after, last: $last, before: $before
    ) {
      totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor }
      nodes {
        id subject state body createdAt byMaintainer moderationReason viewerCanHide viewerCanRestore
        author { login } run { digest title } attestation { id state }
      }
    }
  }
}
"""
_ACTIONS = {
    "hide": (mutation("hideReply", "ModerateReplyInput"), "The reply is hidden."),
    "restore": (mutation("restoreReply", "ModerateReplyInput"), "The reply is restored."),
}


async def show(request: Request, form: Form | None = None) -> Response:
    await require_section(request, REPLIES)
    chosen = filters(request, "state", "run", "author")
    data = await query(request, _QUEUE, **chosen, **window(request))
    context = {"chosen": chosen, "states": list(AttestationState), **data["review"]}
    return await section_page(request, REPLIES, "replies.html", context, form)


async def act(request: Request) -> Response:
    await require_section(request, REPLIES)
    form = await read_form(request)
    document, notice = chosen_action(form, _ACTIONS)
    if await mutate(request, document, form, {"reply": form["reply"], "reason": form["reason"]}):
        return redirect(paths.here(request), notice=notice)
    return await show(request, form)
