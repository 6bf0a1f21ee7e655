"""How closely a measurement must match under each protocol."""

from strawberry import ID

from kernelgraph.domain.ids import key_of
from kernelgraph.domain.reproduction.agreement import DEFAULT_TOLERANCE
from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import attribute, input_type, object_type
from kernelgraph.graph.mutations import UserError, mutation, user_errors
from kernelgraph.graph.stored.declarations import column, extends
from kernelgraph.graph.subjects.catalog.protocols import Protocol
from kernelgraph.workflows.evidence import tolerances
from kernelgraph_db.queries.catalog.tolerances import newest


@extends(Protocol)
class _Tolerance:
    tolerance: float = column(
        f"coalesce({newest('{key}')}, {DEFAULT_TOLERANCE})",
        "The fraction by which a new measurement may differ from a run's and still agree: 0.1 by default.",
    )


@input_type
class SetToleranceInput:
    """A protocol's new tolerance."""

    protocol: ID = attribute("The protocol's id or digest.")
    tolerance: float = attribute("A fraction from 0 to below 1, as in 0.05 for 5%.")
    reason: str = attribute("Why, for the audit log.")


@object_type
class ProtocolPayload:
    """The outcome of setting a tolerance."""

    protocol: Protocol | None = attribute("The protocol as it is now.", default=None)
    user_errors: list[UserError] = user_errors()


@mutation
async def set_tolerance(info: Info, input: SetToleranceInput) -> ProtocolPayload | None:
    """Set the tolerance for later reruns and attestations. Earlier ones keep theirs. For curators."""
    context, digest = info.context, key_of(input.protocol, "Protocol") or input.protocol.strip()
    await tolerances.set_tolerance(context.services, context.actor, digest, input.tolerance, input.reason)
    return ProtocolPayload(protocol=Protocol.of(digest))
