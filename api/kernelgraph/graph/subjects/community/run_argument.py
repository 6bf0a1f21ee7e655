"""The argument that narrows a staff queue to one run's rows."""

from typing import Annotated

from strawberry import ID

from kernelgraph.graph.context import Context
from kernelgraph.graph.declare import described
from kernelgraph.workflows.catalog.run_references import resolve_run

OnRun = Annotated[ID | None, described("Only those on this run.")]


async def run_row(context: Context, run: str | None) -> int | None:
    """None for no filter, and 0, which no run has, if no single run has that name."""
    return None if run is None else await resolve_run(context.db, run) or 0
