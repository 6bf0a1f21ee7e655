"""The RFC 8785 form of a JSON value, and its digest."""

import hashlib
import json
import re
from typing import Any

import orjson
import rfc8785

MAX_SAFE_INTEGER = 2**53 - 1

_POINT_ZERO = re.compile(rb"\.0[,\]}]")
_EXPONENT = re.compile(rb"e[-+]?\d++[,\]}]")
_SIXTEEN_DIGITS = re.compile(r"[:,\[]-?[0-9]{16}")
_BEYOND_THE_BMP = re.compile(rb"[\xf0-\xf4]")


def canonical(value: object) -> bytes:
    """Serialise by RFC 8785. Raises ValueError for NaN, infinity, a lone surrogate or an unsafe integer."""
    try:
        text = orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)
    except orjson.JSONEncodeError as error:
        raise ValueError(str(error)) from None
    return text if text[0] in b"[{" and not _may_differ(text) else orjson.dumps(_prepared(value))


def _may_differ(text: bytes) -> bool:
    """Whether orjson's output may differ from RFC 8785, so that the much slower rfc8785 must be used.

    orjson writes 1.0 and 1e+16 differently, NaN as null, and keys in UTF-8 order. A match inside a string
    is harmless: it only costs time.
    """
    return bool(
        _POINT_ZERO.search(text)
        or _EXPONENT.search(text)
        or b"null" in text
        or (not text.isascii() and _BEYOND_THE_BMP.search(text))
    )


def read_canonical(text: str) -> Any:
    """Parse the output of `canonical`. A large float such as 1e17 is written in full, and stays a float."""
    return json.loads(text, parse_int=_number) if _SIXTEEN_DIGITS.search(text) else orjson.loads(text)


def _number(digits: str) -> float:
    whole = int(digits)
    return whole if abs(whole) <= MAX_SAFE_INTEGER else float(whole)


def digest_of(value: object) -> str:
    return digest_of_bytes(canonical(value))


def digest_of_bytes(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def utf16_order(text: str) -> bytes:
    """The sort key of RFC 8785, which puts emoji before the last code points of the BMP."""
    return text.encode("utf-16-be")


def _prepared(value: object) -> object:
    if isinstance(value, dict):
        return {key: _prepared(value[key]) for key in sorted(value, key=utf16_order)}
    if isinstance(value, list | tuple):
        return [_prepared(item) for item in value]
    if isinstance(value, float):
        return orjson.Fragment(rfc8785.dumps(value))
    return value
