"""Stores the serving runs that an import has staged, and ranks them."""

from typing import NamedTuple

from kernelgraph.domain.canonical import read_canonical
from kernelgraph.domain.catalog.serving import Entrant, ServingFacts, facts_of, serving_ranks
from kernelgraph.domain.manifests import Manifest
from kernelgraph_db.database import Session
from kernelgraph_db.pools import Transaction
from kernelgraph_db.queries.ingest.merging import Tally
from kernelgraph_db.queries.ingest.staging import FindingRow
from kernelgraph_db.queries.serving import merging, ranks
from kernelgraph_db.queries.serving.merging import PartsRow


class PublishedServing(NamedTuple):
    parts: Tally
    runs: Tally
    left_out: FindingRow | None


def facts_with(run_manifest: str, parts: PartsRow) -> ServingFacts | None:
    """None if the run lacks its model, its configuration or its workload."""
    model, workload = parts["model_manifest"], parts["workload_manifest"]
    if model is None or workload is None or parts["configuration_manifest"] is None:
        return None
    run = read_canonical(run_manifest)["spec"]
    return facts_of(run, Manifest.from_text(model), read_canonical(workload)["spec"])


async def due_ranks(session: Session) -> dict[str, int | None]:
    return serving_ranks([Entrant(**row) for row in await ranks.entrants(session)])


async def publish_serving(tx: Transaction) -> PublishedServing:
    """A run that lacks a part has no group, and is left out: an export may have been cut down."""
    parts, added = await merging.add_parts(tx), 0
    left_out: FindingRow | None = None
    async for page in merging.new_runs(tx):
        whole = []
        for row in page:
            if facts := facts_with(row["manifest"], row):
                whole.append((row["position"], *facts))
            else:
                left_out = left_out or FindingRow(file=row["file"], place=row["place"], count=0)
                left_out["count"] += 1
        if whole:
            await merging.add_runs(tx, whole)
            added += len(whole)
    await merging.add_metadata(tx)
    await ranks.store(tx, await due_ranks(tx))
    return PublishedServing(parts, Tally(added, await merging.count_stored(tx) - added), left_out)
