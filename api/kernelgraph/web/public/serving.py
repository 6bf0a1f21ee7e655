"""The pages of serving runs: one to find them, and one for each."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kernelgraph.web.errors import found
from kernelgraph.web.operations import query
from kernelgraph.web.paging import paged, window
from kernelgraph.web.rendering import page

_FILTERS = ("model", "scenario", "accelerator")

_ROW = """
fragment ServingRow on ServingRun {
  digest title model benchmark scenario accelerator rank manifest retractedAt
  throughput { value unit }
  credit { round division submitter system entryId }
  source { slug name url license attribution }
}
"""

_LIST = (
    paged("""
query ServingRuns($model: String, $scenario: String, $accelerator: String, $window: Window) {
  servingChoices { models scenarios accelerators }
  servingRuns(model: $model, scenario: $scenario, accelerator: $accelerator, $window) {
    nodes { ...ServingRow group { key } }
    totalCount pageInfo { ...Paging }
  }
}
""")
    + _ROW
)

_RUN = (
    paged("""
query ServingRun($id: ID!, $window: Window) {
  servingRun(id: $id) {
    ...ServingRow parts observedAt retractionReason
    supersededBy { digest title }
    measurements { metric statistic unit value }
    group {
      key
      ranking($window) {
        nodes { ...ServingRow } totalCount pageInfo { ...Paging }
      }
    }
  }
}
""")
    + _ROW
)


async def serving_runs(request: Request) -> Response:
    filters = {name: request.query_params.get(name, "").strip() for name in _FILTERS}
    data = await query(request, _LIST, **filters, **window(request, size=50))
    return await page(request, "public/serving_runs.html", {"filters": filters, **data})


async def serving_run(request: Request) -> Response:
    data = await query(request, _RUN, id=request.path_params["id"], **window(request, size=50))
    run = found(data["servingRun"], "No serving run goes by this digest or id.")
    return await page(request, "public/serving_run.html", {"run": run})


routes = [Route("/serving", serving_runs), Route("/serving/{id}", serving_run)]
