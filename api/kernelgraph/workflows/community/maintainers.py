"""A run's maintainers: its submitter, and the people whose claim on its project is approved."""

from collections.abc import Sequence
from typing import NamedTuple

from kernelgraph.workflows.actors import Actor, may_write
from kernelgraph_db.database import Session
from kernelgraph_db.queries.community import maintainers
from kernelgraph_db.queries.community.maintainers import RunMaintainerRow


class Maintainers(NamedTuple):
    """Rights and labels go by account. A conflict of interest goes by person, and outlives the account."""

    rows: list[RunMaintainerRow]

    @property
    def live_user_ids(self) -> list[int]:
        return [row["user_id"] for row in self.rows if not row["deleted"]]

    @property
    def person_ids(self) -> list[int]:
        return [row["person_id"] for row in self.rows]

    def has_account(self, user_id: int) -> bool:
        return any(row["user_id"] == user_id for row in self.rows)

    def may_speak(self, actor: Actor | None) -> bool:
        """Whether the caller may write as one of them."""
        return may_write(actor) and self.has_account(actor.user_id)


async def maintainers_by_run(session: Session, run_ids: Sequence[int]) -> dict[int, Maintainers]:
    found = {run_id: Maintainers([]) for run_id in run_ids}
    for row in await maintainers.of_runs(session, run_ids):
        found[row["run_id"]].rows.append(row)
    return found


async def maintainers_of(session: Session, run_id: int) -> Maintainers:
    return (await maintainers_by_run(session, [run_id]))[run_id]
