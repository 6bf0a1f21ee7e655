"""Sends responses within a worker's bounds on open streams and on bytes that clients have yet to read."""

from collections.abc import Callable

from starlette.types import Message, Scope, Send

from kernelgraph.server.http.refusals import overloaded, send_refusal
from kernelgraph.server.http.transfers import SMALL_BODY_BYTES, Transfer, TransferBudget
from kernelgraph.settings import Settings

_MIN_BUDGET_BYTES = 32 * 1024 * 1024
PIECE_BYTES = 128 * 1024


class ResponseLimits:
    """What all the responses of a worker share."""

    def __init__(self, settings: Settings) -> None:
        self.unsent = TransferBudget(max(_MIN_BUDGET_BYTES, 2 * settings.max_response_bytes))
        self.max_streams = settings.max_open_streams
        self.streams = 0


def fits_one_piece(unsent: TransferBudget, transfer: Transfer, size: int) -> bool:
    """Whether a body can be written at once. A large one is then held under `transfer`, until released."""
    return size <= SMALL_BODY_BYTES or (size <= PIECE_BYTES and unsent.reserve(transfer, size))


class ResponseSender:
    """The ASGI `send` of one request. A response that does not fit is replaced by a 503."""

    def __init__(
        self, limits: ResponseLimits, scope: Scope, send: Send, on_start: Callable[[], None]
    ) -> None:
        self._limits = limits
        self._scope = scope
        self._send = send
        self._on_start = on_start
        self._start: Message | None = None
        self._streaming = self._refused = False

    async def __call__(self, message: Message) -> None:
        if self._refused:
            return
        if "subscribed_at" in self._scope["state"]:  # subscriptions have bounds of their own
            if message["type"] == "http.response.start":
                self._on_start()
            await self._send(message)
        elif message["type"] == "http.response.start":
            self._on_start()
            if message["status"] != 200 or b"content-length" in dict(message["headers"]):
                self._start = message  # kept until the body is known to fit
            else:
                await self._begin_stream(message)
        elif len(message.get("body", b"")) > SMALL_BODY_BYTES:
            await self._send_in_pieces(message["body"], message.get("more_body", False))
        else:
            await self._flush_start()
            await self._send(message)

    def close(self) -> None:
        self._limits.streams -= self._streaming

    async def _begin_stream(self, start: Message) -> None:
        if self._limits.streams < self._limits.max_streams:
            self._limits.streams += 1
            self._streaming = True
            await self._send(start)
        else:
            await self._refuse()

    async def _send_in_pieces(self, body: bytes, more_body: bool) -> None:
        """The server's `send` waits while earlier output is unread, so each piece shows the client's pace."""
        transfer = Transfer(self._scope["state"].get("disconnect"))
        if not self._limits.unsent.reserve(transfer, len(body), force=self._start is None):
            await self._refuse()
            return
        try:
            await self._flush_start()
            for offset in range(0, len(body), PIECE_BYTES):
                piece = body[offset : offset + PIECE_BYTES]
                await self._send({"type": "http.response.body", "body": piece, "more_body": True})
                transfer.advance(len(piece))
            await self._send({"type": "http.response.body", "more_body": more_body})
        finally:
            self._limits.unsent.release(transfer)

    async def _flush_start(self) -> None:
        if self._start is not None:
            start, self._start = self._start, None
            await self._send(start)

    async def _refuse(self) -> None:
        self._refused = True
        await send_refusal(overloaded(), self._scope, self._send)
