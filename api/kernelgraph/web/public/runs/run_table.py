"""The runs of any filter as one CSV file."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from kernelgraph.domain.errors import InputError
from kernelgraph.formats import run_table
from kernelgraph.formats.run_filters import read_run_filter
from kernelgraph.web.files.tables import Table, csv_download
from kernelgraph.web.headers import page_headers

_TABLE = Table(run_table.QUERY, ("runs",), run_table.HEADINGS, run_table.cells)


async def runs_csv(request: Request) -> Response:
    parameters = request.query_params
    try:
        variables = read_run_filter({name: parameters.getlist(name) for name in parameters})
    except InputError as error:
        return PlainTextResponse(f"{error}\n", 400, page_headers())
    return await csv_download(request, _TABLE, "runs.csv", **variables)


routes = [Route("/runs.csv", runs_csv)]
