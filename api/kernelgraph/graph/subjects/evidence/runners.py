"""Runners: listing, registering and revoking them."""

from datetime import datetime

import strawberry
from strawberry import ID

from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, field, field_of, input_type, object_type
from kernelgraph.graph.ids import row_number, row_of
from kernelgraph.graph.mutations import UserError, mutation, user_errors
from kernelgraph.graph.pagination import After, Before, Connection, First, Last, connection
from kernelgraph.graph.retries import idempotency_key_field
from kernelgraph.graph.roots import Node, Query, node_loader
from kernelgraph.graph.row_loaders import objects_by_id
from kernelgraph.workflows.evidence import runners as workflow
from kernelgraph_db.queries.evidence import runners as queries
from kernelgraph_db.queries.evidence.runners import RunnerRow


@object_type
class Runner(Node):
    """A machine that an admin trusts to rerun kernels under controlled conditions."""

    row_id: strawberry.Private[int]
    name: str = attribute("What the admin called it.")
    operator: str = attribute("Who runs it. A run is REPLICATED only by runners of different operators.")
    public_key: str = attribute("Its Ed25519 key in PEM, with which anyone can check its envelopes.")
    registered_at: datetime = attribute("When it was registered.")
    revoked_at: datetime | None = attribute("When it was revoked, which voids all of its reruns.")
    revocation_reason: str | None = attribute("Why it was revoked.")

    def key(self) -> int:
        return self.row_id

    @field
    def viewer_can_revoke(self, info: Info) -> bool:
        """Whether the caller may revoke it now."""
        return workflow.can_revoke(info.context.actor, self.revoked_at)


def _runner(row: RunnerRow) -> Runner:
    return Runner(
        row_id=row["id"],
        name=row["name"],
        operator=row["operator"],
        public_key=row["public_key"],
        registered_at=row["registered_at"],
        revoked_at=row["revoked_at"],
        revocation_reason=row["revocation_reason"],
    )


_runners = objects_by_id(queries.by_ids, _runner)


async def load_runner(context: Context, runner_id: int) -> Runner:
    return await context.load_existing(_runners, runner_id)


@node_loader("Runner")
async def _runner_node(context: Context, key: str) -> Runner | None:
    number = row_number(key)
    return None if number is None else await context.load(_runners, number)


@field_of(Query)
def runners(
    info: Info, first: First = None, after: After = None, last: Last = None, before: Before = None
) -> Connection[Runner]:
    """Every runner that was ever registered, newest first."""
    return connection(info, queries.NEWEST_FIRST, _runner, first, after, last, before)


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
    return RunnerPayload(runner=_runner(row))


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
    return RunnerPayload(runner=_runner(row))
