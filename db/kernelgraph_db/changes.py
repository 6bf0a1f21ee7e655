"""Listens for PostgreSQL's notifications of writes, and tracks whether any may have been missed."""

import asyncio
import logging
import time
from collections.abc import Callable

import asyncpg

from kernelgraph_db.connections import connect
from kernelgraph_db.database import CHANGES_CHANNEL
from kernelgraph_db.pools import CONNECT_ERRORS, connect_failure

_PING_SECONDS = 0.25
# A ping's answer comes after every earlier notification, so the channel is trusted this long after it.
_TRUST_SECONDS = 0.9
_TIMEOUT_SECONDS = 5

logger = logging.getLogger(__name__)


class ChangeListener:
    """Calls `on_change` after each write, or `on_tagged_change` if it is given and the write has tags."""

    def __init__(
        self,
        url: str,
        on_change: Callable[[], None],
        on_tagged_change: Callable[[list[str]], None] | None = None,
    ) -> None:
        self._url = url
        self._on_change = on_change
        self._on_tagged_change = on_tagged_change
        self._trusted_until = 0.0

    @property
    def live(self) -> bool:
        """True while the notification of every write older than a second is known to have arrived."""
        return time.monotonic() < self._trusted_until

    async def run(self) -> None:
        """Listen until cancelled. asyncpg never reconnects by itself."""
        reported = False
        while True:
            try:
                await self._listen()
            except (*CONNECT_ERRORS, asyncpg.InternalClientError) as error:
                if self._trusted_until or not reported:
                    cause = connect_failure(error)
                    logger.warning("Lost the channel of changes, so responses are not cached: %s", cause)
                reported = True
            self._trusted_until = 0.0
            await asyncio.sleep(_PING_SECONDS)

    def _notified(self, _connection: object, _pid: int, _channel: str, payload: object) -> None:
        if payload and self._on_tagged_change:
            self._on_tagged_change(str(payload).split())
        else:
            self._on_change()

    async def _listen(self) -> None:
        connection = await connect(self._url, name="kernelgraph listener", command_timeout=_TIMEOUT_SECONDS)
        try:
            await connection.add_listener(CHANGES_CHANNEL, self._notified)
            self._on_change()  # Anything may have happened while nobody listened.
            while True:
                asked = time.monotonic()
                await connection.execute("select")
                self._trusted_until = asked + _TRUST_SECONDS
                await asyncio.sleep(_PING_SECONDS)
        finally:
            connection.terminate()
