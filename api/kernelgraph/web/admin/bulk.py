"""Acts on all the rows that are ticked in a list."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.domain.text import counted
from kernelgraph.web import paths
from kernelgraph.web.admin.parameters import chosen_action
from kernelgraph.web.operations import mutate
from kernelgraph.web.posting.forms import Form
from kernelgraph.web.posting.mutations import mutation
from kernelgraph.web.rendering import redirect


class _Action(NamedTuple):
    mutation: str
    input_type: str
    rows_field: str
    text_field: str
    noun: str
    outcome: str


_ACTIONS = {
    "hide-ticked": _Action(
        "hideAttestations", "HideAttestationsInput", "attestations", "reason", "attestation", "hidden"
    ),
    "resolve-ticked": _Action(
        "resolveIssueReports", "CloseIssueReportsInput", "issueReports", "note", "report", "resolved"
    ),
    "dismiss-ticked": _Action(
        "dismissIssueReports", "CloseIssueReportsInput", "issueReports", "note", "report", "dismissed"
    ),
}


def is_bulk(form: Form) -> bool:
    return form["intent"] in _ACTIONS


async def act_on_ticked(request: Request, form: Form) -> Response | None:
    """The way back to the list, or None with the reasons added to the form."""
    action = chosen_action(form, _ACTIONS)
    document = mutation(action.mutation, action.input_type, "count")
    if not form.all("ticked"):
        form.fail(f"Tick at least one {action.noun} in the list.")
    input = {action.rows_field: form.all("ticked"), action.text_field: form[action.text_field]}
    payload = await mutate(request, document, form, input)
    if payload is None:
        return None
    return redirect(paths.here(request), notice=f"{counted(payload['count'], action.noun)} {action.outcome}.")
