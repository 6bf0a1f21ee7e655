"""Citing a run, with a rank that can be checked later."""

from datetime import UTC, datetime
from typing import Annotated

from kernelgraph.domain.catalog.citations import Citation, CitationFormat
from kernelgraph.graph.context import Info
from kernelgraph.graph.declare import described, enum_type, field_of
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.runs.standings import standing
from kernelgraph.graph.subjects.evidence.advisories import advisories_of_run
from kernelgraph_db.change_tags import tag_todays_date

enum_type(
    CitationFormat,
    "How a citation is written.",
    TEXT="One line of plain text.",
    BIBTEX="A `@misc` entry for BibTeX or biblatex.",
    CSL_JSON="One item of CSL-JSON, as Zotero and citeproc read it.",
)


@field_of(Run)
async def citation(
    root: Run,
    info: Info,
    format: Annotated[CitationFormat, described("How to write it.")] = CitationFormat.TEXT,
) -> str:
    """A citation with the permalink, the digest, today's date, and the rank with an instant for `asOf`."""
    tag_todays_date()
    now, place, primary = datetime.now(UTC), await standing(root, info), root.primary()
    source, implementation = await root.source(info), await root.implementation(info)
    project = implementation.project if implementation else None
    caveats = [reason.name.lower().replace("_", " ") for reason in place.ineligible_reasons()]
    notes = {"tied": place.tied, "disputed": root.row["disputed"], "made-up data": source and source.made_up}
    advisories = [f"advisory {each.key()}: {each.title}" for each in await advisories_of_run(root, info)]
    return Citation(
        title=root.title(),
        author=project.name if project else None,
        source=(source.attribution or source.name) if source else None,
        digest=root.digest(),
        permalink=root.permalink(info),
        observed=root.observed_at().date(),
        accessed=now.date(),
        result=f"{primary.display()} {primary.statistic} {primary.metric}" if primary else None,
        level=root.evidence_level().name,
        rank=place.rank,
        out_of=place.out_of,
        as_of=await place.as_of(info) or now,
        caveats=(*caveats, *(note for note, applies in notes.items() if applies), *advisories),
    ).write(format)
