"""Staff do not decide what concerns themselves. An admin may, and the audit log then says so.

`interested` holds the people whom a decision concerns. It goes by person, not by account.
"""

from collections.abc import Collection

from kernelgraph.domain.audit_actions import ConflictOfInterest
from kernelgraph.workflows.actors import Actor, StaffRole


def may_decide(actor: Actor | None, interested: Collection[int]) -> bool:
    """Whether this rule lets the caller decide. The role that the decision needs is checked elsewhere."""
    return actor is not None and (actor.person_id not in interested or actor.holds(StaffRole.ADMIN))


def audit_data(actor: Actor, interested: Collection[int]) -> ConflictOfInterest | None:
    """What the audit event of an allowed decision carries."""
    return ConflictOfInterest() if actor.person_id in interested else None
