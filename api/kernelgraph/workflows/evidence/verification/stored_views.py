"""Checks the stored copies of views against the manifests and ranks that they come from."""

from collections.abc import AsyncIterator, Iterable

from asyncpg import DataError

from kernelgraph_db.database import Session
from kernelgraph_db.queries.evidence import contests, stored_views


def check_contests(session: Session) -> AsyncIterator[str]:
    return _faults(session, contests.TABLES)


def check_search_facts(session: Session) -> AsyncIterator[str]:
    """All the other tables, so that a new one cannot go unchecked."""
    return _faults(session, (table for table in stored_views.KEYS if table not in contests.TABLES))


async def _faults(session: Session, tables: Iterable[stored_views.Table]) -> AsyncIterator[str]:
    for table in tables:
        try:
            keys = await stored_views.wrong_keys(session, table)
        except DataError as error:
            raise ValueError(str(error)) from error
        for key in keys:
            yield f"{key}: its row of {table} is missing, spare or different"
