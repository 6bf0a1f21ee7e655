"""Who maintains a run or a project."""

from typing import Any, TypeAlias

from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import field_of
from kernelgraph.graph.loaders import by_key
from kernelgraph.graph.stored.declarations import lists
from kernelgraph.graph.subjects.accounts.users import User
from kernelgraph.graph.subjects.catalog.projects import Project
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.workflows import conflicts_of_interest
from kernelgraph.workflows.community.maintainers import Maintainers, maintainers_by_run
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.community import maintainers
from kernelgraph_db.queries.community.maintainers import RunMaintainerRow

# What `maintainers.for_the_viewer` selects.
MaintainerRows: TypeAlias = list[tuple[Any, ...]] | None

_of_runs = by_key(maintainers_by_run)


async def load_maintainers(context: Context, run_id: int) -> Maintainers:
    return await context.load_existing(_of_runs, run_id)


def maintainers_in(rows: MaintainerRows) -> Maintainers:
    named: list[Any] = [dict(zip(RunMaintainerRow.__annotations__, row, strict=True)) for row in rows or ()]
    return Maintainers(named)


def may_moderate(info: Info, rows: MaintainerRows) -> bool:
    """Whether the caller has no conflict of interest in hiding or restoring a post on a run."""
    return conflicts_of_interest.may_decide(info.context.actor, maintainers_in(rows).person_ids)


@field_of(Run, name="maintainers")
@lists(list[User])
def run_maintainers() -> Objects:
    """Its submitter, and its project's maintainers."""
    return maintainers.OF_RUN


@field_of(Project, name="maintainers")
@lists(list[User])
def project_maintainers() -> Objects:
    """The people whose claim on it a curator has approved."""
    return maintainers.OF_PROJECT
