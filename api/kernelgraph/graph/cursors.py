"""Cursors, and the paging arguments that carry them."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from kernelgraph.domain.ids import decode_token, encode_token
from kernelgraph.domain.limits import Limits
from kernelgraph.domain.text import unstorable
from kernelgraph.graph.scalars import parse_instant
from kernelgraph.workflows.errors import BadInput, LimitExceeded
from kernelgraph_db.paging import KeyType, Window


class Paging(NamedTuple):
    """A resolver's parameter of this type is the four arguments `first`, `after`, `last` and `before`."""

    first: int | None = None
    after: str | None = None
    last: int | None = None
    before: str | None = None


def encode_cursor(name: str, position: Sequence[Any]) -> str:
    return encode_token(orjson.dumps([name, *position]))


def page_size(limits: Limits, first: int | None, last: int | None) -> int:
    if first is not None and last is not None:
        raise BadInput("Give first or last, not both.")
    argument, size = ("first", first) if last is None else ("last", last)
    if size is None:
        return min(limits.default_page_size, limits.max_page_size)
    if size < 0:
        raise BadInput(f"{argument} cannot be negative.")
    if size > limits.max_page_size:
        raise LimitExceeded(
            f"{argument} is {size}, and the page size limit is {limits.describe('max_page_size')}."
        )
    return size


def window(limits: Limits, name: str, types: Sequence[KeyType], paging: Paging) -> Window:
    first, after, last, before = paging
    return Window(
        page_size(limits, first, last),
        None if after is None else decode_cursor("after", after, name, types),
        None if before is None else decode_cursor("before", before, name, types),
        from_end=last is not None or (first is None and before is not None),
    )


def decode_cursor(argument: str, cursor: str, name: str, types: Sequence[KeyType]) -> tuple[Any, ...]:
    try:
        match orjson.loads(decode_token(cursor) or b""):
            case [found, *values] if found == name:
                return tuple(_key(value, kind) for value, kind in zip(values, types, strict=True))
    except ValueError:
        pass
    raise BadInput(f"{argument} is not a cursor of this list.")


def _key(value: object, kind: KeyType) -> int | float | str | datetime:
    match kind, value:
        case "timestamptz", _:
            return parse_instant(value)
        case "bigint", int(number) if abs(number) < 2**63:
            return int(number)
        case "double precision", (int() | float()) as number if math.isfinite(number):
            return float(number)
        case "text", str(text) if not unstorable(text):
            return text
    raise ValueError(value)
