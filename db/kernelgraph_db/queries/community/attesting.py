"""Posting an attestation: one statement reads what it is judged against, and one stores it."""

from typing import NamedTuple, TypedDict

from kernelgraph_db.database import Session
from kernelgraph_db.queries.catalog import runs, tolerances
from kernelgraph_db.queries.community.attestations import AttestationRow
from kernelgraph_db.queries.quotas import Cap


class AttestedRunRow(TypedDict):
    id: int
    manifest: str
    protocol_manifest: str
    tolerance: float | None


class NewAttestation(NamedTuple):
    run_id: int
    author_id: int
    type: str
    body: str
    evidence_url: str | None
    environment_summary: str | None
    observed: str | None
    agreement: str | None
    verdict: str | None
    ratio: float | None


_ATTESTED_RUN = f"""
    select r.id, r.manifest, {tolerances.newest("g.protocol_digest")} as tolerance,
        (select manifest from protocols where digest = g.protocol_digest) as protocol_manifest
    from {runs._REFERENCES}
    cross join lateral (select * from runs where id = named.id limit 1) r
    cross join lateral (select * from comparison_groups where id = r.group_id limit 1) g
"""
_POST = f"""
    with posted as (
        insert into attestations ({", ".join(NewAttestation._fields)})
        select $1, $2, $3, $4, $5, $6, $7, $8, $9, $10 where spend_quota($11, $12, $13)
        returning *
    ), logged as (
        insert into events (kind, actor_id, run_id, subject_id, data)
        select $14, author_id, run_id, id, $15 from posted
    )
    select * from posted
"""


async def attested_run(session: Session, reference: runs.Reference) -> AttestedRunRow | None:
    """The one run that a reference names, with its protocol and the tolerance that curators gave to that."""
    return await session.fetchrow(_ATTESTED_RUN, [reference.prefix], [reference.uuid])


async def post(
    session: Session, new: NewAttestation, cap: Cap, event_kind: str, event_data: str
) -> AttestationRow | None:
    """Count the attestation, store it, and append the event about it. At the cap, do nothing."""
    return await session.fetchrow(_POST, *new, *cap, event_kind, event_data)
