"""robots.txt, and a sitemap for each kind of public page."""

from collections.abc import AsyncIterator, Callable
from html import escape
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from kernelgraph.web import paths
from kernelgraph.web.errors import found
from kernelgraph.web.files.xml_documents import xml_response
from kernelgraph.web.headers import page_headers
from kernelgraph.web.operations import Data, public_query
from kernelgraph.web.paging import page_size

# The protocol's limit for one file.
_MOST_URLS = 50_000
_START = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
)


class _Sitemap(NamedTuple):
    field: str
    selection: str
    path: Callable[[Data], str]
    arguments: str = ""


_SITEMAPS = {
    "operations": _Sitemap("operations", "slug", paths.operation_path),
    "gpus": _Sitemap("allGpus", "name", lambda gpu: paths.gpu_path(gpu["name"])),
    "models": _Sitemap("models", "slug", paths.model_path),
    "projects": _Sitemap("projects", "slug", paths.project_path),
    "leaderboards": _Sitemap("comparisonGroups", "id key", paths.group_path, "leaderboardsOnly: true"),
    "runs": _Sitemap("runs", "digest", paths.run_path),
}


async def robots(request: Request) -> Response:
    # Pairs of runs or of kernels are without number.
    closed = "".join(f"Disallow: {path}?\n" for path in ("/compare", "/head-to-head", "/search", "/sign-in"))
    base_url = request.app.state.services.settings.base_url
    return PlainTextResponse(f"User-agent: *\n{closed}\nSitemap: {base_url}/sitemap.xml\n")


async def index(request: Request) -> Response:
    # A sitemap must hold a URL, so the index leaves out the empty ones.
    fields = (
        f"{kind}: {sitemap.field}(first: 1 {sitemap.arguments}) {{ pageInfo {{ endCursor }} }}"
        for kind, sitemap in _SITEMAPS.items()
    )
    data = await public_query(request, f"query Sitemaps {{ {' '.join(fields)} }}")
    kinds = [kind for kind, page in data.items() if page["pageInfo"]["endCursor"]]
    return xml_response(request, "public/sitemaps.xml", "application/xml", kinds=kinds)


async def sitemap(request: Request) -> Response:
    chosen = found(_SITEMAPS.get(request.path_params["kind"]), "There is no such sitemap.")
    base_url = request.app.state.services.settings.base_url
    document = f"""
        query Sitemap($first: Int, $after: String) {{
          page: {chosen.field}(first: $first, after: $after {chosen.arguments}) {{
            nodes {{ {chosen.selection} }} pageInfo {{ hasNextPage endCursor }}
          }}
        }}
    """

    async def fetch(after: str | None, room: int) -> Data:
        data = await public_query(request, document, first=page_size(request, min(room, 100)), after=after)
        page: Data = data["page"]
        return page

    async def chunks(page: Data) -> AsyncIterator[str]:
        room = _MOST_URLS
        yield _START
        while True:
            urls = [escape(base_url + chosen.path(node)) for node in page["nodes"]]
            yield "".join(f"<url><loc>{url}</loc></url>\n" for url in urls)
            room -= len(urls)
            if not room or not page["pageInfo"]["hasNextPage"]:
                break
            page = await fetch(page["pageInfo"]["endCursor"], room)
        yield "</urlset>\n"

    body = chunks(await fetch(None, _MOST_URLS))
    return StreamingResponse(body, headers=page_headers(), media_type="application/xml; charset=utf-8")


# A sitemap may list only what lies at or below its own folder, so all are at the root.
routes = [Route("/robots.txt", robots), Route("/sitemap.xml", index), Route("/sitemap-{kind}.xml", sitemap)]
