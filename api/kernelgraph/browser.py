"""What the pages and the API both need of a browser: cookies, CSRF protection and return paths."""

import hashlib
import hmac
import re
from datetime import timedelta

from starlette.requests import HTTPConnection
from starlette.responses import Response

from kernelgraph.workflows.errors import Forbidden

SESSION_COOKIE = "kernelgraph_session"
SIGN_IN_COOKIE = "kernelgraph_sign_in"
# Where the last draft waits, for a sign-in that has no `next` parameter.
RETURN_COOKIE = "kernelgraph_return"
CSRF_HEADER = "X-CSRF-Token"
CSRF_FIELD = "csrf"

# Browsers read "//host" and "/\host" as another site, and drop tabs and newlines before they look.
_PATH_ON_THIS_SITE = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f\ud800-\udfff]{0,2000}")


def csrf_token(request: HTTPConnection) -> str:
    """The token that proves a request came from one of our pages; empty without a session.

    It is derived from the session's secret, which no other site can read, so nothing more is stored.
    """
    secret = request.cookies.get(SESSION_COOKIE)
    return hmac.new(secret.encode(), b"csrf", hashlib.sha256).hexdigest() if secret else ""


def has_csrf_token(request: HTTPConnection, form_token: str | None = None) -> bool:
    """Whether the form or the header carries the session's CSRF token."""
    expected = csrf_token(request)
    given = form_token or request.headers.get(CSRF_HEADER, "")
    return bool(expected) and hmac.compare_digest(expected.encode(), given.encode(errors="replace"))


def check_csrf(request: HTTPConnection, form_token: str | None = None) -> None:
    """Raise Forbidden without the session's CSRF token. Only a script is told of the header."""
    if has_csrf_token(request, form_token):
        return
    if form_token is not None:
        raise Forbidden("The form was not sent, as its page is out of date. Open the page again.")
    raise Forbidden(
        "The CSRF token is missing or out of date. Reload the page and try again; "
        f"a script sends the token from /auth/csrf in the {CSRF_HEADER} header."
    )


def is_same_origin(request: HTTPConnection) -> bool:
    """False if the browser's headers say that another site sent the request."""
    # A proxy may change the scheme and the Host header, so the public URL counts too.
    base_url = request.app.state.services.settings.base_url
    ours = (None, base_url, f"{request.url.scheme}://{request.url.netloc}")
    return request.headers.get("origin") in ours or request.headers.get("sec-fetch-site") == "same-origin"


def set_cookie(
    request: HTTPConnection, response: Response, name: str, value: str, life: timedelta, path: str
) -> None:
    base_url = request.app.state.services.settings.base_url
    secure = request.url.scheme == "https" or base_url.startswith("https:")
    # Lax, since the provider's redirect to the callback is a cross-site navigation.
    response.set_cookie(
        name, value, int(life.total_seconds()), path=path, secure=secure, httponly=True, samesite="lax"
    )


def safe_return_path(path: str | None, default: str = "/") -> str:
    """The path if it stays on this site, or else the default."""
    return path if path and _PATH_ON_THIS_SITE.fullmatch(path) else default
