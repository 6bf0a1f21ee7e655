"""The tolerances that curators gave to protocols."""

from collections.abc import Sequence

from kernelgraph_db.database import Session


def newest(protocol_digest: str) -> str:
    """SQL for a protocol's newest tolerance, which is null if it has none."""
    return f"""(
        select tolerance from tolerances where protocol_digest = {protocol_digest}
        order by publication desc limit 1
    )"""


async def current(session: Session, protocol_digests: Sequence[str]) -> dict[str, float]:
    """The newest tolerance of each of these protocols that has one."""
    rows = await session.fetch(
        f"select asked, {newest('asked')} from unnest($1::text[]) asked", protocol_digests
    )
    return {digest: tolerance for digest, tolerance in rows if tolerance is not None}
