"""Counts what a request loads and builds, so that a huge one is refused before it fills memory."""

import json
from collections.abc import Collection, Sequence
from itertools import chain
from operator import attrgetter, length_hint
from typing import Any

import orjson
from graphql import GraphQLLeafType

from kernelgraph.domain.limits import MIB, Limits
from kernelgraph.graph.execution.cost import VALUES_PER_NODE
from kernelgraph.graph.execution.internals import LeafHookExecutor
from kernelgraph.workflows.errors import LimitExceeded
from kernelgraph_db.selecting.statements import BYTES_PER_VALUE

# The stock executor takes about a kilobyte for each value in flight, and ten for an error.
STOCK_VALUES = 60_000
_VALUES_PER_ERROR = 10
_LOADED_BYTES = 80 * MIB
# What a request may use while any number of others run beside it.
_SMALL_NODES = 2_000
_SMALL_BYTES = MIB
SMALL_LOADED_BYTES = 2 * MIB
_SMALL_STATEMENTS = 60
_SMALL_STOCK_VALUES = 5_000

_SAMPLED_ROWS = 8


class ResponseTooLarge(LimitExceeded):
    pass


class NotSmall(ResponseTooLarge):
    """A query has outgrown a small one's allowance, and has to start again as a large one."""


class Later:
    """Stands in a response for a value that is still being loaded."""

    __slots__ = ("value",)
    value: Any


_value_of = attrgetter("value")


def encode(value: object) -> bytes:
    try:
        # orjson over-allocates its result (4 KB, or several times the length), so return a compact copy.
        return bytes(memoryview(orjson.dumps(value, _value_of)))
    except orjson.JSONEncodeError:
        # An error that quotes a lone surrogate, or an integer past 64 bits.
        return json.dumps(value, default=_plain).encode()


def _plain(part: object) -> Any:
    return part.value if isinstance(part, Later) else json.loads(orjson.dumps(part))


def object_cost(keys: Collection[str]) -> tuple[int, int]:
    """The bytes of an object's keys and punctuation, and its weight in values: at least a node's."""
    return sum(map(len, keys)) + 4 * len(keys), max(len(keys), VALUES_PER_NODE)


class Meter:
    """What is left of one request's allowance. Plans subtract from it directly, since a call costs more.

    Bytes are counted from below, without escapes and numbers. `encode` has the last word.
    """

    def __init__(self, limits: Limits, *, small: bool = False) -> None:
        self._limits = limits
        self.small = small
        self._statements = 0
        self.nodes = min(limits.max_query_nodes, _SMALL_NODES) if small else limits.max_query_nodes
        self.restart()

    def restart(self) -> None:
        """Count a new response, in place of one that was dropped."""
        self.loaded_left = SMALL_LOADED_BYTES if self.small else _LOADED_BYTES
        limit = self._limits.max_response_bytes
        self.bytes_left = min(limit, _SMALL_BYTES) if self.small else limit
        self.values_left = self.nodes * VALUES_PER_NODE
        # The most that stored texts can add. A plan does not count them one by one.
        self.uncounted_bytes = 0

    @property
    def stock_values(self) -> int:
        return _SMALL_STOCK_VALUES if self.small else STOCK_VALUES

    def spend(self, size: int, values: int = 0) -> None:
        self.bytes_left -= size
        self.values_left -= values
        if self.bytes_left < 0:
            raise self._too_many_bytes()
        if self.values_left < 0:
            raise self.too_many_nodes()

    def refund(self, size: int, values: int) -> None:
        """For an object that is counted with its row, and is null."""
        self.bytes_left += size
        self.values_left += values

    def text(self, value: str) -> str:
        self.bytes_left -= len(value)
        if self.bytes_left < 0:
            raise self._too_many_bytes()
        return value

    def json(self, value: object) -> orjson.Fragment:
        """Encoded at once, because the text is far smaller than the objects."""
        if value is None:
            raise TypeError("null in a non-null field")
        encoded = encode(value)
        self.spend(len(encoded))
        return orjson.Fragment(encoded)

    def json_text(self, text: str) -> orjson.Fragment:
        self.spend(len(text))
        return orjson.Fragment(text)

    def leaves(self, items: list[Any]) -> list[Any]:
        self.spend(len(items), len(items))
        return items

    def start_statement(self) -> None:
        self.spend(0)
        self._statements += 1
        if self.loaded_left < 0 or (self.small and self._statements > _SMALL_STATEMENTS):
            raise self.too_much_read()

    def loaded(self, rows: Sequence[Any]) -> None:
        """Count rows by the size of a few of them, since weighing all would slow every page."""
        if sample := rows[:: len(rows) // _SAMPLED_ROWS + 1]:
            text = sum(map(length_hint, chain.from_iterable(sample))) // len(sample)
            self.loaded_left -= len(rows) * (text + BYTES_PER_VALUE * len(rows[0]))

    def encode(self, response: dict[str, Any]) -> bytes:
        """The response's body, if it is within the size limit."""
        limit = self._limits.max_response_bytes
        # Escapes make a text up to six times as long, and each error repeats the keys of its path.
        allowed = min(limit, _SMALL_BYTES) if self.small else limit
        if "errors" in response or allowed - self.bytes_left + self.uncounted_bytes > _SMALL_BYTES:
            self._check_text(response)
        body = encode(response)
        if len(body) > limit:
            raise self._too_many_bytes()
        return body

    def _check_text(self, response: dict[str, Any]) -> None:
        self.restart()
        pending: list[Any] = [response.values()]
        while pending:
            for value in pending.pop():
                if isinstance(value, str):
                    plain = value.isascii() and value.isprintable()
                    self.spend(len(value) if plain else len(encode(value)))
                elif isinstance(value, Later):
                    pending.append((value.value,))
                elif isinstance(value, dict | list):
                    pending.append(value.values() if isinstance(value, dict) else value)

    def refusal(self, cause: str) -> ResponseTooLarge:
        return (NotSmall if self.small else ResponseTooLarge)(f"{cause} Ask for less.")

    def too_much_read(self) -> ResponseTooLarge:
        return self.refusal(f"The request reads more than {_LOADED_BYTES // MIB} MiB from the database.")

    def too_many_nodes(self) -> ResponseTooLarge:
        return self.refusal(f"The response would have over {self._limits.describe('max_query_nodes')} nodes.")

    def _too_many_bytes(self) -> ResponseTooLarge:
        limit = self._limits.describe("max_response_bytes")
        return self.refusal(f"The response would be larger than {limit} bytes.")


class MeteredExecutor(LeafHookExecutor):
    """The stock executor, given a Meter as its root value. It stops as a whole when that runs out."""

    _values = 0

    def on_object(self, keys: Collection[str]) -> None:
        self._count(len(keys))
        self.root_value.spend(*object_cost(keys))

    def on_leaf(self, kind: GraphQLLeafType, value: Any) -> Any:
        if kind.name == "JSON":
            return self.root_value.json(value)
        return self.root_value.text(value) if isinstance(value, str) else value

    def on_leaf_list(self, items: list[Any]) -> None:
        self._count(len(items))
        self.root_value.leaves(items)

    def on_error(self, error: Exception) -> None:
        if isinstance(error, ResponseTooLarge):
            raise error
        self._count(_VALUES_PER_ERROR)

    def _count(self, values: int) -> None:
        self._values += values
        if self._values > self.root_value.stock_values:
            raise self.root_value.refusal(
                f"The response would have over {STOCK_VALUES:,} values, the limit without a compiled plan."
            )
