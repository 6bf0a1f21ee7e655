"""The database and the settings, which every workflow takes."""

import asyncio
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
    queueing: asyncio.Lock = field(default_factory=asyncio.Lock, compare=False)
    events: EventWakeup = field(default_factory=EventWakeup, compare=False)
