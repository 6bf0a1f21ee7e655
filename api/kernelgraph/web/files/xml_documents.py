"""Responses in XML: feeds, badges and sitemaps."""

import hashlib
import re
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.web.headers import page_headers
from kernelgraph.web.rendering import templates

# XML 1.0 has no way to write these, even escaped.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_response(request: Request, template: str, media_type: str, /, **context: Any) -> Response:
    """A document that caches may keep, but must revalidate by its ETag."""
    base_url = request.app.state.services.settings.base_url
    text = templates.get_template(template).render(base_url=base_url, **context)
    body = _NOT_XML.sub("\ufffd", text).encode()
    etag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
    headers = page_headers() | {"ETag": etag, "Cache-Control": "no-cache"}
    if etag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type=f"{media_type}; charset=utf-8")
