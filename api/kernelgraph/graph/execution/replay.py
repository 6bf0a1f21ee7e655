"""Gives the stock executor the outcome of a mutation that has already run, so that it never runs twice."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Replay(NamedTuple):
    """graphql-core middleware for an operation with one root field, which returned or raised this."""

    payload: object = None
    error: Exception | None = None

    def resolve(self, resolver: Callable[..., Any], root: object, info: Any, /, **arguments: Any) -> Any:
        if info.path.prev is not None:
            return resolver(root, info, **arguments)
        if self.error is not None:
            raise self.error
        return self.payload
