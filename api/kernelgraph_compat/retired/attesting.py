"""The separate statements that posting an attestation once took."""

from typing import TypedDict

from kernelgraph_db.database import Session, Transaction


class PublishedRunRow(TypedDict):
    manifest: str
    protocol_digest: str
    protocol_manifest: str


async def insert(
    tx: Transaction,
    *,
    run_id: int,
    author_id: int,
    type: str,
    body: str,
    evidence_url: str | None,
    environment_summary: str | None,
    observed: str | None,
    agreement: str | None,
    verdict: str | None,
    ratio: float | None,
) -> int:
    attestation_id: int = await tx.fetchval(
        """
        insert into attestations (
            run_id, author_id, type, body, evidence_url, environment_summary,
            observed, agreement, verdict, ratio
        )
        values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
        returning id
        """,
        run_id,
        author_id,
        type,
        body,
        evidence_url,
        environment_summary,
        observed,
        agreement,
        verdict,
        ratio,
    )
    return attestation_id


async def published_run(session: Session, run_id: int) -> PublishedRunRow:
    """The manifest and protocol of the run that a measurement is compared with."""
    rows: list[PublishedRunRow] = await session.fetch(
        """
        select runs.manifest, comparison_groups.protocol_digest, protocols.manifest as protocol_manifest
        from runs
        join comparison_groups on comparison_groups.id = runs.group_id
        join protocols on protocols.digest = comparison_groups.protocol_digest
        where runs.id = $1
        """,
        run_id,
    )
    return rows[0]
