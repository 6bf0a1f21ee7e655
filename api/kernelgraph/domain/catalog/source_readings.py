"""How a reading of a source can end."""

from enum import StrEnum


class ReadingOutcome(StrEnum):
    UPDATED = "UPDATED"
    UNCHANGED = "UNCHANGED"
    FAILED = "FAILED"
