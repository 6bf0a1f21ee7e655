"""Storing a protocol's tolerance."""

from kernelgraph_db.pools import Transaction


async def insert(tx: Transaction, protocol_digest: str, tolerance: float, publication: int) -> bool:
    """False when no protocol has this digest."""
    stored = await tx.fetchval(
        """
        insert into tolerances (protocol_digest, tolerance, publication)
        select digest, $2, $3 from protocols where digest = $1
        returning true
        """,
        protocol_digest,
        tolerance,
        publication,
    )
    return bool(stored)
