"""The history of a comparison group's best value, replayed from its runs."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from kernelgraph.domain.catalog.measurements import Direction


class RecordCause(Enum):
    NEW_RUN = "new_run"
    RETRACTION = "retraction"
    SUPERSESSION = "supersession"


@dataclass(slots=True)
class Tenure:
    """A run's value, and the period during which it was eligible in its group."""

    id: int
    digest: str
    value: float
    entered_at: datetime
    retracted_at: datetime | None = None
    superseded_at: datetime | None = None

    @property
    def left_at(self) -> datetime | None:
        if self.retracted_at and self.superseded_at:
            return min(self.retracted_at, self.superseded_at)
        return self.retracted_at or self.superseded_at


@dataclass(frozen=True, slots=True)
class RecordEvent:
    at: datetime
    cause: RecordCause
    run_id: int | None
    previous_id: int | None


def replay(tenures: Iterable[Tenure], direction: Direction) -> list[RecordEvent]:
    """One event for each instant at which the best value changed, oldest first."""
    arrivals: defaultdict[datetime, list[Tenure]] = defaultdict(list)
    for tenure in tenures:
        arrivals[tenure.entered_at].append(tenure)
        if left_at := tenure.left_at:
            arrivals.setdefault(left_at, [])

    events: list[RecordEvent] = []
    # Of equal values the first to arrive holds the record. Runs that left are dropped as they surface.
    present: list[tuple[float, datetime, str, Tenure]] = []
    holder: Tenure | None = None
    for at in sorted(arrivals):
        for tenure in arrivals[at]:
            heapq.heappush(present, (tenure.value * direction, at, tenure.digest, tenure))
        while present and (left_at := present[0][3].left_at) and left_at <= at:
            heapq.heappop(present)
        best = present[0][3] if present else None
        if best is not holder and (cause := _cause(holder, best, direction)):
            events.append(RecordEvent(at, cause, best.id if best else None, holder.id if holder else None))
        holder = best
    return events


def _cause(holder: Tenure | None, best: Tenure | None, direction: Direction) -> RecordCause | None:
    if holder is None or (best and best.value * direction < holder.value * direction):
        return RecordCause.NEW_RUN
    if best and best.value == holder.value:
        return None
    return RecordCause.RETRACTION if holder.left_at == holder.retracted_at else RecordCause.SUPERSESSION
