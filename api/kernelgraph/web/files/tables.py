"""Streams a whole GraphQL connection as a CSV file, with one page of it in memory at a time."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from starlette.requests import Request
from starlette.responses import StreamingResponse

from kernelgraph.domain.instants import settled_instant
from kernelgraph.formats.spreadsheets import Cell, csv_lines, spreadsheet
from kernelgraph.web.files.downloads import download_headers
from kernelgraph.web.operations import Data, query
from kernelgraph.web.paging import page_size

_LATEST = "query LatestPublication { latestPublicationAt }"


@dataclass(frozen=True)
class Table:
    """A connection as a flat table, with a row for each node.

    `document` takes `$asOf`, `$first` and `$after`, and selects `nodes` and `pageInfo { hasNextPage
    endCursor }` of the connection that `path` leads to.
    """

    document: str
    path: tuple[str, ...]
    columns: tuple[str, ...]
    cells: Callable[[Data], Sequence[Cell]]


async def csv_download(request: Request, table: Table, name: str, **variables: Any) -> StreamingResponse:
    """Send every page as of one publication: that of `asOf` if it is given, and never a later one than now.

    A failure on the first page is an error page. A later one breaks the connection, so that no client
    takes part of a file for the whole.
    """
    latest = (await query(request, _LATEST))["latestPublicationAt"]
    variables |= {"asOf": settled_instant(latest, variables.get("asOf"))}

    async def fetch(after: str | None) -> Data:
        data = await query(request, table.document, **variables, first=page_size(request, 100), after=after)
        for key in table.path:
            data = data[key]
        return data

    async def chunks(page: Data) -> AsyncIterator[bytes]:
        yield spreadsheet([table.columns]).encode()
        while True:
            yield csv_lines(map(table.cells, page["nodes"])).encode(errors="replace")
            if not page["pageInfo"]["hasNextPage"]:
                return
            page = await fetch(page["pageInfo"]["endCursor"])

    return StreamingResponse(
        chunks(await fetch(None)), media_type="text/csv; charset=utf-8", headers=download_headers(name)
    )
