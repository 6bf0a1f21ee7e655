"""Registered runners and their public keys."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.paging import Key, objects
from kernelgraph_db.pools import Transaction
from kernelgraph_db.selecting.tables import table_of


class RunnerRow(TypedDict):
    id: int
    name: str
    operator: str
    public_key: str
    registered_at: datetime
    revoked_at: datetime | None
    revocation_reason: str | None


_COLUMNS = "id, name, operator, public_key, registered_at, revoked_at, revocation_reason"

RUNNER = table_of("runners")
NEWEST_FIRST = objects("runners", "runners n", Key("n.id", "bigint"), gives={"runners": "n"}, descending=True)


async def by_ids(session: Session, ids: Sequence[int]) -> list[RunnerRow]:
    return await session.fetch(f"select {_COLUMNS} from runners where id = any($1::bigint[])", ids)


async def all_runners(session: Session) -> list[RunnerRow]:
    return await session.fetch(f"select {_COLUMNS} from runners order by id")


async def insert(
    tx: Transaction, name: str, operator: str, public_key: str, at: datetime
) -> RunnerRow | None:
    """None when the key is, or ever was, another runner's."""
    return await tx.fetchrow(
        f"""
        insert into runners (name, operator, public_key, registered_at) values ($1, $2, $3, $4)
        on conflict (public_key) do nothing
        returning {_COLUMNS}
        """,
        name,
        operator,
        public_key,
        at,
    )


async def revoke(tx: Transaction, runner_id: int, reason: str, at: datetime) -> RunnerRow | None:
    """None unless the runner exists and was not revoked before."""
    return await tx.fetchrow(
        f"""
        update runners set revoked_at = $3, revocation_reason = $2
        where id = $1 and revoked_at is null
        returning {_COLUMNS}
        """,
        runner_id,
        reason,
        at,
    )


async def is_revoked(session: Session, runner_id: int) -> bool:
    return bool(await session.fetchval("select revoked_at is not null from runners where id = $1", runner_id))
