"""What attestations and replies have in common."""

from typing import Literal, TypedDict

from kernelgraph_db.pools import Transaction


class PostRow(TypedDict):
    """What moderation needs of an attestation or a reply."""

    id: int
    run_id: int
    author_id: int
    state: str


def post_in(table: Literal["attestations", "replies"]) -> dict[str, str]:
    """The columns of a PostRow."""
    return {name: f"{table}.{name}" for name in PostRow.__annotations__}


async def lock_published_by(
    tx: Transaction, table: Literal["attestations", "replies"], person_id: int
) -> list[PostRow]:
    """What a person's live accounts have published, held until the transaction ends."""
    return await tx.fetch(
        f"""
        select id, run_id, author_id, state from {table}
        where state = 'PUBLISHED'
            and author_id in (select id from users where person_id = $1 and deleted_at is null)
        order by id for no key update
        """,
        person_id,
    )
