"""How far a measured value may lie from a published one and still agree."""

from collections.abc import Sequence

from kernelgraph.domain.reproduction.agreement import DEFAULT_TOLERANCE
from kernelgraph_db.database import Session
from kernelgraph_db.queries.catalog import tolerances


async def tolerances_of(session: Session, protocol_digests: Sequence[str]) -> dict[str, float]:
    return dict.fromkeys(protocol_digests, DEFAULT_TOLERANCE) | await tolerances.current(
        session, protocol_digests
    )


async def tolerance_of(session: Session, protocol_digest: str) -> float:
    return (await tolerances_of(session, [protocol_digest]))[protocol_digest]
