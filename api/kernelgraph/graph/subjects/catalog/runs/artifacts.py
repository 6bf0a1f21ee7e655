"""The files behind a run: its logs, its raw samples and its kernel's source."""

from datetime import datetime

from kernelgraph.domain.evidence.levels import cited_sources, raw_evidence
from kernelgraph.graph.context import Info, Loader
from kernelgraph.graph.declare import attribute, field_of, object_type
from kernelgraph.graph.subjects.catalog.loading import lookup_loader
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph_db.queries.catalog import browsing
from kernelgraph_db.queries.catalog.browsing import ArtifactRow

_ROLES = {"evidence.logs": "logs", "evidence.rawSamples": "raw_samples", "timing.rawSamples": "raw_samples"}


@object_type
class Artifact:
    """A file that a run or its implementation cites by digest."""

    role: str = attribute(
        "What it is to the run: `logs`, `raw_samples`, `source`, or `source_tree` for several files."
    )
    digest: str = attribute("The digest of its bytes.")
    uri: str | None = attribute(
        "Where it is: here if `stored`, or else where its publisher says. Never checked."
    )
    media_type: str | None = attribute("Its media type.")
    size_bytes: float | None = attribute("Its length; a Float because that can exceed 32 bits.")
    license: str | None = attribute("The licence that it is under.")
    stored: bool = attribute("Whether this service serves its bytes.")
    withheld_at: datetime | None = attribute(
        "When an admin withheld it from the public; null if none has.", default=None
    )
    held_by: str | None = attribute(
        "The catalog that holds it, where an imported export listed it with neither bytes nor an address.",
        default=None,
    )


_UNKNOWN: ArtifactRow = {
    "media_type": None,
    "size_bytes": None,
    "uri": None,
    "license": None,
    "stored": False,
    "withheld_at": None,
    "latest": 0,
}
_DETAILS: Loader[str, ArtifactRow] = lookup_loader(browsing.ARTIFACT, lambda row: row)


@field_of(Run)
async def artifacts(root: Run, info: Info) -> list[Artifact]:
    """Its logs and raw samples, then its implementation's source."""
    cited: dict[tuple[str, str], str | None] = {
        (_ROLES[path], file["digest"]): file["uri"] for path, file in raw_evidence(root.spec).items()
    }
    implementation = await root.implementation(info)
    if implementation:
        cited |= dict.fromkeys(cited_sources(implementation.manifest()["spec"]).items())
    found = []
    all_details = await info.context.load_many(_DETAILS, [digest for _, digest in cited])
    for ((role, digest), uri), details in zip(cited.items(), all_details, strict=True):
        known = details or _UNKNOWN
        stored, withheld_at = known["stored"], known["withheld_at"]
        if role == "source_tree" and not (stored or withheld_at):
            continue  # a tree's digest need not be that of any file
        only_listed = details is not None and not (stored or withheld_at or known["uri"])
        found.append(
            Artifact(
                role=role,
                digest=digest,
                uri=f"{info.context.settings.base_url}/artifacts/{digest}" if stored else uri or known["uri"],
                media_type=known["media_type"],
                size_bytes=known["size_bytes"],
                license=known["license"],
                stored=stored,
                withheld_at=withheld_at,
                held_by="KernelIndex" if only_listed and (uri or "").startswith("kernelindex:") else None,
            )
        )
    return found
