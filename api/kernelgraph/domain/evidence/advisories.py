"""Which of a protocol's runs an advisory covers."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Scope:
    """A part that is None narrows nothing. Both ends of the span lie outside it, as in a filter of runs."""

    operation_digest: str | None = None
    observed_after: datetime | None = None
    observed_before: datetime | None = None

    def covers(self, operation_digest: str | None, observed_at: datetime) -> bool:
        return (
            self.operation_digest in (None, operation_digest)
            and (self.observed_after is None or observed_at > self.observed_after)
            and (self.observed_before is None or observed_at < self.observed_before)
        )
