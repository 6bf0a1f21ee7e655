"""The argument that narrows a staff queue to one person's rows."""

from typing import Annotated

from kernelgraph.graph.context import Context
from kernelgraph.graph.declare import described
from kernelgraph.graph.loaders import Loader
from kernelgraph.workflows.accounts.references import accounts_named

Author = Annotated[
    str | None, described("Only those from the account with this id, or from the accounts with this login.")
]


async def _fetch(context: Context, references: list[str]) -> dict[str, tuple[int, ...]]:
    return {
        reference: tuple(account["id"] for account in await accounts_named(context.db, reference.strip()))
        for reference in references
    }


_authors = Loader(_fetch)


async def author_ids(context: Context, author: str | None) -> tuple[int, ...] | None:
    """None for no filter, and empty if nobody has that name."""
    return None if author is None else await context.load_existing(_authors, author)
