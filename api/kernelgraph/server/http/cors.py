"""Which other origins may read the answers of /graphql. Cookies never cross origins."""

from collections.abc import Sequence

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from kernelgraph.server.http.replies import Header

_ALLOW = b"access-control-allow-origin"
_ALWAYS = ((b"access-control-expose-headers", b"ETag, Retry-After, X-Request-Id"), (b"vary", b"Origin"))


class Cors:
    """Starlette answers preflights. The headers of other responses are made once, here."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self.preflight = CORSMiddleware(
            app, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"]
        )
        listed = [] if "*" in origins else [origin.encode() for origin in origins]
        self._by_origin = {origin: ((_ALLOW, origin), *_ALWAYS) for origin in listed}
        self._for_others = ((_ALLOW, b"*"), *_ALWAYS) if "*" in origins else _ALWAYS

    def headers_for(self, origin: bytes) -> tuple[Header, ...]:
        return self._by_origin.get(origin, self._for_others)
