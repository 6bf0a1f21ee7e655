"""Finds the new events of many subscribers in one read."""

from collections.abc import Sequence
from uuid import UUID

from kernelgraph_db.database import Session
from kernelgraph_db.queries.events import log, subscriber_reads
from kernelgraph_db.queries.events.log import Audience, EventRow, Selection


async def selected_between(
    session: Session, after: int, end: int, selections: Sequence[Selection]
) -> dict[Selection, list[EventRow]]:
    """The events that each selection takes, private ones included."""
    events = await subscriber_reads.between(session, after, end)
    topics = list({topic for selection in selections for topic in selection.topics})
    rows = await subscriber_reads.topics_between(session, after, end, topics) if topics else []
    about: dict[str, set[int]] = {topic: set() for topic in topics}
    for row in rows:
        for topic in row["topics"]:
            about[topic].add(row["position"])
    by_position = {event["position"]: event for event in events}

    def taken(selection: Selection) -> list[EventRow]:
        positions = [about[topic] for topic in selection.topics]
        found = [by_position[each] for each in sorted(set.intersection(*positions))] if positions else events
        return [event for event in found if selection.kinds is None or event["kind"] in selection.kinds]

    return {selection: taken(selection) for selection in selections}


async def visible(
    session: Session, audience: Audience, batches: Sequence[frozenset[UUID]]
) -> dict[frozenset[UUID], frozenset[UUID]]:
    """Of each batch of ids, those of the events that the audience may see now."""
    rows = await log.by_ids(session, audience, list(frozenset().union(*batches)))
    seen = {row["id"] for row in rows}
    return {batch: batch & seen for batch in batches}
