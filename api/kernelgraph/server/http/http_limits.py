"""One HTTP connection: the limits that only the server can apply, and replies that need no task."""

import asyncio
import socket
from functools import partial
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from kernelgraph.server.http.replies import Header, HttpRefusal, Reply
from kernelgraph.server.http.responses import fits_one_piece
from kernelgraph.server.http.transfers import Transfer, TransferBudget
from kernelgraph.settings import Settings
from kernelgraph.workflows.errors import LimitExceeded

MAX_HEADER_BYTES = 64 * 1024
MAX_HEADER_FIELDS = 200
MAX_PIPELINED_REQUESTS = 32
# The system would queue megabytes for each client, and a slow reader would then look like a stalled one.
_SYSTEM_QUEUE_BYTES = 128 * 1024
# Timeouts are counted in periodic checks, which cost a request nothing and do not run while the loop is busy.
_CHECKS_PER_TIMEOUT = 4

_HEADERS_TOO_LARGE = HttpRefusal(
    431,
    LimitExceeded.code,
    f"A request's URL and headers may have {MAX_HEADER_BYTES:,} bytes and {MAX_HEADER_FIELDS} fields. "
    "Send a long query with POST.",
)


class _StopParsing(Exception):
    pass


def _encode(reply: Reply, *more_headers: Header) -> tuple[bytes, bytes]:
    lines = b"\r\n".join(map(b": ".join, reply.headers + more_headers))
    return STATUS_LINE[reply.status] + lines + b"\r\n\r\n", reply.body


class _HeadWithBody:
    """Stands in for a response's transport at first, to send its head and its body in one system call."""

    def __init__(self, cycle: RequestResponseCycle) -> None:
        self._cycle = cycle
        self._transport = cycle.transport
        self._head = b""

    def write(self, data: bytes) -> None:
        if self._cycle.expected_content_length and not self._head:
            self._head = data
        else:
            self._cycle.transport = self._transport
            self._transport.writelines((self._head, data) if self._head else (data,))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class BoundedConnection(HttpToolsProtocol):
    """uvicorn's protocol, which by itself waits for a client forever and buffers whatever it sends.

    A response may stay open and silent for any time. Its request's state has `disconnect`, a function that
    drops the connection along with its unsent output, and `stopping`, an event that is set when the server
    shuts down. It has `received` if the whole request came in one read.

    Such a request is first offered to two functions, if the app's lifespan state has them: `reply_at_once`,
    and `direct_app`, whose app takes the place of the usual one and sends its reply in one call.
    """

    def __init__(self, settings: Settings, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._settings = settings
        self._keep_alive_seconds = min(self.timeout_keep_alive, settings.request_timeout_seconds)
        self._interval = min(self._keep_alive_seconds, settings.send_timeout_seconds) / _CHECKS_PER_TIMEOUT
        self._stopping = asyncio.Event()
        self._in_headers = False
        # Bytes since the last complete headers or piece of a body: unfinished headers, or trailers.
        self._header_bytes = 0
        self._idle_seconds = 0.0
        self._idle_limit = settings.request_timeout_seconds
        self._unread_seconds = 0.0
        self._reply_at_once = self.app_state.get("reply_at_once")
        self._direct_app = self.app_state.get("direct_app")
        self._unsent: TransferBudget = self.app_state.get("unsent_responses") or TransferBudget(0)
        self._transfer = Transfer(None)
        self._parsing = False
        self._arrived: tuple[RequestResponseCycle, Any] | None = None
        self._started: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.app_state = {**self.app_state, "disconnect": transport.abort, "stopping": self._stopping}
        if hasattr(socket, "TCP_NOTSENT_LOWAT"):
            connection = transport.get_extra_info("socket")
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _SYSTEM_QUEUE_BYTES)
        self._timer = self.loop.call_later(self._interval, self._check_timeouts)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._release_transfer()
        # uvicorn tells only the last request of a pipeline, and the running one would write to a dead socket.
        if self._started is not None and not self._started.response_complete:
            self._started.disconnected = True
            self._started.message_event.set()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        self._stopping.set()
        super().shutdown()

    def handle_websocket_upgrade(self) -> None:
        self._timer.cancel()  # the WebSocket protocol takes over, with pings of its own
        self._release_transfer()
        super().handle_websocket_upgrade()

    def data_received(self, data: bytes) -> None:
        self._header_bytes += len(data)
        self._idle_limit = self._settings.request_timeout_seconds
        self._parsing = True
        super().data_received(data)
        self._parsing = False
        if self._arrived is not None:
            (cycle, app), self._arrived = self._arrived, None
            if cycle.more_body or not self._answer_whole_request(cycle):
                self._start_asgi_task(cycle, app)
        if self._header_bytes > MAX_HEADER_BYTES or len(self.headers or ()) > MAX_HEADER_FIELDS:
            self._refuse(_HEADERS_TOO_LARGE)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        """uvicorn calls this after the headers. The body is usually in the same read, so parse on first."""
        if self._parsing:
            self._arrived = (cycle, app)
            return
        self._started = cycle
        if cycle.scope["method"] != "HEAD":
            cycle.transport = cast(asyncio.Transport, _HeadWithBody(cycle))
        super()._start_asgi_task(cycle, app)

    def _answer_whole_request(self, cycle: RequestResponseCycle) -> bool:
        """False if the request is left to the app's task."""
        cycle.scope["state"]["received"] = True
        if not (self._reply_at_once and self._direct_app) or not cycle.keep_alive or self.flow.write_paused:
            return False
        body = bytes(cycle.body)
        if answer := self._reply_at_once(cycle.scope, body, self._transfer):
            self._send_soon(cycle, *answer)
        elif app := self._direct_app(cycle.scope, body, partial(self._send_whole, cycle)):
            self._started = cycle
            super()._start_asgi_task(cycle, app)
        else:
            return False
        return True

    def _send_whole(self, cycle: RequestResponseCycle, reply: Reply, headers: tuple[Header, ...]) -> bool:
        """False if the reply has to go at the client's pace instead."""
        if self.flow.write_paused or cycle.disconnected or not cycle.keep_alive:
            return False
        if not fits_one_piece(self._unsent, self._transfer, len(reply.body)):
            return False
        # uvicorn closes the connection of a task that ends before its response, so pretend the client left.
        cycle.response_started = cycle.disconnected = True
        self._send_soon(cycle, reply, headers)
        return True

    def _send_soon(self, cycle: RequestResponseCycle, reply: Reply, headers: tuple[Header, ...]) -> None:
        # Writes cost less together, after all the reads of this turn of the event loop.
        self.loop.call_soon(self._finish, cycle, _encode(reply, *cycle.default_headers, *headers))

    def _finish(self, cycle: RequestResponseCycle, response: tuple[bytes, bytes]) -> None:
        cycle.response_started = cycle.response_complete = True
        if not self.transport.is_closing():
            self.transport.writelines(response)
            if not cycle.keep_alive:  # the server began to shut down
                self.transport.close()
        if self.flow.write_paused:  # from now on the reply's place in the budget is up to the client
            self._transfer.drop = self.transport.abort
            self._transfer.restart()
        else:
            self._release_transfer()
        self.on_response_complete()

    def _release_transfer(self) -> None:
        self._transfer.drop = None
        self._unsent.release(self._transfer)

    def on_message_begin(self) -> None:
        self._in_headers, self._idle_seconds = True, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= MAX_PIPELINED_REQUESTS:
            self.transport.abort()
            raise _StopParsing
        size = len(self.url)
        for name, value in self.headers:
            size += len(name) + len(value)
        if size > MAX_HEADER_BYTES or len(self.headers) > MAX_HEADER_FIELDS:
            self._refuse(_HEADERS_TOO_LARGE)
            raise _StopParsing
        self._in_headers, self._header_bytes = False, 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        self._idle_seconds = 0
        if self.pipeline or self.flow.read_paused:
            super().on_response_complete()
        else:  # the periodic check stands in for the keep-alive timer that uvicorn would start
            self.server_state.total_requests += 1
            if not self._in_headers:
                self._idle_limit = self._keep_alive_seconds

    def resume_writing(self) -> None:
        self._unread_seconds = 0
        self._release_transfer()
        super().resume_writing()

    def send_400_response(self, msg: str) -> None:
        if not self.transport.is_closing():  # uvicorn takes _StopParsing for a malformed request
            super().send_400_response(msg)

    @property
    def _answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _check_timeouts(self) -> None:
        self._timer = self.loop.call_later(self._interval, self._check_timeouts)
        if self.transport.get_write_buffer_size():
            if self._unread_seconds >= self._settings.send_timeout_seconds:
                self.transport.abort()
            self._unread_seconds += self._interval
            return
        self._unread_seconds = 0
        if self._answering:
            return
        if self._idle_seconds < self._idle_limit:
            self._idle_seconds += self._interval
        elif self._in_headers:
            seconds = self._settings.describe("request_timeout_seconds")
            self._refuse(
                HttpRefusal(408, LimitExceeded.code, f"The headers took over {seconds} seconds to come.")
            )
        else:
            self.transport.close()

    def _refuse(self, refusal: HttpRefusal) -> None:
        """Close the connection, with an answer unless that would land inside another one."""
        if self._answering:
            self.transport.abort()
        elif not self.transport.is_closing():
            self.transport.writelines(_encode(refusal.reply(), (b"connection", b"close")))
            self.transport.close()
