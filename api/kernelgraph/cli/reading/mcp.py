"""`kernelgraph mcp`: offers a running service to an agent, over the Model Context Protocol."""

from importlib.util import find_spec

import typer

from kernelgraph.cli.client import DEFAULT_URL, Client, UrlOption
from kernelgraph.cli.runtime import CommandError

# An agent's host gives up on a tool after about a minute, so a longer wait is the agent's to make.
_RETRY_SECONDS = 20


def register(app: typer.Typer) -> None:
    app.command()(mcp)


def mcp(url: UrlOption = DEFAULT_URL) -> None:
    """Serve read-only tools to an agent, as an MCP server on standard input and output."""
    if find_spec("mcp") is None:
        raise CommandError("This command needs the mcp extra. In a clone, run: uv tool install '.[mcp]'")
    from kernelgraph.cli.reading.agent_tools import build_server

    build_server(Client(url, retry_seconds=_RETRY_SECONDS)).run()
