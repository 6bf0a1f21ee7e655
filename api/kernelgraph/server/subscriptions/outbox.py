"""Sends a connection's messages in turn, within the worker's budget for unread output."""

import asyncio
from collections.abc import Awaitable, Callable

from starlette.types import Scope

from kernelgraph.server.http.transfers import SMALL_BODY_BYTES, Transfer, TransferBudget
from kernelgraph.workflows.errors import Unavailable


class Outbox:
    def __init__(self, scope: Scope, write: Callable[[bytes], Awaitable[None]]) -> None:
        """`write` returns when the message has left this process."""
        self._budget: TransferBudget = scope["state"]["admission"].unsent
        self._disconnect = scope["state"].get("disconnect")
        self._write = write
        self.writing = asyncio.Lock()

    async def send(self, message: bytes) -> None:
        transfer = Transfer(self._disconnect)
        if len(message) > SMALL_BODY_BYTES and not self._budget.reserve(transfer, len(message)):
            raise Unavailable("The service has no room for so large an answer. Try again shortly.")
        try:
            async with self.writing:
                await self._write(message)
        finally:
            self._budget.release(transfer)
