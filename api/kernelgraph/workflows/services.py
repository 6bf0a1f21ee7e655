"""The database and the settings, which every workflow takes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from kernelgraph.settings import Settings
from kernelgraph.workflows.events.wakeup import EventWakeup
from kernelgraph_db.database import Database


@dataclass(frozen=True)
class Services:
    db: Database
    settings: Settings
    # Where this process's publications wait for each other, without holding a connection.
    publishing: asyncio.Lock = field(default_factory=asyncio.Lock, compare=False)
    # The same for its updates of the rerun queue.
    queueing: asyncio.Lock = field(default_factory=asyncio.Lock, compare=False, kw_only=True)
    events: EventWakeup = field(default_factory=EventWakeup, compare=False)


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Services]:
    """Open the migrated database that `settings.database_url` names."""
    if settings.database_url is None:
        raise ValueError("KERNELGRAPH_DATABASE_URL is not set")
    db = await Database.open(
        settings.database_url,
        pool_size=settings.database_pool_size,
        pooler=settings.database_pooler,
        replica_url=settings.replica_url,
    )
    try:
        yield Services(db, settings)
    finally:
        await db.close()
