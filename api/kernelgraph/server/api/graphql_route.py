"""The /graphql route, which follows the GraphQL-over-HTTP specification."""

import hashlib
import time
from contextlib import nullcontext

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from kernelgraph.graph.engine import Answer, Engine
from kernelgraph.graph.execution.errors import RequestRefused, describe
from kernelgraph.graph.execution.metering import encode
from kernelgraph.graph.execution.preparing import Operation
from kernelgraph.server.api import graphql_requests
from kernelgraph.server.api.graphql_requests import (
    Parameters,
    PersistedQueries,
    accepts_event_stream,
    accepts_html,
)
from kernelgraph.server.api.response_cache import ResponseCache
from kernelgraph.server.credentials import Credentials
from kernelgraph.server.http.replies import GRAPHQL_JSON, JSON, HttpRefusal, Reply, make_reply
from kernelgraph.server.subscriptions.service import Subscriptions, caller_of
from kernelgraph.server.subscriptions.sse import EventStream, one_event
from kernelgraph.server.subscriptions.websocket import GraphQLSocket
from kernelgraph.settings import Settings
from kernelgraph.web.browser import check_csrf
from kernelgraph.workflows.errors import Forbidden, Refusal, Unauthenticated, Unavailable
from kernelgraph_db import change_tags
from kernelgraph_db.database import DatabaseUnavailable

_METHODS = ("POST", "GET", "HEAD")
_VARY = (b"vary", b"Accept, Authorization, Cookie, Origin")
_RETRY_AFTER = (b"retry-after", b"1")
_TO_GRAPHIQL = Reply(302, ((b"location", b"/graphiql"), (b"content-length", b"0"), _VARY), b"")
_NO_TAGS = nullcontext()
_REFUSAL_STATUS = {Unauthenticated.code: 401, Forbidden.code: 403}


class GraphQLRoute:
    def __init__(
        self, engine: Engine, credentials: Credentials, cache: ResponseCache, settings: Settings
    ) -> None:
        self._engine = engine
        self._credentials = credentials
        self._cache = cache
        self._settings = settings
        self._persisted = PersistedQueries()
        self.subscriptions = Subscriptions(engine, credentials)

    async def websocket(self, scope: Scope, receive: Receive, send: Send) -> None:
        await GraphQLSocket(self.subscriptions, self._prepare, scope, receive, send).run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers: dict[bytes, bytes] = dict(scope["headers"])
        accept = headers.get(b"accept", b"")
        media_type = graphql_requests.negotiate(accept)
        # A client that takes only events gets any operation's answer as one.
        as_events = media_type is None and scope["method"] != "HEAD" and accepts_event_stream(accept)
        media_type = JSON if as_events else media_type
        try:
            reply = await self._reply(scope, receive, headers, media_type)
        except HttpRefusal as refusal:
            reply = refusal.reply(media_type or JSON)
        if isinstance(reply, EventStream):
            await reply.run(receive, send)
            return
        if as_events and reply.status == 200:
            reply = one_event(reply.body)
        await _unless_unchanged(reply, headers).send(send)

    def cached_reply(self, scope: Scope, headers: dict[bytes, bytes], body: bytes) -> Reply | None:
        """What calling the route would send, if that is in the response cache."""
        if _has_credentials(headers) or not self._cache.usable or scope["method"] not in _METHODS:
            return None
        media_type = graphql_requests.negotiate(headers.get(b"accept", b""))
        reply = self._cache.get(_request_of(scope, headers, body, media_type))
        return None if reply is None else _unless_unchanged(reply, headers)

    async def _reply(
        self, scope: Scope, receive: Receive, headers: dict[bytes, bytes], media_type: bytes | None
    ) -> Reply | EventStream:
        is_post = scope["method"] == "POST"
        if scope["method"] not in _METHODS:
            raise HttpRefusal(405, "BAD_REQUEST", "Use GET or POST.", (b"allow", b"GET, HEAD, POST"))
        if not is_post and not scope["query_string"] and accepts_html(headers.get(b"accept", b"")):
            return _TO_GRAPHIQL
        if media_type is None:
            raise HttpRefusal(
                406, "BAD_REQUEST", "Accept application/graphql-response+json or application/json."
            )
        # Admission has read the whole body, and hands it over in one message.
        body = (await receive()).get("body", b"") if is_post else b""
        return await self.reply_to(scope, headers, body, media_type)

    async def reply_to(
        self, scope: Scope, headers: dict[bytes, bytes], body: bytes, media_type: bytes
    ) -> Reply | EventStream:
        """For a request whose method and Accept header are in order. Raises HttpRefusal."""
        key = content, content_type, _ = _request_of(scope, headers, body, media_type)
        has_credentials = _has_credentials(headers)
        use_cache = not has_credentials and self._cache.usable
        if use_cache and (cached := self._cache.get(key)):
            scope["state"]["cached"] = True
            return cached

        started_at = time.monotonic()
        if content_type is None:
            parameters = graphql_requests.from_query_string(content, self._settings)
        else:
            parameters = graphql_requests.from_body(content_type, content, self._settings)
        try:
            operation = await self._prepare(parameters)
            if operation.is_subscription:
                return await self._subscribe(operation, scope, headers, len(content))
            with change_tags.collecting() if use_cache else _NO_TAGS as tags:
                answer = await self._answer(operation, scope, has_credentials)
        except (RequestRefused, Refusal, DatabaseUnavailable) as refusal:
            return _refused(refusal, media_type)
        if answer.retryable:
            return make_reply(503, answer.body, media_type, _RETRY_AFTER)
        if content_type is not None or answer.has_errors:
            reply = make_reply(200, answer.body, media_type)
        else:
            etag = b'"%s"' % hashlib.sha256(media_type + answer.body).hexdigest()[:32].encode()
            private = ((b"cache-control", b"private"),) if has_credentials else ()
            reply = make_reply(200, answer.body, media_type, _VARY, *private, etag=etag)
        if tags is not None and answer.cacheable:
            self._cache.put(
                key, len(content) + len(content_type or b""), reply, started_at, change_tags.of_answer(tags)
            )
        return reply

    async def _prepare(self, parameters: Parameters) -> Operation:
        query = self._persisted.text_of(parameters)
        return await self._engine.prepare_in_turn(query, parameters.variables, parameters.operation_name)

    async def _subscribe(
        self, operation: Operation, scope: Scope, headers: dict[bytes, bytes], size: int
    ) -> EventStream:
        if scope["method"] == "HEAD" or not accepts_event_stream(headers.get(b"accept", b"")):
            raise HttpRefusal(
                406, "BAD_REQUEST", "To subscribe, accept text/event-stream or open a WebSocket."
            )
        last_event = headers.get(b"last-event-id", b"").decode("latin-1")
        subscription = await self.subscriptions.open(operation, caller_of(scope), size, last_event)
        return EventStream(subscription, scope, self._settings)

    async def _answer(self, operation: Operation, scope: Scope, has_credentials: bool) -> Answer:
        if operation.is_mutation and scope["method"] != "POST":
            raise HttpRefusal(405, "BAD_REQUEST", "Send a mutation with POST.", (b"allow", b"POST"))
        actor = None
        if has_credentials:
            request = Request(scope)
            actor = await self._credentials.identify(request)
            if actor is not None and actor.by_cookie and operation.is_mutation:
                check_csrf(request)
        return await self._engine.answer(operation, actor)


def _has_credentials(headers: dict[bytes, bytes]) -> bool:
    return b"authorization" in headers or b"cookie" in headers


def _request_of(
    scope: Scope, headers: dict[bytes, bytes], body: bytes, media_type: bytes | None
) -> tuple[bytes, bytes | None, bytes | None]:
    """All that an anonymous reply depends on: the request's content, its type, and the reply's type."""
    if scope["method"] == "POST":
        return body, headers.get(b"content-type", b""), media_type
    return scope["query_string"], None, media_type


def _refused(refusal: Exception, media_type: bytes) -> Reply:
    """Nothing ran. Clients of plain application/json expect 200 for that; the newer type uses 4xx."""
    errors = describe(refusal)
    body, code = encode({"errors": errors}), errors[0]["extensions"]["code"]
    if code == Unavailable.code:
        return make_reply(503, body, media_type, _RETRY_AFTER)
    status = _REFUSAL_STATUS.get(code, 400) if media_type == GRAPHQL_JSON else 200
    return make_reply(
        status, body, media_type, *([(b"www-authenticate", b"Bearer")] if status == 401 else [])
    )


def _unless_unchanged(reply: Reply, headers: dict[bytes, bytes]) -> Reply:
    """The reply, or a 304 if the client has it already."""
    if reply.etag and _matches(headers.get(b"if-none-match"), reply.etag):
        kept = tuple(header for header in reply.headers if not header[0].startswith(b"content-"))
        return Reply(304, kept, b"")
    return reply


def _matches(if_none_match: bytes | None, etag: bytes) -> bool:
    if if_none_match is None:
        return False
    return any(tag.strip().removeprefix(b"W/") in (etag, b"*") for tag in if_none_match.split(b","))
