"""Turns exceptions into GraphQL errors. Each has a code, and none leaks internal details."""

import logging
from typing import Any

from graphql import GraphQLError

from kernelgraph.workflows.errors import BadInput, Refusal, Unavailable, UserError
from kernelgraph_db.pools import DatabaseUnavailable

INTERNAL = "INTERNAL_SERVER_ERROR"
# Validation quotes the client's own values, which can be megabytes long.
_MAX_MESSAGE_LENGTH = 1000

logger = logging.getLogger(__name__)


class RequestRefused(Exception):
    """The request itself is at fault, and nothing was run."""

    def __init__(self, code: str, *errors: GraphQLError) -> None:
        self.code = code
        self.errors = errors


class AnswerFailed(Exception):
    """An answer has no data, only these entries of errors."""

    def __init__(self, entries: list[dict[str, Any]]) -> None:
        self.entries = entries


def error_entry(message: str, code: str) -> dict[str, Any]:
    if len(message) > _MAX_MESSAGE_LENGTH:
        message = f"{message[: _MAX_MESSAGE_LENGTH // 2]} … {message[-_MAX_MESSAGE_LENGTH // 2 :]}"
    retry = {"retryable": True} if code == Unavailable.code else {}
    return {"message": message, "extensions": {"code": code, **retry}}


def describe(error: BaseException) -> list[dict[str, Any]]:
    """The response's entries for an exception."""
    match error:
        case RequestRefused():
            return [dict(each.formatted) | error_entry(each.message, error.code) for each in error.errors]
        case AnswerFailed():
            return error.entries
        case GraphQLError(original_error=None):
            return [dict(error.formatted) | error_entry(error.message, BadInput.code)]
        case GraphQLError(original_error=Exception() as cause):
            return [dict(error.formatted) | entry for entry in describe(cause)]
        case Refusal():
            return [error_entry(str(error), error.code)]
        case UserError():
            return [error_entry(error.message, BadInput.code)]
        case DatabaseUnavailable():
            return [error_entry("The database is unavailable. Try again shortly.", Unavailable.code)]
        case ExceptionGroup():
            return describe(error.exceptions[0])
    logger.error("A resolver failed", exc_info=error)
    return [error_entry("The service failed to answer. The fault has been logged.", INTERNAL)]
