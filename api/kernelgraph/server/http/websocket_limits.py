"""Limits on one WebSocket that only the server can apply: the size of a message, and unread output."""

import asyncio
import logging
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

from kernelgraph.server.http.transfers import SMALL_BODY_BYTES
from kernelgraph.settings import Settings

MAX_MESSAGE_BYTES = SMALL_BODY_BYTES
_MAX_FRAMES_IN_A_MESSAGE = 1000

# The libraries' notes on each connection repeat the access log, and add the query string.
_logger = logging.getLogger(__name__)
_logger.setLevel(logging.WARNING)


class BoundedWebSocket(WebSocketsSansIOProtocol):
    """uvicorn's protocol, which by itself keeps unread output for as long as the client likes."""

    def __init__(self, settings: Settings, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.logger = self.conn.logger = _logger
        self._send_timeout = settings.send_timeout_seconds
        self._unread: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.transport.set_write_buffer_limits(0)

    def connection_lost(self, exc: Exception | None) -> None:
        self.resume_writing()
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        self._unread = self.loop.call_later(self._send_timeout, self.transport.abort)
        super().pause_writing()

    def resume_writing(self) -> None:
        if self._unread is not None:
            self._unread.cancel()
        super().resume_writing()

    def handle_cont(self, event: Frame) -> None:
        if len(self.frames) < _MAX_FRAMES_IN_A_MESSAGE:
            super().handle_cont(event)
        else:
            self.transport.abort()  # empty frames never reach the limit in bytes

    def handle_ping(self) -> None:
        if self.writable.is_set():
            super().handle_ping()
        else:
            self.conn.data_to_send()  # drop the pong, or pings would fill the buffer

    def shutdown(self) -> None:
        super().shutdown()
        if self.transport.get_write_buffer_size():
            self.transport.abort()

    async def send(self, message: Any) -> None:
        """Return once the system has taken the message, so that the caller knows what is still in memory."""
        await super().send(message)
        await self.writable.wait()
