"""A session for subscribers, many of whom ask the same of one event."""

from dataclasses import dataclass, field
from typing import Any

from kernelgraph_db.batching import Batcher
from kernelgraph_db.database import Reader, Session
from kernelgraph_db.pools import Row


@dataclass(frozen=True)
class _Statement:
    query: str
    # Arguments can be lists, so statements are compared by how these are written.
    written: str
    arguments: tuple[Any, ...] = field(compare=False)


async def _run(session: Session, statement: _Statement, _: list[None]) -> dict[None, list[Row]]:
    return {None: await session.fetch(statement.query, *statement.arguments)}


def sharing_statements(session: Session) -> Session:
    """A session that runs the identical statements of one moment once."""
    batcher = Batcher()

    async def fetch(query: str, /, *arguments: Any) -> list[Row]:
        return list(
            await batcher.submit(_run, (session, _Statement(query, repr(arguments), arguments)), None)
        )

    return Reader(fetch)
