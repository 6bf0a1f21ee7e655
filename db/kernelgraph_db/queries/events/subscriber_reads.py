"""A short stretch of the event log, read once for many subscribers. Nothing here checks visibility."""

from collections.abc import Sequence
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.queries.events.log import COLUMNS, EventRow


class TopicRow(TypedDict):
    position: int
    topics: list[str]


async def between(session: Session, after: int, end: int) -> list[EventRow]:
    query = f"select {COLUMNS} from events where position > $1 and position <= $2 order by position"
    return await session.fetch(query, after, end)


async def topics_between(session: Session, after: int, end: int, topics: Sequence[str]) -> list[TopicRow]:
    """Which of these topics each event is about."""
    return await session.fetch(
        """
        select position, array_agg(topic) as topics from event_topics
        where topic = any($3::text[]) and position > $1 and position <= $2 group by position
        """,
        after,
        end,
        topics,
    )
