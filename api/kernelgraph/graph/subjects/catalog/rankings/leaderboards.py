"""Groups as leaderboards: where a twin's runs are shown, and from when a ranking can be asked for."""

from datetime import datetime

from kernelgraph.domain.catalog.measurements import metric_key
from kernelgraph.domain.evidence.ranking import why_unranked
from kernelgraph.graph.context import Context, Info, Loader, pooled_loader
from kernelgraph.graph.declare import field_of
from kernelgraph.graph.execution.weights import weighs
from kernelgraph.graph.subjects.catalog.rankings.groups import GROUPS, WHOLE_GROUP_WEIGHT, ComparisonGroup
from kernelgraph_db.queries.catalog import leaderboards


@field_of(ComparisonGroup)
async def twin_of(root: ComparisonGroup, info: Info) -> ComparisonGroup | None:
    """If its metric is `none`, the first group to arrive with the same workload, protocol and environment
    and a real metric. Its runs are shown on that leaderboard. Null when it is a leaderboard itself.
    """
    if root.metric_key != metric_key(None):
        return None
    board_id = await info.context.load(_boards, root.row_id)
    return None if board_id is None else await info.context.load_existing(GROUPS, board_id)


@field_of(ComparisonGroup)
@weighs(WHOLE_GROUP_WEIGHT)
async def ranked_since(root: ComparisonGroup, info: Info) -> datetime | None:
    """The earliest `asOf` at which its ranking has a run; null if none ever ranked."""
    return await info.context.load(_first_ranked, (root.row_id, root.metric_key))


async def _load_first_ranked(
    context: Context, keys: list[tuple[int, str]]
) -> dict[tuple[int, str], datetime]:
    metrics = dict(keys)
    found: dict[tuple[int, str], datetime] = {}
    for row in await leaderboards.arrivals(context.db, list(metrics)):
        metric = metrics[row["group_id"]]
        if not why_unranked(row, metric, row["publication"]):
            found.setdefault((row["group_id"], metric), row["stored_at"])
    return found


_boards = pooled_loader(leaderboards.boards_of_twins)
_first_ranked = Loader(_load_first_ranked)
