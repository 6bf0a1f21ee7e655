"""Setting a protocol's tolerance."""

from kernelgraph.domain.audit_actions import AuditAction, ToleranceSet
from kernelgraph.workflows import audit
from kernelgraph.workflows.actors import Actor, StaffRole, require
from kernelgraph.workflows.errors import invalid, not_found
from kernelgraph.workflows.evidence.publications import publication
from kernelgraph.workflows.inputs import required_text
from kernelgraph.workflows.services import Services
from kernelgraph_db.queries.evidence import tolerances


async def set_tolerance(
    services: Services, actor: Actor | None, protocol_digest: str, tolerance: float, reason: str
) -> None:
    """Later measurements are judged by it. Stored agreements keep their own, so no level changes."""
    actor = require(actor, StaffRole.CURATOR)
    if not 0 <= tolerance < 1:
        raise invalid("Give the tolerance as a fraction from 0 to below 1, as in 0.05 for 5%.", "tolerance")
    reason = required_text(reason, "reason", services.settings.max_note_length)
    async with publication(services, actor) as p:
        if not await tolerances.insert(p.tx, protocol_digest, tolerance, p.id):
            raise not_found("No protocol has this id or digest.", "protocol")
        change = ToleranceSet(tolerance)
        await audit.record(
            p.tx,
            actor,
            AuditAction.PROTOCOL_SET_TOLERANCE,
            f"Protocol:{protocol_digest}",
            f"{change}: {reason}",
            change,
        )
