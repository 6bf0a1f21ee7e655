"""Storing attestations. Those that arrive together share a transaction, and so one flush to disk."""

import asyncio
import logging

from kernelgraph.workflows import idempotency, quotas
from kernelgraph_db.database import Database, Role
from kernelgraph_db.queries.community import attestations, attesting
from kernelgraph_db.queries.community.attestations import AttestationRow
from kernelgraph_db.queries.community.attesting import Post

# How long a lock that one post waits for may hold up the others.
_SHARED_WAIT_SECONDS = 0.5

logger = logging.getLogger(__name__)


class _RolledBack(Exception):
    pass


async def store(db: Database, post: Post, key: idempotency.Key) -> AttestationRow:
    return await db.batcher.submit(_store_together, post) or await _store_alone(db, post, key)


async def _store_together(db: Database, posts: list[Post]) -> list[AttestationRow | None]:
    """None for each post that was not stored: a repeat, one past its cap, or all if any fails or waits."""
    # Every worker takes people's locks in one order, so two batches cannot deadlock.
    order = sorted(range(len(posts)), key=lambda place: posts[place].cap.person_id)
    try:
        async with db.transaction(Role.COMMUNITY) as tx:
            try:
                async with asyncio.timeout(_SHARED_WAIT_SECONDS):
                    rows = await attesting.post(tx, [posts[place] for place in order])
            except Exception as error:
                # Only this is tried again. A commit that fails may yet have gone through.
                raise _RolledBack(type(error).__name__) from error
    except _RolledBack as cause:
        logger.info("A batch of attestations stopped at %s, so each is stored alone", cause)
        return [None] * len(posts)
    by_place = dict(zip(order, rows, strict=True))
    return [by_place[place] for place in range(len(posts))]


async def _store_alone(db: Database, post: Post, key: idempotency.Key) -> AttestationRow:
    async with db.transaction(Role.COMMUNITY) as tx:
        if (first := await key.first_result(tx)) is not None:
            return (await attestations.by_ids(tx, [first]))[0]
        [row] = await attesting.post(tx, [post])
        if row is None:
            raise await quotas.refusal(tx, post.cap)
        return row
