"""The text of the logs and sources that are stored here."""

import re
from typing import Annotated

from kernelgraph.domain.manifests.fields import DIGEST
from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import described, field_of
from kernelgraph.graph.loaders import Loader
from kernelgraph.graph.roots import Query
from kernelgraph.workflows.errors import LimitExceeded
from kernelgraph_db.queries.catalog import artifact_contents as queries
from kernelgraph_db.queries.catalog.artifact_contents import ContentRow


async def _load_contents(context: Context, digests: list[str]) -> dict[str, ContentRow]:
    rows = await queries.contents(context.db, digests, context.settings.max_response_bytes)
    return {row["digest"]: row for row in rows}


_CONTENTS = Loader(_load_contents)


@field_of(Query)
async def artifact_text(
    info: Info, digest: Annotated[str, described("The artifact's digest.")]
) -> str | None:
    """The text of an artifact, such as a run's log. Null unless this service serves its bytes."""
    row = await info.context.load(_CONTENTS, digest) if re.fullmatch(DIGEST, digest) else None
    if row is None:
        return None
    content = row["content"]
    if content is None:
        limit = info.context.settings.describe("max_response_bytes")
        raise LimitExceeded(f"These artifacts have more bytes than the limit of {limit}.")
    return content.decode(errors="replace")
