"""The middleware on every request: request id, client address, access log, metrics and admission control."""

import itertools
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TypeAlias

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kernelgraph.domain.text import printable
from kernelgraph.server.api.graphql_requests import accepts_event_stream, negotiate
from kernelgraph.server.api.graphql_route import GraphQLRoute
from kernelgraph.server.http.admission import Admission
from kernelgraph.server.http.clients import client_address
from kernelgraph.server.http.cors import Cors, is_preflight
from kernelgraph.server.http.replies import Header, HttpRefusal, Reply
from kernelgraph.server.http.responses import ResponseSender
from kernelgraph.server.http.transfers import Transfer
from kernelgraph.server.monitoring import logs
from kernelgraph.server.monitoring.metrics import Metrics
from kernelgraph.settings import Settings

# These answer however busy the worker is.
_PROBES = ("/healthz", "/readyz", "/metrics")
_REQUEST_ID = b"x-request-id"
_RESPONSE_STARTS = ("http.response.start", "websocket.accept", "websocket.http.response.start")

# Sends a reply with these further headers, or gives False.
SendWhole: TypeAlias = Callable[[Reply, tuple[Header, ...]], bool]


@dataclass(slots=True)
class _Sending:
    """An ASGI `send` that adds headers to the response, and notes its status."""

    send: Send
    added: tuple[Header, ...]
    status: int = 0

    def __call__(self, message: Message) -> Awaitable[None]:
        if message["type"] in _RESPONSE_STARTS:
            self.status = message.get("status", 101)
            message["headers"] = [*message["headers"], *self.added]
        return self.send(message)


class RequestMiddleware:
    """ASGI middleware. It sends /graphql straight to its route, past the pages' router."""

    def __init__(
        self, app: ASGIApp, settings: Settings, metrics: Metrics, access_log: logs.AccessLog
    ) -> None:
        self._app = app
        self._proxies = settings.trusted_proxies
        self._metrics = metrics
        self._access_log = access_log if settings.log_level in ("debug", "info") else None
        self._id_prefix, self._id_numbers = secrets.token_hex(4), itertools.count(1)
        admission = self._admission = Admission(settings)
        metrics.gauge("requests_in_flight", "Requests being answered.", lambda: admission.in_flight)
        metrics.gauge("open_streams", "Streamed responses being sent.", lambda: admission.responses.streams)
        metrics.gauge(
            "request_body_bytes", "Size of the large request bodies held.", lambda: admission.bodies.used
        )
        metrics.gauge(
            "unsent_response_bytes",
            "Size of the large responses being sent.",
            lambda: admission.responses.unsent.used,
        )
        self._pages = admission.guard(app)
        self._graphql = admission.guard(_graphql)
        self._cors = Cors(self._graphql, settings.cors_origins)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            scope.get("state", {}).update(
                reply_at_once=self._reply_at_once,
                direct_app=self._direct_app,
                unsent_responses=self._admission.responses.unsent,
            )
            await self._app(scope, receive, send)
            return
        started, path = time.perf_counter(), scope["path"]
        identifier = self._next_id()
        logs.request_id.set(identifier)
        state = scope.setdefault("state", {})
        state["client"] = client_address(scope, self._proxies)
        state["admission"] = self._admission
        sending = _Sending(send, ((_REQUEST_ID, identifier.encode()),))
        app = self._app if path in _PROBES else self._pages
        if scope["type"] == "websocket":
            app = _websocket
        elif path == "/graphql":
            headers = dict(scope["headers"])
            if is_preflight(scope["method"], headers):
                app = self._cors.preflight
            else:
                app = self._graphql
                sending.added += self._cors.headers_for(headers)
        try:
            await app(scope, receive, sending)
        except Exception:
            sending.status = sending.status or 500
            raise
        finally:
            # How long a subscriber stays is no measure of the service's speed.
            ended = state.get("subscribed_at") or time.perf_counter()
            route = path if path == "/graphql" or app is self._app else "pages"
            self._record(scope, route, identifier, sending.status, ended - started)

    def _reply_at_once(
        self, scope: Scope, body: bytes, transfer: Transfer
    ) -> tuple[Reply, tuple[Header, ...]] | None:
        """A cached reply and the headers to add, for `BoundedConnection` to send without a task.

        None leaves the request to `__call__`, which has all the refusals.
        """
        if scope["path"] != "/graphql" or scope["method"] == "HEAD":
            return None
        started, state, headers = time.perf_counter(), scope["state"], dict(scope["headers"])
        reply = state["graphql_route"].cached_reply(scope, headers, body)
        if reply is None:
            return None
        state["client"] = client_address(scope, self._proxies)
        if not self._admission.admit_at_once(state["client"], len(body), len(reply.body), transfer):
            return None
        state["cached"], identifier = True, self._next_id()
        self._record(scope, "/graphql", identifier, reply.status, time.perf_counter() - started)
        return reply, ((_REQUEST_ID, identifier.encode()), *self._cors.headers_for(headers))

    def _direct_app(self, scope: Scope, body: bytes, send_whole: SendWhole) -> ASGIApp | None:
        """An app for a plain POST to /graphql. The body is here, so it skips Starlette and the body reader.

        None leaves the request to `__call__`, which has all the refusals.
        """
        if scope["path"] != "/graphql" or scope["method"] != "POST":
            return None
        headers = dict(scope["headers"])
        accept = headers.get(b"accept", b"")
        if (media_type := negotiate(accept)) is None or accepts_event_stream(accept):
            return None
        client = scope["state"]["client"] = client_address(scope, self._proxies)
        if not self._admission.enter(send_whole, client, len(body)):
            return None
        return partial(self._answer_directly, headers, body, media_type, send_whole)

    async def _answer_directly(
        self,
        headers: dict[bytes, bytes],
        body: bytes,
        media_type: bytes,
        send_whole: SendWhole,
        scope: Scope,
        _: Receive,
        send: Send,
    ) -> None:
        started, identifier, status = time.perf_counter(), self._next_id(), 500
        logs.request_id.set(identifier)
        added = ((_REQUEST_ID, identifier.encode()), *self._cors.headers_for(headers))
        try:
            try:
                reply = await scope["state"]["graphql_route"].reply_to(scope, headers, body, media_type)
            except HttpRefusal as refusal:
                reply = refusal.reply(media_type)
            finally:
                self._admission.leave(send_whole)
            status = reply.status
            if not send_whole(reply, added):
                sending = _Sending(send, added)
                await reply.send(ResponseSender(self._admission.responses, scope, sending, lambda: None))
                status = sending.status
        finally:
            self._record(scope, "/graphql", identifier, status, time.perf_counter() - started)

    def _next_id(self) -> str:
        return f"{self._id_prefix}-{next(self._id_numbers)}"

    def _record(self, scope: Scope, route: str, identifier: str, status: int, seconds: float) -> None:
        state = scope["state"]
        cached = "cached" in state
        self._metrics.observe(route, status, cached, seconds)
        if self._access_log is not None and route not in _PROBES:
            self._access_log.add(
                {
                    "time": datetime.now(UTC),
                    "level": "info",
                    "message": "request",
                    "request_id": identifier,
                    "client": state["client"],
                    "method": scope.get("method", "GET"),
                    "path": printable(scope["path"][:200]) if route == "pages" else route,
                    "status": status,
                    "cached": cached,
                    "ms": round(seconds * 100_000) / 100,  # rounding to digits goes through a string
                }
            )


def _websocket(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
    route: GraphQLRoute = scope["state"]["graphql_route"]
    return route.websocket(scope, receive, send)


def _graphql(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
    route: GraphQLRoute = scope["state"]["graphql_route"]
    return route(scope, receive, send)
