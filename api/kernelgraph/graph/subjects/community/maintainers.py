"""Who maintains a run or a project."""

from kernelgraph.graph.context import Context, Info, Loader, pooled_loader
from kernelgraph.graph.declare import field_of
from kernelgraph.graph.execution.projections import reads
from kernelgraph.graph.subjects.accounts.users import User, load_users
from kernelgraph.graph.subjects.catalog.projects import Project
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.workflows import conflicts_of_interest
from kernelgraph.workflows.community.maintainers import Maintainers, maintainers_by_run
from kernelgraph_db.queries.community import maintainers
from kernelgraph_db.queries.community.posts import PostRow


async def _fetch_of_projects(context: Context, digests: list[str]) -> dict[str, list[int]]:
    user_ids: dict[str, list[int]] = {digest: [] for digest in digests}
    for row in await maintainers.of_projects(context.db, digests):
        user_ids[row["project_digest"]].append(row["user_id"])
    return user_ids


_of_runs = pooled_loader(maintainers_by_run)
_of_projects = Loader(_fetch_of_projects)


async def load_maintainers(context: Context, run_id: int) -> Maintainers:
    return await context.load_existing(_of_runs, run_id)


async def may_moderate(context: Context, post: PostRow) -> bool:
    """Whether the rule on conflicts of interest lets the caller hide or restore a post."""
    return conflicts_of_interest.may_decide(
        context.actor, (await load_maintainers(context, post["run_id"])).person_ids
    )


@field_of(Run, name="maintainers")
@reads()
async def run_maintainers(root: Run, info: Info) -> list[User]:
    """Its submitter, and its project's maintainers."""
    return await load_users(info.context, (await load_maintainers(info.context, root.row_id)).live_user_ids)


@field_of(Project, name="maintainers")
async def project_maintainers(root: Project, info: Info) -> list[User]:
    """The people whose claim on it a curator has approved."""
    return await load_users(info.context, await info.context.load_existing(_of_projects, root.digest))
