"""One HTTP connection: the limits that only the server can apply."""

import asyncio
import socket
from collections.abc import Iterable
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from kernelgraph.server.http.replies import Header, HttpRefusal
from kernelgraph.server.http.transfers import SMALL_BODY_BYTES
from kernelgraph.settings import Settings
from kernelgraph.workflows.errors import LimitExceeded

MAX_HEADER_BYTES = 64 * 1024
MAX_HEADER_FIELDS = 200
MAX_PIPELINED_REQUESTS = 32
# The system would queue megabytes for each client, and a slow reader would then look like a stalled one.
_SYSTEM_QUEUE_BYTES = 128 * 1024
# Timeouts are counted in periodic checks, which cost a request nothing and do not run while the loop is busy.
_CHECKS_PER_TIMEOUT = 4

_MALFORMED = "Invalid HTTP request received."
_HEADERS_TOO_LARGE = HttpRefusal(
    431,
    LimitExceeded.code,
    f"A request's URL and headers may have {MAX_HEADER_BYTES:,} bytes and {MAX_HEADER_FIELDS} fields. "
    "Send a long query with POST.",
)


class _StopParsing(Exception):
    pass


def _lines(headers: Iterable[Header]) -> bytes:
    return b"".join(b"%s: %s\r\n" % header for header in headers) + b"\r\n"


class _HeadWithBody:
    """Stands in for a response's transport at first, to send its head and its body in one system call.

    A small response waits for the end of this turn of the event loop. Each write wakes a client, and those
    cost less together than between the work on other requests.
    """

    def __init__(self, cycle: RequestResponseCycle, loop: asyncio.AbstractEventLoop) -> None:
        self._cycle = cycle
        self._loop = loop
        self._transport = cycle.transport
        self._held: list[bytes] = []

    def write(self, data: bytes) -> None:
        cycle, is_head = self._cycle, not self._held
        self._held.append(data)
        if is_head and cycle.expected_content_length:
            return
        cycle.transport = self._transport
        if is_head or cycle.expected_content_length or len(data) > SMALL_BODY_BYTES or not cycle.keep_alive:
            self.flush()
        else:
            self._loop.call_soon(self.flush)

    def flush(self) -> None:
        held, self._held = self._held, []
        if held and not self._transport.is_closing():
            self._transport.writelines(held)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class BoundedConnection(HttpToolsProtocol):
    """uvicorn's protocol, which by itself waits for a client forever and buffers whatever it sends.

    A response may stay open and silent for any time. Its request's state has `disconnect`, a function that
    drops the connection along with its unsent output, and `stopping`, an event that is set when the server
    shuts down. It has `received` once the whole request is there.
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
        self._idle_limit = self._request_seconds = settings.request_timeout_seconds
        self._unread_seconds = 0.0
        self._started: RequestResponseCycle | None = None
        self._output: _HeadWithBody | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.app_state = {**self.app_state, "disconnect": transport.abort, "stopping": self._stopping}
        if hasattr(socket, "TCP_NOTSENT_LOWAT"):
            connection = transport.get_extra_info("socket")
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _SYSTEM_QUEUE_BYTES)
        self._timer = self.loop.call_later(self._interval, self._check_timeouts)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        # uvicorn tells only the last request of a pipeline, and the running one would write to a dead socket.
        if self._started is not None and not self._started.response_complete:
            self._started.disconnected = True
            self._started.message_event.set()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        self._stopping.set()
        self._flush()
        super().shutdown()

    def handle_websocket_upgrade(self) -> None:
        self._timer.cancel()  # the WebSocket protocol takes over, with pings of its own
        super().handle_websocket_upgrade()

    def data_received(self, data: bytes) -> None:
        self._header_bytes += len(data)
        self._idle_limit = self._request_seconds
        self._unset_keepalive_if_required()
        while data:
            try:
                self.parser.feed_data(data)
                break
            except httptools.HttpParserError:
                self._refuse_malformed()
                return
            except httptools.HttpParserUpgrade as upgrade:
                if self._should_upgrade():
                    self.handle_websocket_upgrade()
                    return
                data = self._decline_upgrade() + data[upgrade.args[0] :]
        if self._header_bytes > MAX_HEADER_BYTES or len(self.headers or ()) > MAX_HEADER_FIELDS:
            self._refuse(_HEADERS_TOO_LARGE)

    def _decline_upgrade(self) -> bytes:
        """The request's head without its offer of another protocol, such as h2c, for a new parser.

        The one that saw the offer has skipped the body, which it takes to be in that protocol.
        """
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        fields = _lines(header for header in self.headers if header[0] != b"upgrade")
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn does
        return b"%s %s HTTP/%s\r\n%s" % (method, self.url, version, fields)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._started = cycle
        if cycle.scope["method"] != "HEAD":
            self._output = _HeadWithBody(cycle, self.loop)
            cycle.transport = self._output  # type: ignore[assignment]
        super()._start_asgi_task(cycle, app)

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
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self.headers = []  # or uvicorn would add the trailers to the request's headers
        elif self.parser.get_method() == b"CONNECT":  # an upgrade that has no offer to decline
            raise _StopParsing
        elif self._should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self.scope["state"]["received"] = True
            super().on_message_complete()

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
        super().resume_writing()

    @property
    def _answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _flush(self) -> None:
        """Write a finished response now, since the connection is about to close."""
        if self._output is not None and not self._answering:
            self._output.flush()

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
            self._flush()
            reply = refusal.reply()
            fields = _lines([*reply.headers, (b"connection", b"close")])
            self.transport.write(STATUS_LINE[reply.status] + fields + reply.body)
            self.transport.close()

    def _refuse_malformed(self) -> None:
        if not self.transport.is_closing():  # a refusal stops the parser too
            self.logger.warning(_MALFORMED)
            self._flush()
            self.send_400_response(_MALFORMED)
