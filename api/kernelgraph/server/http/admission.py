"""Admission control: the rate limit, the body size limit and load shedding."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kernelgraph.server.http.clients import RateLimiter
from kernelgraph.server.http.refusals import overloaded, send_refusal
from kernelgraph.server.http.replies import HttpRefusal
from kernelgraph.server.http.responses import ResponseLimits, ResponseSender, fits_one_piece
from kernelgraph.server.http.transfers import GRACE_SECONDS, SMALL_BODY_BYTES, Transfer, TransferBudget
from kernelgraph.settings import Settings
from kernelgraph.workflows.errors import LimitExceeded

# How many bodies of the largest size a worker holds at once.
_LARGEST_BODIES_AT_ONCE = 2


class _ClientDisconnected(Exception):
    pass


class Admission:
    """Applies the rate limit, reads the body within its limit, and bounds the requests in flight.

    A request is in flight from the end of its body to the start of its response, so neither a slow client
    nor a long stream holds a place.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._rate = RateLimiter(settings.requests_per_minute)
        self._small_request_bytes = min(SMALL_BODY_BYTES, settings.max_request_bytes)
        self._in_flight: set[object] = set()
        self.bodies = TransferBudget(_LARGEST_BODIES_AT_ONCE * settings.max_request_bytes)
        self.responses = ResponseLimits(settings)

    @property
    def in_flight(self) -> int:
        return len(self._in_flight)

    def count_request(self, client: str) -> None:
        """Refuse a client that is past its rate limit."""
        if wait := self._rate.seconds_to_wait(client):
            message = (
                f"One client may send {self._settings.describe('requests_per_minute')} requests a minute."
            )
            raise HttpRefusal(429, LimitExceeded.code, message, (b"retry-after", b"%d" % wait))

    @contextmanager
    def slot(self) -> Iterator[None]:
        """A place among the requests in flight, for an operation that came over a WebSocket."""
        self._check_room()
        self._in_flight.add(request := object())
        try:
            yield
        finally:
            self._in_flight.discard(request)

    @property
    def _has_room(self) -> bool:
        return len(self._in_flight) < self._settings.max_concurrent_requests

    def _check_room(self) -> None:
        if not self._has_room:
            raise overloaded()

    def _takes_whole(self, request_bytes: int) -> bool:
        return request_bytes <= self._small_request_bytes and self._has_room

    def admit_at_once(self, client: str, request_bytes: int, reply_bytes: int, transfer: Transfer) -> bool:
        """Count a request whose reply is ready, if it passes every limit and the reply is one piece.

        A large reply is then held in `responses.unsent` under `transfer`, which the caller releases.
        """
        if not self._takes_whole(request_bytes):
            return False
        if not fits_one_piece(self.responses.unsent, transfer, reply_bytes):
            return False
        if self._rate.seconds_to_wait(client):
            self.responses.unsent.release(transfer)
            return False
        return True

    def enter(self, request: object, client: str, request_bytes: int) -> bool:
        """Count a request that is all there, and put it in flight until `leave`, if it passes every limit."""
        if not self._takes_whole(request_bytes) or self._rate.seconds_to_wait(client):
            return False
        self._in_flight.add(request)
        return True

    def leave(self, request: object) -> None:
        self._in_flight.discard(request)

    def guard(self, app: ASGIApp) -> ASGIApp:
        return partial(self._admit, app)

    async def _admit(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        upload = Transfer(None)

        async def replay() -> Message:
            return messages.pop() if messages else await receive()

        def on_start() -> None:
            self._in_flight.discard(upload)
            if upload in self.bodies:
                # The app may keep a large body for as long as it responds, which is now up to the client.
                upload.drop = scope["state"].get("disconnect")
                upload.restart()

        sender = ResponseSender(self.responses, scope, send, on_start)
        try:
            self.count_request(scope["state"]["client"])
            messages = [await self._read_body(scope, receive, upload)]
            self._check_room()
            self._in_flight.add(upload)
            await app(scope, replay, sender)
        except HttpRefusal as refusal:
            self._in_flight.discard(upload)
            await send_refusal(refusal, scope, send)
        except _ClientDisconnected:
            pass
        finally:
            self._in_flight.discard(upload)
            sender.close()
            self.bodies.release(upload)

    async def _read_body(self, scope: Scope, receive: Receive, upload: Transfer) -> Message:
        declared = 0
        for name, value in scope["headers"]:
            if name == b"content-length":
                declared = int(value)
            elif name == b"transfer-encoding":
                return await self._wait_for_body(receive, upload, 0)
        if not declared:
            return {"type": "http.request", "body": b""}
        if declared > self._small_request_bytes or "received" not in scope["state"]:
            return await self._wait_for_body(receive, upload, declared)
        message = await receive()  # it is all there, so no timer is needed
        if message["type"] != "http.request":
            raise _ClientDisconnected
        return message

    async def _wait_for_body(self, receive: Receive, upload: Transfer, declared: int) -> Message:
        limit = self._settings.max_request_bytes
        upload.restart()
        body = bytearray()
        dropped = False

        def drop() -> None:
            nonlocal dropped
            dropped = True
            if not timeout.expired():
                timeout.reschedule(0)

        try:
            async with asyncio.timeout(self._settings.request_timeout_seconds) as timeout:
                upload.drop = drop
                while max(len(body), declared) <= limit:
                    message = await receive()
                    if message["type"] != "http.request":
                        raise _ClientDisconnected
                    chunk = message.get("body", b"")
                    if len(body) + len(chunk) > SMALL_BODY_BYTES:
                        await self._reserve(upload, len(chunk))
                    body += chunk
                    if not message.get("more_body") and len(body) <= limit:
                        return {"type": "http.request", "body": bytes(body)}
        except TimeoutError:
            if dropped:
                raise overloaded() from None
            seconds = self._settings.describe("request_timeout_seconds")
            raise HttpRefusal(
                408, LimitExceeded.code, f"The body took over {seconds} seconds to come."
            ) from None
        finally:
            upload.drop = None
            body.clear()  # a refusal's traceback would keep it
        cause = f"The request body is larger than {self._settings.describe('max_request_bytes')} bytes."
        raise HttpRefusal(413, LimitExceeded.code, cause)

    async def _reserve(self, upload: Transfer, size: int) -> None:
        """Wait for room long enough for an upload that has stalled to count as slow."""
        upload.advance(size)
        give_up_at = time.monotonic() + 2 * GRACE_SECONDS
        while not self.bodies.reserve(upload, size):
            if time.monotonic() > give_up_at:
                raise overloaded()
            await asyncio.sleep(GRACE_SECONDS / 10)
            upload.restart()  # the wait is not the client's doing
