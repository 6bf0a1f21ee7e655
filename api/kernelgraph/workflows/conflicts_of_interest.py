"""Staff do not decide what concerns themselves. An admin may, and the audit log then says so.

`interested` holds the people whom a matter concerns. It goes by person, so a new account changes nothing.
"""

from collections.abc import Collection

from kernelgraph.domain.audit_actions import OwnMatter
from kernelgraph.workflows.actors import Actor, StaffRole


def may_decide(actor: Actor | None, interested: Collection[int]) -> bool:
    """Whether this rule lets the caller decide. The role that the decision needs is checked elsewhere."""
    return actor is not None and (actor.person_id not in interested or actor.holds(StaffRole.ADMIN))


def audit_data(actor: Actor, interested: Collection[int]) -> OwnMatter | None:
    """What the audit event of an allowed decision carries."""
    return OwnMatter() if actor.person_id in interested else None
