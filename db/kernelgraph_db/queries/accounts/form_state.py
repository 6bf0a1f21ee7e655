"""Encrypted state of the pages' forms: first responses, drafts and attached files."""

from datetime import timedelta

from kernelgraph_db.pools import Transaction

# The quota of those who are not signed in. Any other is an account's id.
ANONYMOUS = 0


async def reserve(tx: Transaction, key_hash: bytes, lifetime: timedelta) -> bool:
    """Add a row without content, unless the key has a live one."""
    query = """
        insert into form_state (key_hash, expires_at) values ($1, now() + $2)
        on conflict (key_hash) do update set content = null, expires_at = excluded.expires_at
            where form_state.expires_at <= now()
        returning true
    """
    return bool(await tx.fetchval(query, key_hash, lifetime))


async def put(
    tx: Transaction, key_hash: bytes, content: bytes, lifetime: timedelta, quota: int | None
) -> None:
    query = """
        insert into form_state (key_hash, content, expires_at, quota) values ($1, $2, now() + $3, $4)
        on conflict (key_hash) do update set content = excluded.content, expires_at = excluded.expires_at
    """
    await tx.execute(query, key_hash, content, lifetime, quota)


async def content(tx: Transaction, key_hash: bytes) -> bytes | None:
    query = "select content from form_state where key_hash = $1 and expires_at > now()"
    found: bytes | None = await tx.fetchval(query, key_hash)
    return found


async def delete(tx: Transaction, key_hash: bytes) -> None:
    await tx.execute("delete from form_state where key_hash = $1", key_hash)


async def delete_expired(tx: Transaction) -> None:
    query = """
        delete from form_state
        where key_hash in (select key_hash from form_state where expires_at <= now() for update skip locked)
    """
    await tx.execute(query)


async def evict(tx: Transaction, quota: int, most_bytes: int) -> None:
    """Fit a quota's rows, of at least 4 kB each, into its size.

    An account loses its oldest. The anonymous lose the largest, so that a few uploads push out no text.
    """
    query = """
        delete from form_state where key_hash in (
            select key_hash from form_state join (
                select key_hash, sum(greatest(length(content), 4096)) over (
                    order by case when quota = $3 then greatest(length(content), 4096) end, expires_at desc
                    rows unbounded preceding
                ) as used
                from form_state where quota = $1
            ) as running using (key_hash)
            where used > $2::bigint for update of form_state skip locked
        )
    """
    await tx.execute(query, quota, most_bytes, ANONYMOUS)
