"""The two steps of an act that has a dry run: a preview, and a confirmation of that same preview."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from starlette.requests import Request

from kernelgraph.web.admin.parameters import chosen_action
from kernelgraph.web.operations import Data, mutate
from kernelgraph.web.posting.forms import Form
from kernelgraph.workflows.confirmations import TOKEN_FIELD


class Step(NamedTuple):
    """The payload of the act, or else of the preview to show. With neither, the form has the errors."""

    done: Data | None = None
    preview: Data | None = None


async def preview_or_confirm(request: Request, document: str, form: Form, input: Mapping[str, Any]) -> Step:
    """Run a mutation that takes `dryRun` and `previewToken`, as the form's `intent` says.

    A confirmation whose preview no longer holds gives the new preview, beside the error that says so.
    """
    if chosen_action(form, {"preview": True, "confirm": False}):
        return Step(preview=await mutate(request, document, form, {**input, "dryRun": True}))
    done = await mutate(request, document, form, {**input, TOKEN_FIELD: form.optional(TOKEN_FIELD)})
    if any(error.field == TOKEN_FIELD for error in form.errors):
        return Step(preview=await mutate(request, document, Form(), {**input, "dryRun": True}))
    return Step(done=done)
