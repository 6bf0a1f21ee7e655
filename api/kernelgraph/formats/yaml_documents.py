"""YAML 1.2 documents as JSON values. Dates stay text, and numbers remember how they were typed."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from kernelgraph.domain.errors import InputError
from kernelgraph.domain.limits import Limits
from kernelgraph.domain.manifests.fields import TypedFloat, TypedInteger
from kernelgraph.formats.budgets import YAML_WEIGHT, ValueCount
from kernelgraph.formats.parsed import Parsed, too_deep

# The core schema of YAML 1.2.
_CONSTANTS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,300}|0o[0-7]{1,300}|0x[0-9a-fA-F]{1,200}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_TAG = "tag:yaml.org,2002:"
_TEXT_TAGS = {"!", _TAG + "str", _TAG + "timestamp"}
_TAGS = {None, *_TEXT_TAGS, *(_TAG + name for name in ("null", "bool", "int", "float", "map", "seq"))}
# Aliases of aliases grow exponentially, so what they repeat in one file is bounded.
_MAX_REPEATED_CHARACTERS = 16_000_000
_NODE_CHARACTERS = 16


class _Node(NamedTuple):
    value: Any
    size: int
    height: int


def yaml_documents(text: str, limits: Limits) -> Iterator[Parsed]:
    try:
        yield from _Builder(text, limits).documents()
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"not valid JSON or YAML: {error.problem}", line=line) from None
    except ReaderError as error:
        cause = f"not valid JSON or YAML: it holds the control character U+{error.character:04X}"
        raise InputError(cause, line=text.count("\n", 0, error.position) + 1) from None
    except (AssertionError, ValueError, OverflowError) as error:
        # The parser lets these out for an unknown %YAML version and for an escape that is no character.
        raise InputError(f"not valid YAML 1.2: {error}") from None


class _Builder:
    def __init__(self, text: str, limits: Limits) -> None:
        self._events = YAML(typ="safe", pure=True).parse(text)
        self._limits = limits
        self._anchors: dict[str, _Node] = {}
        self._repeated = 0
        self._count = ValueCount(limits, YAML_WEIGHT)

    def documents(self) -> Iterator[Parsed]:
        first = True
        for event in self._events:
            if isinstance(event, events.NodeEvent):
                self._anchors.clear()
                self._count.end_document()
                if (value := self._node(event, 0).value) is not None:
                    yield Parsed(value, None if first else _line(event))
                    first = False

    def _node(self, event: Any, depth: int) -> _Node:
        self._count.add(1, _line(event))
        if isinstance(event, events.AliasEvent):
            return self._alias(event, depth)
        if event.tag not in _TAGS:
            raise InputError(f"the tag {event.tag} is not supported", line=_line(event))
        if isinstance(event, events.ScalarEvent):
            node = _Node(_scalar(event), _NODE_CHARACTERS + len(event.value), 0)
        elif depth >= self._limits.max_document_nesting:
            raise too_deep(self._limits, _line(event))
        elif isinstance(event, events.SequenceStartEvent):
            items = [self._node(item, depth + 1) for item in self._children()]
            node = _collection([item.value for item in items], items)
        else:
            fields = self._fields(depth + 1)
            node = _collection({key: item.value for key, item in fields.items()}, list(fields.values()))
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            yield event

    def _fields(self, depth: int) -> dict[str, _Node]:
        fields: dict[str, _Node] = {}
        for event in self._children():
            if not isinstance(event, events.ScalarEvent):
                raise InputError("a key must be text", line=_line(event))
            if event.value in fields:
                raise InputError(f'duplicate key "{event.value[:200]}"', line=_line(event))
            self._count.add(1, _line(event))
            fields[event.value] = self._node(next(self._events), depth)
        return fields

    def _alias(self, event: Any, depth: int) -> _Node:
        node = self._anchors.get(event.anchor)
        if node is None:
            raise InputError(f"the alias *{event.anchor} has no anchor before it", line=_line(event))
        if depth + node.height > self._limits.max_document_nesting:
            raise too_deep(self._limits, _line(event))
        self._repeated += node.size
        if self._repeated > _MAX_REPEATED_CHARACTERS:
            raise InputError("aliases repeat too much of the document", line=_line(event))
        return node


def _collection(value: object, items: list[_Node]) -> _Node:
    size = _NODE_CHARACTERS + sum(item.size for item in items)
    return _Node(value, size, 1 + max((item.height for item in items), default=0))


def _scalar(event: Any) -> object:
    text: str = event.value
    if event.tag in _TEXT_TAGS or (event.style and event.tag is None):
        # JSON writes an emoji as two escapes, and YAML is a superset of JSON.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    number: TypedInteger | TypedFloat
    if _INTEGER.fullmatch(text):
        number = TypedInteger(text, 0 if text.startswith(("0o", "0x")) else 10)
    elif _FLOAT.fullmatch(text):
        number = TypedFloat(text)
    elif _NOT_FINITE.fullmatch(text):
        number = TypedFloat(text.replace(".", ""))
    else:
        return _CONSTANTS.get(text, text)
    number.text = text
    return number


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
