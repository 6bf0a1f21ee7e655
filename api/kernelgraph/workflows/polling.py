"""Repeats a worker's background work."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from kernelgraph_db.pools import DatabaseUnavailable

_PAUSE_AFTER_ERROR_SECONDS = 5

logger = logging.getLogger(__name__)


async def poll(work: Callable[[], Awaitable[object]], *, seconds: float, failure: str) -> None:
    """Until cancelled, wait and then work. `failure` is logged with any error but an outage."""
    while True:
        await asyncio.sleep(seconds)
        try:
            await work()
        except DatabaseUnavailable:
            continue  # Requests report the outage, and the work keeps until it ends.
        except Exception:
            logger.exception(failure)
            await asyncio.sleep(_PAUSE_AFTER_ERROR_SECONDS)
