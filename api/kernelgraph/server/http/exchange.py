"""One request's way through admission control, and its response's way out at the client's pace."""

from starlette.types import Message, Receive, Scope, Send

from kernelgraph.server.http.admission import Admission, ClientDisconnected
from kernelgraph.server.http.refusals import overloaded, reply_to_refused
from kernelgraph.server.http.replies import Header, HttpRefusal, Reply
from kernelgraph.server.http.transfers import SMALL_BODY_BYTES, Transfer

PIECE_BYTES = 128 * 1024
_RESPONSE_STARTS = ("http.response.start", "websocket.accept", "websocket.http.response.start")


class Exchange:
    """Holds a request's places within the worker's limits until `close`.

    A request is in flight from the end of its body to the start of its response, so neither a slow client
    nor a long stream holds such a place. A response that does not fit the limits is replaced by a 503.
    """

    status = 0
    _upload: Transfer | None = None
    _start: Message | None = None
    _streaming = _refused = False

    def __init__(self, admission: Admission, scope: Scope, send: Send, headers: tuple[Header, ...]) -> None:
        self._admission = admission
        self._scope = scope
        self._send = send
        # Added to the response, whichever that is.
        self.headers = headers

    async def admit(self, headers: dict[bytes, bytes], receive: Receive) -> bytes:
        """The request's whole body. Raises HttpRefusal or ClientDisconnected."""
        admission, state = self._admission, self._scope["state"]
        admission.count_request(state["client"])
        declared = int(headers.get(b"content-length", 0))
        if b"transfer-encoding" in headers or (
            declared and (declared > admission.small_request_bytes or "received" not in state)
        ):
            self._upload = Transfer(None)
            body = await admission.read_body(receive, self._upload, declared)
        elif declared:
            message = await receive()  # it is all there, so no timer is needed
            if message["type"] != "http.request":
                raise ClientDisconnected
            body = message["body"]
        else:
            body = b""
        admission.enter(self)
        return body

    async def reply(self, reply: Reply) -> None:
        if len(reply.body) > SMALL_BODY_BYTES:
            await reply.send(self.send)
        else:
            self._begin(reply.status)
            headers = reply.headers + self.headers
            await self._send({"type": "http.response.start", "status": reply.status, "headers": headers})
            await self._send({"type": "http.response.body", "body": reply.body})

    async def refuse(self, refusal: HttpRefusal) -> None:
        self._refused = True
        await self.reply(reply_to_refused(refusal, self._scope))

    async def send(self, message: Message) -> None:
        """The ASGI `send` for an app that makes its own response."""
        if self._refused:
            return
        if starts := message["type"] in _RESPONSE_STARTS:
            self._begin(message.get("status", 101))
            message["headers"] = [*message["headers"], *self.headers]
        # Subscriptions have bounds of their own.
        if self._scope["type"] == "websocket" or "subscribed_at" in self._scope["state"]:
            await self._send(message)
        elif starts:
            if self.status != 200 or b"content-length" in dict(message["headers"]):
                self._start = message  # kept until the body is known to fit
            else:
                await self._begin_stream(message)
        elif len(message.get("body", b"")) > SMALL_BODY_BYTES:
            await self._send_in_pieces(message["body"], message.get("more_body", False))
        else:
            await self._flush_start()
            await self._send(message)

    def close(self) -> None:
        self._admission.in_flight.discard(self)
        if self._streaming:
            self._admission.streams -= 1
        if self._upload is not None:
            self._admission.bodies.release(self._upload)

    def _begin(self, status: int) -> None:
        self.status = status
        self._admission.in_flight.discard(self)
        if self._upload is not None and self._upload in self._admission.bodies:
            # The app may keep a large body for as long as it responds, which is now up to the client.
            self._upload.drop = self._scope["state"].get("disconnect")
            self._upload.restart()

    async def _begin_stream(self, start: Message) -> None:
        if self._admission.streams < self._admission.max_streams:
            self._admission.streams += 1
            self._streaming = True
            await self._send(start)
        else:
            await self.refuse(overloaded())

    async def _send_in_pieces(self, body: bytes, more_body: bool) -> None:
        """The server's `send` waits while earlier output is unread, so each piece shows the client's pace."""
        unsent, transfer = self._admission.unsent, Transfer(self._scope["state"].get("disconnect"))
        if not unsent.reserve(transfer, len(body), force=self._start is None):
            await self.refuse(overloaded())
            return
        try:
            await self._flush_start()
            for offset in range(0, len(body), PIECE_BYTES):
                piece = body[offset : offset + PIECE_BYTES]
                await self._send({"type": "http.response.body", "body": piece, "more_body": True})
                transfer.advance(len(piece))
            await self._send({"type": "http.response.body", "more_body": more_body})
        finally:
            unsent.release(transfer)

    async def _flush_start(self) -> None:
        if self._start is not None:
            start, self._start = self._start, None
            await self._send(start)
