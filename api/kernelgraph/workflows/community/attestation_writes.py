"""Storing attestations. Those that arrive together share a transaction, and so one flush to disk."""

import asyncio
import logging
from dataclasses import dataclass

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


@dataclass(eq=False)
class _Sent:
    """Equal posts are not one, as equal keys of a batch would be."""

    post: Post


async def store(db: Database, post: Post, key: idempotency.Key) -> AttestationRow:
    stored: AttestationRow | None = await db.batcher.submit(_store_together, (db,), _Sent(post))
    return stored or await _store_alone(db, post, key)


async def _store_together(db: Database, sent: list[_Sent]) -> dict[_Sent, AttestationRow | None]:
    """Nothing for a post that was not stored: a repeat, one past its cap, or all if any fails or waits."""
    # Every worker takes people's locks in one order, so two batches cannot deadlock.
    sent = sorted(sent, key=lambda each: each.post.cap.person_id)
    posts = [each.post for each in sent]
    try:
        async with db.transaction(Role.COMMUNITY) as tx:
            try:
                async with asyncio.timeout(_SHARED_WAIT_SECONDS):
                    rows = await attesting.post(tx, posts)
            except Exception as error:
                # Only this is tried again. A commit that fails may yet have gone through.
                raise _RolledBack(type(error).__name__) from error
    except _RolledBack as cause:
        logger.info("A batch of attestations stopped at %s, so each is stored alone", cause)
        return {}
    return dict(zip(sent, rows, strict=True))


async def _store_alone(db: Database, post: Post, key: idempotency.Key) -> AttestationRow:
    async with db.transaction(Role.COMMUNITY) as tx:
        if (first := await key.first_result(tx)) is not None:
            return (await attestations.by_ids(tx, [first]))[0]
        [row] = await attesting.post(tx, [post])
        if row is None:
            raise await quotas.refusal(tx, post.cap)
        return row
