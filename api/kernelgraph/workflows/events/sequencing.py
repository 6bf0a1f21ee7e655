"""Puts committed events into the one order that all readers share."""

from kernelgraph.workflows.polling import poll
from kernelgraph.workflows.services import Services
from kernelgraph_db.database import Role
from kernelgraph_db.queries.events import sequencing

_BATCH = 500
# Polling works behind a pooler and across a restart of PostgreSQL, and gathers busy writers into batches.
_POLL_SECONDS = 0.1


async def catch_up(services: Services) -> int:
    """Place every event that has committed, and give the position at which the log then ends."""
    head = await sequencing.head(services.db.reader)
    if head["waiting"]:
        async with services.events.sequencing:
            while await _place_batch(services) == _BATCH:
                pass
        head = await sequencing.head(services.db.reader)
    services.events.advance(head["position"])
    return head["position"]


async def watch(services: Services) -> None:
    """Until cancelled, place new events and wake whatever waits on `services.events`."""
    await poll(
        lambda: catch_up(services), seconds=_POLL_SECONDS, failure="New events could not be placed in the log"
    )


async def _place_batch(services: Services) -> int:
    async with services.db.transaction(Role.COMMUNITY) as tx:
        placed = await sequencing.place_waiting(tx, _BATCH)
        if placed is None:
            return 0
        await sequencing.distribute(tx, placed)
    services.events.advance(placed["last"])
    return placed["last"] - placed["first"] + 1
