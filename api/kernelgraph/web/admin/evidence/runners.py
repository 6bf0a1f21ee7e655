"""The dashboard page for registering and revoking runners."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.web import paths
from kernelgraph.web.admin.frame import RUNNERS, chosen_action, require_section, section_page
from kernelgraph.web.operations import mutate, query, window
from kernelgraph.web.posting.forms import Form, read_form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.rendering import redirect

_RUNNERS = """
query AdminRunners($first: Int, $after: String, $last: Int, $before: String) {
  runners(first: $first, after: $after, last: $last, before: $before) {
    totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor }
    nodes {
      id name operator publicKey registeredAt revokedAt revocationReason viewerCanRevoke
      activity { lastContactAt confirmed contradicted failed }
    }
  }
}
"""
_REGISTER = mutation("registerRunner", "RegisterRunnerInput")
_REVOKE = mutation("revokeRunner", "RevokeRunnerInput")
_ACTIONS = {
    "register": (_REGISTER, ("name", "operator", "publicKey"), "The runner is registered."),
    "revoke": (_REVOKE, ("runner", "reason"), "The runner is revoked, and its reruns no longer count."),
}


async def show(request: Request, form: Form | None = None) -> Response:
    await require_section(request, RUNNERS)
    data = await query(request, _RUNNERS, **window(request))
    return await section_page(request, RUNNERS, "runners.html", data, form)


async def act(request: Request) -> Response:
    await require_section(request, RUNNERS)
    form = await read_form(request)
    document, fields, notice = chosen_action(form, _ACTIONS)
    if await mutate(request, document, form, {name: form[name] for name in fields}):
        return redirect(paths.here(request), notice=notice)
    return await show(request, form)
