"""A form that is sent twice acts once, and both requests get the first response."""

import asyncio
import json
from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.browser import SESSION_COOKIE
from kernelgraph.web.operations import has_acted
from kernelgraph.web.posting.forms import Form
from kernelgraph.workflows.accounts import form_state


async def respond_once(request: Request, form: Form, respond: Callable[[], Awaitable[Response]]) -> Response:
    """Only a success is kept, so a form that failed or previewed is judged afresh.

    It is encrypted under the session's secret and the form's key, as it may show a new token.
    """
    services = request.app.state.services
    secret = f"{request.cookies[SESSION_COOKIE]} {form.fingerprint}"
    if first := await form_state.first_response(services, secret):
        return _unpacked(first)
    kept = False
    try:
        response = await respond()
        if response.status_code == 303 or (response.status_code == 200 and has_acted(request)):
            await form_state.keep_response(services, secret, _packed(response))
            kept = True
        return response
    finally:
        if not kept:
            await asyncio.shield(form_state.discard(services, secret))


def _packed(response: Response) -> bytes:
    return json.dumps([response.status_code, response.headers.items()]).encode() + b"\n" + response.body


def _unpacked(packed: bytes) -> Response:
    head, _, body = packed.partition(b"\n")
    status, headers = json.loads(head)
    response = Response(body, status)
    response.raw_headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
    return response
