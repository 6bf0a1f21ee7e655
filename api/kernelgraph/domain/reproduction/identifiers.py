"""A harness's names of axes and arguments, in the manifests' grammar. Digests depend on these spellings."""

import hashlib
import re
from collections import Counter
from collections.abc import Container, Mapping
from typing import TypeVar

_Value = TypeVar("_Value")


def identifier(name: str) -> str:
    """A name in the manifests' grammar: lower case, digits and underscores, starting with a letter."""
    spelled = re.sub(r"[^a-z0-9_]", "_", name.lower())
    return spelled if spelled[:1].isalpha() else f"x_{spelled}"


def distinct_identifier(name: str) -> str:
    """The spelling of a name that shares its identifier with another: beside `w`, `W` is `w__upper`."""
    plain = identifier(name)
    if name == plain:
        return plain
    mark = "upper" if name == plain.upper() else hashlib.sha256(name.encode()).hexdigest()[:6]
    return f"{plain}__{mark}"


def respelled(named: Mapping[str, _Value]) -> dict[str, _Value]:
    """The same values in order, under distinct identifiers. Raises ValueError if two names cannot be."""
    plain = {name: identifier(name) for name in named}
    uses = Counter(plain.values())
    spelled: dict[str, str] = {}
    for name, spelling in plain.items():
        spelling = distinct_identifier(name) if uses[spelling] > 1 else spelling
        if (earlier := spelled.setdefault(spelling, name)) != name:
            raise ValueError(f"{earlier!r} and {name!r} are both spelled {spelling} in a manifest")
    return {spelling: named[name] for spelling, name in spelled.items()}


def declared_name(name: str, declared: Container[str]) -> str:
    """What an operation with these axes or arguments calls a name that a harness wrote."""
    distinct = distinct_identifier(name)
    return distinct if distinct in declared else identifier(name)


def as_declared(written: Mapping[str, _Value], declared: Container[str]) -> dict[str, _Value]:
    return {declared_name(name, declared): value for name, value in written.items()}
