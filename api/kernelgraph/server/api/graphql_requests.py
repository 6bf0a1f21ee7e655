"""Reads a GraphQL-over-HTTP request: media types, parameters and persisted queries."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import Any, NoReturn
from urllib.parse import parse_qsl

import orjson
from cachetools import LRUCache
from mimeparse import MimeTypeParseException, parse_media_range

from kernelgraph.domain.limits import MIB, Limits
from kernelgraph.server.http.replies import GRAPHQL_JSON, JSON, HttpRefusal, bad_request
from kernelgraph.workflows.errors import LimitExceeded

_ANSWER_TYPES = {
    "application/graphql-response+json": GRAPHQL_JSON,
    "application/json": JSON,
    "application/*": JSON,
    "*/*": JSON,
}
# The parser's time is quadratic in the length of a range's parameters.
_MAX_ACCEPT_BYTES = 2048
_PERSISTED_QUERY_BYTES = 4 * MIB
# Outside strings, decoded JSON takes up to 30 times the memory of its text, so that part has its own limit.
_MAX_STRUCTURE_BYTES = 200_000


@dataclass(slots=True)
class Parameters:
    query: str | None
    variables: dict[str, Any]
    operation_name: str | None
    extensions: dict[str, Any]


@lru_cache(maxsize=64)
def negotiate(accept: bytes) -> bytes | None:
    """The media type to answer in, or None when the client accepts neither."""
    return next((_ANSWER_TYPES[each] for each in _accepted(accept) if each in _ANSWER_TYPES), None)


def accepts_html(accept: bytes) -> bool:
    return "text/html" in _accepted(accept)


@lru_cache(maxsize=64)
def accepts_event_stream(accept: bytes) -> bool:
    return "text/event-stream" in _accepted(accept)


def _accepted(accept: bytes) -> list[str]:
    """The media ranges that the client takes in UTF-8, by quality and then in the order given."""
    ranges = []
    for entry in (accept[:_MAX_ACCEPT_BYTES].strip() or b"*/*").decode("latin-1").lower().split(","):
        with suppress(MimeTypeParseException):
            kind, subtype, options = parse_media_range(entry)
            if options.get("charset", "utf-8") in ("utf-8", "utf8"):
                ranges.append((f"{kind}/{subtype}", float(options["q"])))
    return [name for name, quality in sorted(ranges, key=itemgetter(1), reverse=True) if quality]


def from_query_string(query_string: bytes, limits: Limits) -> Parameters:
    try:
        fields: dict[str, Any] = dict(parse_qsl(query_string.decode(), errors="strict", max_num_fields=32))
    except ValueError:
        raise bad_request("The query string is not UTF-8, or has too many fields.") from None
    for name in ("variables", "extensions"):
        if name in fields:
            fields[name] = _decode(fields[name].encode(), f"`{name}`", limits)
    return parameters_of(fields)


def from_body(content_type: bytes, body: bytes, limits: Limits) -> Parameters:
    if content_type != b"application/json" and not _is_json(content_type):
        raise HttpRefusal(415, "BAD_REQUEST", "Send the request as application/json, in UTF-8.")
    fields = _decode(body, "The body", limits)
    if not isinstance(fields, dict):
        raise bad_request("The body must be one JSON object. Batches are not supported.")
    return parameters_of(fields)


def _is_json(content_type: bytes) -> bool:
    media_type, _, options = content_type.lower().replace(b'"', b"").partition(b";")
    return media_type.strip() == b"application/json" and (b"charset" not in options or b"utf-8" in options)


def from_message(text: bytes, limits: Limits) -> dict[str, Any]:
    """A WebSocket's message, within the limits of a body."""
    fields = _decode(text, "The message", limits)
    if not isinstance(fields, dict):
        raise bad_request("The message must be one JSON object.")
    return fields


def parameters_of(fields: dict[str, Any]) -> Parameters:
    query, name = fields.get("query"), fields.get("operationName")
    variables, extensions = fields.get("variables"), fields.get("extensions")
    if query is not None and not isinstance(query, str):
        raise bad_request("`query` must be a string.")
    if name is not None and not isinstance(name, str):
        raise bad_request("`operationName` must be a string.")
    if variables is not None and not isinstance(variables, dict):
        raise bad_request("`variables` must be an object.")
    if extensions is not None and not isinstance(extensions, dict):
        raise bad_request("`extensions` must be an object.")
    return Parameters(query, variables or {}, name or None, extensions or {})


def _decode(text: bytes, what: str, limits: Limits) -> Any:
    if len(text) > _MAX_STRUCTURE_BYTES or text.count(b"[") + text.count(b"{") > limits.max_document_nesting:
        _check_structure(text, what, limits)
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        pass
    # The standard library also takes a BOM, and a lone surrogate, which a mutation reports as a user error.
    try:
        return json.loads(text.decode("utf-8-sig"), parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise bad_request(f"{what} is not valid JSON: {error}.") from None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


def _check_structure(text: bytes, what: str, limits: Limits) -> None:
    pieces = text.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', _MAX_STRUCTURE_BYTES)
    structure = b"".join(pieces[::2]).translate(None, b" \t\r\n")
    if len(structure) + len(pieces) > _MAX_STRUCTURE_BYTES:
        message = f"{what} has more than {_MAX_STRUCTURE_BYTES:,} bytes of JSON outside its strings."
        raise HttpRefusal(413, LimitExceeded.code, message)
    depth = 0
    for byte in structure:
        depth += (byte in b"[{") - (byte in b"]}")
        if depth > limits.max_document_nesting:
            message = f"{what} is nested deeper than {limits.describe('max_document_nesting')}."
            raise HttpRefusal(400, LimitExceeded.code, message)


class PersistedQueries:
    """Apollo's automatic persisted queries. If this worker lacks a hash, the client resends the text."""

    def __init__(self) -> None:
        self._texts: LRUCache[str, str] = LRUCache(_PERSISTED_QUERY_BYTES, lambda text: 4 * len(text) + 300)

    def text_of(self, parameters: Parameters) -> str:
        query = parameters.query
        if (persisted := parameters.extensions.get("persistedQuery")) is None:
            if query is None:
                raise bad_request("The request has no `query`.")
            return query
        match persisted, query:
            case {"version": 1, "sha256Hash": str(digest)}, None:
                if digest not in self._texts:
                    raise HttpRefusal(200, "PERSISTED_QUERY_NOT_FOUND", "PersistedQueryNotFound")
                return self._texts[digest]
            case {"version": 1, "sha256Hash": str(digest)}, str():
                if hashlib.sha256(query.encode(errors="surrogatepass")).hexdigest() != digest:
                    raise bad_request("The persisted query's sha256Hash is not the hash of `query`.")
                if self._texts.getsizeof(query) <= self._texts.maxsize:
                    self._texts[digest] = query
                return query
        raise bad_request("A persisted query needs `version: 1` and a `sha256Hash`.")
