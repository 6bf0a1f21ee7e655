"""The reasons, states and timeline events of an issue report, and whose turn it is."""

from enum import StrEnum
from typing import NamedTuple


class IssueReason(StrEnum):
    INCORRECT_RESULT = "INCORRECT_RESULT"
    SUSPECTED_REWARD_HACK = "SUSPECTED_REWARD_HACK"
    WRONG_ATTRIBUTION = "WRONG_ATTRIBUTION"
    LICENSE_ISSUE = "LICENSE_ISSUE"
    COMPARABILITY = "COMPARABILITY"
    OTHER = "OTHER"


class IssueReportState(StrEnum):
    OPEN = "OPEN"
    IN_REVIEW = "IN_REVIEW"
    RESOLVED = "RESOLVED"
    DISMISSED = "DISMISSED"
    WITHDRAWN = "WITHDRAWN"


class IssueReportEventKind(StrEnum):
    OPENED = "OPENED"
    COMMENTED = "COMMENTED"
    CLAIMED = "CLAIMED"
    RESOLVED = "RESOLVED"
    DISMISSED = "DISMISSED"
    WITHDRAWN = "WITHDRAWN"
    RUN_RETRACTED = "RUN_RETRACTED"
    REOPENED = "REOPENED"
    RELEASED = "RELEASED"
    TAKEN_OVER = "TAKEN_OVER"
    CLAIM_LAPSED = "CLAIM_LAPSED"
    ACKNOWLEDGED = "ACKNOWLEDGED"


class IssueReportTurn(StrEnum):
    STAFF = "STAFF"
    REPORTER = "REPORTER"


class Waiting(NamedTuple):
    """Who a report waits for, and whether that is because its reporter answered."""

    turn: IssueReportTurn | None
    answered: bool = False


def after_comment(*, by_reporter: bool, closed: bool, staff_have_written: bool) -> Waiting:
    if by_reporter:
        return Waiting(IssueReportTurn.STAFF, answered=closed or staff_have_written)
    return Waiting(None if closed else IssueReportTurn.REPORTER)
