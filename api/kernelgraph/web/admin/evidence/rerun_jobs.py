"""The dashboard page of the jobs that runners took, with the reason for each that failed."""

from starlette.requests import Request
from starlette.responses import Response

from kernelgraph.domain.evidence.rerun_jobs import JobState
from kernelgraph.web.admin.frame import JOBS, filters, require_section, section_page
from kernelgraph.web.operations import page_size, query, window

_JOBS = """
query AdminRerunJobs(
  $runner: ID, $state: RerunJobState, $most: Int!, $first: Int, $after: String, $last: Int, $before: String
) {
  runners(first: $most) {
    nodes { id name operator revokedAt activity { lastContactAt gpu confirmed contradicted failed } }
  }
  review {
    rerunJobs(runner: $runner, state: $state, first: $first, after: $after, last: $last, before: $before) {
      totalCount pageInfo { hasPreviousPage startCursor hasNextPage endCursor }
      nodes {
        state leasedAt endedAt failure
        runner { name } run { digest title } rerun { agreement { verdict } observed { display } }
      }
    }
  }
}
"""


async def show(request: Request) -> Response:
    await require_section(request, JOBS)
    chosen = filters(request, "runner", "state")
    data = await query(request, _JOBS, most=page_size(request, 100), **chosen, **window(request))
    context = {"runners": data["runners"]["nodes"], "jobs": data["review"]["rerunJobs"], "chosen": chosen}
    states = [state.value for state in JobState]
    return await section_page(request, JOBS, "rerun_jobs.html", {**context, "states": states})
