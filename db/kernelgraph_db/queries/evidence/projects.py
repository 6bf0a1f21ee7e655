"""A curator's correction of a project's name."""

from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.pools import Transaction


class ProjectNameRow(TypedDict):
    digest: str
    slug: str
    name: str


async def find(session: Session, digest_or_slug: str) -> ProjectNameRow | None:
    return await session.fetchrow(
        "select digest, slug, name from projects where digest = $1 or slug = $1", digest_or_slug
    )


async def rename(tx: Transaction, digest: str, name: str) -> None:
    await tx.execute("update projects set name = $2 where digest = $1", digest, name)
