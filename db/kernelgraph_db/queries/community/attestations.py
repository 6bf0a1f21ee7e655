"""Attestations: what people found when they tried a run themselves."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from kernelgraph_db.change_tags import only_runs
from kernelgraph_db.database import Session, Transaction
from kernelgraph_db.paging import Key, Listing
from kernelgraph_db.queries.community.attestation_counts import PUBLISHED, STANCES
from kernelgraph_db.queries.community.posts import PostRow


class AttestationRow(PostRow):
    type: str
    body: str
    evidence_url: str | None
    environment_summary: str | None
    observed: str | None
    agreement: str | None
    verdict: str | None
    ratio: float | None
    moderation_reason: str | None
    created_at: datetime


class SummaryRow(TypedDict):
    run_id: int
    reproduced: int
    could_not_reproduce: int
    regression_observed: int
    median_ratio: float | None


_NEWEST_FIRST = Listing(
    "attestations",
    "attestations.*",
    "attestations",
    (Key("attestations.id", "bigint"),),
    descending=True,
    row=AttestationRow,
)
PUBLISHED_ON_RUN = _NEWEST_FIRST._replace(where=(PUBLISHED,), parent=Key("run_id", "bigint", is_run=True))
PUBLISHED_BY_AUTHOR = PUBLISHED_ON_RUN._replace(parent=Key("author_id", "bigint"))


def matching(
    *,
    state: str | None = None,
    type: str | None = None,
    verdict: str | None = None,
    run_id: int | None = None,
    author_id: int | None = None,
    author_ids: tuple[int, ...] | None = None,
) -> Listing[AttestationRow]:
    """Attestations in any state, newest first."""
    return (
        _NEWEST_FIRST.filter("state = {}", state)
        .filter("type = {}", type)
        .filter("verdict = {}", verdict)
        .filter("run_id = {}", run_id)
        .filter("author_id = {}", author_id)
        .filter("author_id = any({}::bigint[])", author_ids)
    )


async def by_ids(session: Session, ids: Sequence[int]) -> list[AttestationRow]:
    return await session.fetch("select * from attestations where id = any($1::bigint[])", ids)


async def summaries(session: Session, run_ids: Sequence[int]) -> list[SummaryRow]:
    """How many people take each stance on each run. A run that nobody attested has no row."""
    return await session.fetch(
        f"""{only_runs("$1")}
        select run_id, {STANCES}
        from attestation_stances
        where run_id = any($1::bigint[])
        group by run_id
        """,
        run_ids,
    )


async def lock(tx: Transaction, attestation_id: int) -> AttestationRow | None:
    """The attestation as the last writer left it, held until the transaction ends."""
    return await tx.fetchrow("select * from attestations where id = $1 for no key update", attestation_id)


async def set_state(tx: Transaction, attestation_id: int, state: str, reason: str | None = None) -> None:
    await tx.execute(
        """
        update attestations set state = $2, moderation_reason = coalesce($3, moderation_reason)
        where id = $1
        """,
        attestation_id,
        state,
        reason,
    )


async def hide(tx: Transaction, ids: Sequence[int], reason: str) -> None:
    await tx.execute(
        "update attestations set state = 'HIDDEN', moderation_reason = $2 where id = any($1::bigint[])",
        ids,
        reason,
    )
