"""The GraphiQL page. `scripts/graphiql` builds the editor's files."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kernelgraph.browser import CSRF_HEADER
from kernelgraph.web.rendering import page

EXAMPLES = [
    path.read_text("utf-8") for path in sorted(Path(__file__).with_name("examples").glob("*.graphql"))
]


async def graphiql(request: Request) -> Response:
    return await page(request, "graphiql.html", {"examples": EXAMPLES, "csrf_header": CSRF_HEADER})


routes = [Route("/graphiql", graphiql)]
