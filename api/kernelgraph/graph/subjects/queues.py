"""How fast reports and submissions arrive and are dealt with."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from kernelgraph.graph.context import Context, Info
from kernelgraph.graph.declare import attribute, described, field_of, object_type
from kernelgraph.graph.execution.weights import SEARCH_WEIGHT, weighs
from kernelgraph.graph.loaders import Loader
from kernelgraph.graph.subjects.review import Review
from kernelgraph.workflows.actors import StaffRole, require
from kernelgraph.workflows.errors import BadInput
from kernelgraph_db.queries import queues
from kernelgraph_db.queries.queues import Queue

_MOST_DAYS = 90

Days = Annotated[int, described(f"How many UTC days to cover, ending with today. From 1 to {_MOST_DAYS}.")]


@object_type
class QueueDay:
    """What came and went on one UTC day."""

    start: datetime = attribute("The day's midnight.")
    arrived: int = attribute("How many were filed or submitted.")
    closed: int = attribute("How many were decided or withdrawn. A reopened report can close again.")


@object_type
class QueueActivity:
    """A queue's traffic over a period."""

    days: list[QueueDay] = attribute("Every day of the period, the oldest first.")
    answered: int = attribute("How many of the period's arrivals have had an answer from staff.")
    median_seconds_to_first_answer: float | None = attribute(
        "Over those answered, from arrival to the first comment or decision by staff. Null if there are none."
    )


async def _activity(context: Context, queue: Queue, days: int) -> QueueActivity:
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    starts = [today - timedelta(days=back) for back in reversed(range(days))]
    rows = await queues.days(context.db, queue, starts[0])
    arrived = {row["day"]: row["arrived"] for row in rows}
    closed = {row["day"]: row["closed"] for row in rows}
    answers = await queues.first_answers(context.db, queue, starts[0])
    return QueueActivity(
        days=[
            QueueDay(start=start, arrived=arrived.get(start.date(), 0), closed=closed.get(start.date(), 0))
            for start in starts
        ],
        answered=answers["answered"],
        median_seconds_to_first_answer=answers["median_seconds"],
    )


async def _fetch(context: Context, keys: list[tuple[Queue, int]]) -> dict[tuple[Queue, int], QueueActivity]:
    return {key: await _activity(context, *key) for key in keys}


_activities = Loader(_fetch)


async def _load(context: Context, queue: Queue, days: int) -> QueueActivity:
    if not 1 <= days <= _MOST_DAYS:
        raise BadInput(f"days must be from 1 to {_MOST_DAYS}.")
    return await context.load_existing(_activities, (queue, days))


@field_of(Review)
@weighs(SEARCH_WEIGHT)
async def report_activity(info: Info, days: Days = 14) -> QueueActivity:
    """Reports filed and closed on each day, and the time to a first answer. For any staff role."""
    return await _load(info.context, queues.REPORTS, days)


@field_of(Review)
@weighs(SEARCH_WEIGHT)
async def submission_activity(root: Review, info: Info, days: Days = 14) -> QueueActivity:
    """Submissions sent and closed on each day, and the time to a decision. For curators."""
    require(root.actor, StaffRole.CURATOR)
    return await _load(info.context, queues.SUBMISSIONS, days)
