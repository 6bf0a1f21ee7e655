"""Runners: listing, registering and revoking them."""

from datetime import datetime
from typing import Annotated

from strawberry import ID

from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import Sql, attribute, field, field_of, input_type, object_type
from kernelgraph.graph.ids import row_of
from kernelgraph.graph.mutations import UserError, mutation, user_errors
from kernelgraph.graph.pagination import Connection
from kernelgraph.graph.retries import idempotency_key_field
from kernelgraph.graph.roots import Node, Query
from kernelgraph.graph.stored.declarations import column, lists, public_node, stored_type
from kernelgraph.graph.stored.objects import Stored
from kernelgraph.workflows.evidence import runners as workflow
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.evidence import runners as queries


@stored_type(queries.RUNNER)
class Runner(Stored, Node):
    """A machine that an admin trusts to rerun kernels under controlled conditions."""

    name: str = column("runners.name", "What the admin called it.")
    operator: str = column(
        "runners.operator", "Who runs it. A run is REPLICATED only by runners of different operators."
    )
    public_key: str = column(
        "runners.public_key", "Its Ed25519 key in PEM, with which anyone can check its envelopes."
    )
    registered_at: datetime = column("runners.registered_at", "When it was registered.")
    revoked_at: datetime | None = column(
        "runners.revoked_at", "When it was revoked, which voids all of its reruns."
    )
    revocation_reason: str | None = column("runners.revocation_reason", "Why it was revoked.")

    @field
    @staticmethod
    def viewer_can_revoke(
        info: Info, revoked_at: Annotated[datetime | None, Sql("runners.revoked_at")]
    ) -> bool:
        """Whether the caller may revoke it now."""
        return workflow.can_revoke(info.context.actor, revoked_at)


public_node(Runner)


@field_of(Query)
@lists(Connection[Runner])
def runners() -> Objects:
    """Every runner that was ever registered, newest first."""
    return queries.NEWEST_FIRST


@object_type
class RunnerPayload:
    """The outcome of registering or revoking a runner."""

    runner: Runner | None = attribute("The runner as it is now.", default=None)
    user_errors: list[UserError] = user_errors()


@input_type
class RegisterRunnerInput:
    """A new runner. All of it is public."""

    name: str = attribute("What to call it.")
    operator: str = attribute("Who runs it. Names that differ only in case or spacing are one operator.")
    public_key: str = attribute("Its Ed25519 public key in PEM. A key can be registered only once, ever.")
    idempotency_key: str | None = idempotency_key_field()


@mutation
async def register_runner(info: Info, input: RegisterRunnerInput) -> RunnerPayload | None:
    """Trust a key to sign reruns. For admins."""
    context = info.context
    row = await workflow.register_runner(
        context.services,
        context.actor,
        input.name,
        input.operator,
        input.public_key,
        idempotency_key=input.idempotency_key,
    )
    return RunnerPayload(runner=Runner.with_record(row))


@input_type
class RevokeRunnerInput:
    """The runner to revoke, and why."""

    runner: ID = attribute("The runner's id.")
    reason: str = attribute("Why. It is public.")


@mutation
async def revoke_runner(info: Info, input: RevokeRunnerInput) -> RunnerPayload | None:
    """Void all of a runner's reruns, for good. Evidence levels follow at once. For admins."""
    runner_id = row_of(input.runner, "Runner")
    row = await workflow.revoke_runner(info.context.services, info.context.actor, runner_id, input.reason)
    return RunnerPayload(runner=Runner.with_record(row))
