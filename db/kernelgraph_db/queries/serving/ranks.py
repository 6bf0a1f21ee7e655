"""What the ranks of serving runs follow from, and storing them."""

from collections.abc import Mapping
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.pools import Transaction


class EntrantRow(TypedDict):
    digest: str
    group_key: str
    throughput: float | None
    retracted: bool
    superseded: bool


async def entrants(session: Session) -> list[EntrantRow]:
    return await session.fetch(
        """
        select digest, group_key, throughput, retracted_at is not null as retracted,
            digest in (select supersedes from serving_runs where supersedes is not null) as superseded
        from serving_runs
        """
    )


async def store(tx: Transaction, ranks: Mapping[str, int | None]) -> None:
    await tx.execute(
        """
        update serving_runs t set rank = due.rank from unnest($1::text[], $2::integer[]) as due (digest, rank)
        where due.digest = t.digest and t.rank is distinct from due.rank
        """,
        list(ranks),
        list(ranks.values()),
    )
