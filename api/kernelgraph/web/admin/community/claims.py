"""The curators' queue of claims on projects."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.domain.community.maintainers import ClaimState
from kernelgraph.web import paths
from kernelgraph.web.admin.frame import CLAIMS, chosen_action, filters, require_section, section_page
from kernelgraph.web.operations import mutate, query, window
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.rendering import redirect

_QUEUE = """
query AdminClaims(
  $state: ClaimState, $author: String, $first: Int, $after: String, $last: Int, $before: String
) {
  review {
    projectClaims(
      state: $state, author: $author, first: $first, after: $after, last: $last, before: $before
    ) {
      totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor }
      nodes {
        id state detail evidenceUrl note createdAt viewerCanDecide viewerCanRevoke
        claimant { login provider createdAt }
        project { slug name repository maintainers { login } }
      }
    }
  }
}
"""
_ACTIONS = {
    intent: (mutation(f"{intent}ProjectClaim", "DecideProjectClaimInput"), f"The claim is {outcome}.")
    for intent, outcome in (("approve", "approved"), ("reject", "rejected"), ("revoke", "revoked"))
}


async def show(request: Request, form: Form | None = None) -> Response:
    await require_section(request, CLAIMS)
    chosen = filters(request, "state", "author")
    state, author = chosen["state"] or ClaimState.PENDING, chosen["author"]
    data = await query(
        request, _QUEUE, state=None if state == "all" else state, author=author, **window(request)
    )
    context = {"state": state, "author": author, "states": list(ClaimState), **data["review"]}
    return await section_page(request, CLAIMS, "claims.html", context, form)


async def act(request: Request) -> Response:
    await require_section(request, CLAIMS)
    form = await read_form(request)
    document, notice = chosen_action(form, _ACTIONS)
    if await mutate(request, document, form, {"projectClaim": form["claim"], "note": form["note"]}):
        return redirect(paths.here(request), notice=notice)
    return await show(request, form)
