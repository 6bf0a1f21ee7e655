"""Responses as plain ASGI messages, which can be cached and sent with little work."""

from dataclasses import dataclass
from typing import TypeAlias

from starlette.types import Send

from kernelgraph.graph.execution.errors import error_entry
from kernelgraph.graph.execution.metering import encode

Header: TypeAlias = tuple[bytes, bytes]

JSON = b"application/json; charset=utf-8"
GRAPHQL_JSON = b"application/graphql-response+json; charset=utf-8"
_NO_SNIFF = (b"x-content-type-options", b"nosniff")
_NO_STORE = ((b"cache-control", b"no-store"),)


@dataclass(slots=True)
class Reply:
    status: int
    headers: tuple[Header, ...]
    body: bytes
    etag: bytes | None = None

    async def send(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": list(self.headers)})
        await send({"type": "http.response.body", "body": self.body})


def make_reply(
    status: int, body: bytes, media_type: bytes, *headers: Header, etag: bytes | None = None
) -> Reply:
    """A reply with an ETag may be cached if it is revalidated (no-cache). Any other is no-store."""
    caching = ((b"etag", etag), (b"cache-control", b"no-cache")) if etag else _NO_STORE
    fixed = ((b"content-type", media_type), (b"content-length", b"%d" % len(body)), _NO_SNIFF)
    return Reply(status, fixed + caching + headers, body, etag)


class HttpRefusal(Exception):
    """An HTTP error, raised before the request is parsed as GraphQL."""

    def __init__(self, status: int, code: str, message: str, *headers: Header) -> None:
        self.status = status
        self.code = code
        self.message = message
        self.headers = headers

    def reply(self, media_type: bytes = JSON) -> Reply:
        body = encode({"errors": [error_entry(self.message, self.code)]})
        return make_reply(self.status, body, media_type, *self.headers)

    def plain_reply(self) -> Reply:
        return make_reply(self.status, self.message.encode(), b"text/plain; charset=utf-8", *self.headers)


def bad_request(message: str) -> HttpRefusal:
    return HttpRefusal(400, "BAD_REQUEST", message)
