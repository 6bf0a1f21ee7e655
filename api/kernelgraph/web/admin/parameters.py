"""Reads what a request to the dashboard asks for: its filters, its way back and its button."""

from collections.abc import Mapping
from typing import TypeVar

from starlette.requests import Request

from kernelgraph.browser import safe_return_path
from kernelgraph.web.errors import PageError
from kernelgraph.web.posting.forms import Form

T = TypeVar("T")


def filters(request: Request, *names: str) -> dict[str, str | None]:
    """Read these query parameters, with None for a blank one."""
    return {name: request.query_params.get(name, "").strip() or None for name in names}


def return_path(request: Request, default: str) -> str:
    """The path in the `back` parameter if it is on this site, or else the default."""
    return safe_return_path(request.query_params.get("back"), default)


def chosen_action(form: Form, actions: Mapping[str, T]) -> T:
    """Look up the action for the submit button, which the form's `intent` field names."""
    if form["intent"] not in actions:
        raise PageError(400, "The form asks for something that this page does not do.")
    return actions[form["intent"]]
