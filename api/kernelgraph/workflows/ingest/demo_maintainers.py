"""A made-up maintainer of a made-up project, with a reply, and a claim that waits for a curator."""

from contextlib import suppress

from kernelgraph.domain.community.maintainers import ClaimState
from kernelgraph.workflows.accounts.users import demo_actor
from kernelgraph.workflows.actors import Actor
from kernelgraph.workflows.community.project_claims import claim_project, decide_claim
from kernelgraph.workflows.community.replies import reply_to_attestation
from kernelgraph.workflows.errors import UserError
from kernelgraph.workflows.services import Services

_MAINTAINED, _CLAIMED = "made-up-tiled", "made-up-persistent"


async def add_maintainers(services: Services, staff: Actor, attestation_id: int) -> None:
    """The attestation is on a run of the maintained project. Repeating this adds nothing."""
    maintainer = await demo_actor(services, "demo-maintainer")
    claim_id = await claim_project(services, maintainer, _MAINTAINED, "Made up: I wrote it.", None, "demo")
    with suppress(UserError):  # An interrupted start has approved it already.
        await decide_claim(services, staff, claim_id, ClaimState.APPROVED, "Made up: the commits are theirs.")
    reply = "Made up: thank you. The published figure was taken with the cache flushed."
    await reply_to_attestation(services, maintainer, attestation_id, reply, "demo")

    claimant = await demo_actor(services, "demo-claimant")
    await claim_project(services, claimant, _CLAIMED, "Made up: the newest commits are mine.", None, "demo")
