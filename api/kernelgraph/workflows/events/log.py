"""Appending to the event log."""

from itertools import groupby

from kernelgraph.domain.events import EventData
from kernelgraph.workflows.actors import Actor
from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.events import log


async def append(tx: Transaction, actor: Actor | None, *events: EventData) -> None:
    """Write events in the transaction of the change that they tell of. The actor is not notified of them."""
    actor_id = actor.user_id if actor else None
    for official, alike in groupby(events, lambda event: event.official):
        rows = [log.NewEvent(e.kind, actor_id, e.run_id, e.subject_id, e.to_json()) for e in alike]
        await log.append(tx, rows, official=official)
