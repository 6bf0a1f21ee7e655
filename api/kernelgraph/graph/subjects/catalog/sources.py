"""Where runs come from, and on what terms."""

from kernelgraph.graph.declare import field_of
from kernelgraph.graph.roots import Query
from kernelgraph.graph.stored.declarations import column, lists, stored_type
from kernelgraph.graph.stored.objects import Stored
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.catalog import browsing, tables


@stored_type(tables.SOURCE, remembered=True)
class Source(Stored):
    """A leaderboard, benchmark or other origin of runs."""

    slug: str = column("sources.slug", "The name that filters take.")
    name: str = column("sources.name", "The name to show.")
    url: str | None = column("sources.url", "Where the source publishes its results.")
    license: str | None = column("sources.license", "The licence that its results are under.")
    attribution: str | None = column("sources.attribution", "The credit to give when showing its results.")
    terms: str | None = column("sources.terms", "What the licence allows and asks, in brief.")
    made_up: bool = column(
        "coalesce({sources.kind} = 'made_up', false)", "True for demonstration data, which nobody measured."
    )


@field_of(Query)
@lists(list[Source])
def sources() -> Objects:
    """Every source, by slug."""
    return browsing.SOURCES
