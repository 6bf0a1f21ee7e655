"""The terms of a query, and what each one asks for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from kernelgraph.domain.canonical import MAX_SAFE_INTEGER
from kernelgraph.domain.catalog.licenses import PERMISSIVE, license_label
from kernelgraph.domain.search.dtypes import dtype_name, is_number_format
from kernelgraph.domain.search.vocabulary import Vocabulary, Word, model_key, nearest, words_of


class TermKind(StrEnum):
    WORDS = "words"
    OPERATION = "operation"
    AXIS = "axis"
    SIZE = "size"
    SHAPE = "shape"
    GPU = "gpu"
    DTYPE = "dtype"
    FAMILY = "family"
    MODEL = "model"
    LANGUAGE = "language"
    LICENSE = "license"
    EVIDENCE = "evidence"
    SOURCE = "source"
    RUN = "run"
    UNKNOWN = "unknown"


ON_RUNS = (TermKind.LANGUAGE, TermKind.LICENSE, TermKind.EVIDENCE, TermKind.SOURCE)
KEYS = {
    kind.value: kind
    for kind in (TermKind.OPERATION, TermKind.GPU, TermKind.DTYPE, TermKind.FAMILY, TermKind.MODEL, *ON_RUNS)
} | {"lang": TermKind.LANGUAGE, "licence": TermKind.LICENSE, "arch": TermKind.GPU, "op": TermKind.OPERATION}

_YES_OR_NO = {"true": "yes", "false": "no"}
_LISTED = 8


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    kind: TermKind
    meaning: str
    labels: tuple[str, ...] = ()
    """A match needs one of these. For an axis, the name or start that was typed."""
    sizes: tuple[int, ...] = ()
    words: tuple[Word, ...] = ()
    problem: str | None = None


def words_term(text: str, vocabulary: Vocabulary) -> Term:
    words = vocabulary.words(words_of(text))
    if unmatched := [word.typed for word in words if not word.stored]:
        problem = f"No operation has the word “{unmatched[0]}”."
        return Term(text, TermKind.WORDS, "in no operation’s name", words=tuple(words), problem=problem)
    read = " ".join(" or ".join(word.stored[:3]) + "…" * (len(word.stored) > 3) for word in words)
    meaning = f"operation, read as {read}" if any(word.guessed for word in words) else f"operation {read}"
    return Term(text, TermKind.WORDS, meaning, words=tuple(words))


def size_term(text: str, kind: TermKind, sizes: Sequence[int]) -> Term:
    if max(sizes) > MAX_SAFE_INTEGER:
        return unknown_term(text, f"a size is at most {MAX_SAFE_INTEGER:,}.")
    meaning = f"any axis = {sizes[0]}" if kind is TermKind.SIZE else f"a tensor of shape {list(sizes)}"
    return Term(text, kind, meaning, sizes=tuple(sizes))


def axis_term(text: str, name: str, size: int, vocabulary: Vocabulary) -> Term:
    if abs(size) > MAX_SAFE_INTEGER:
        return size_term(text, TermKind.SIZE, [abs(size)])
    axes = vocabulary.axes_starting(name)
    shown = axes[0] if len(axes) == 1 else name if name in axes or not axes else f"{name}…"
    problem = None if axes else f"No operation has an axis “{name}”.{_advice(name, vocabulary.axes)}"
    return Term(text, TermKind.AXIS, f"axis {shown} = {size}", (name,), (size,), problem=problem)


def unknown_term(text: str, cause: str) -> Term:
    return Term(text, TermKind.UNKNOWN, "not understood", problem=f"“{text}” was left out: {cause}")


def unknown_key(text: str, key: str, value: str, vocabulary: Vocabulary) -> Term:
    if key in vocabulary.axes or (vocabulary.axes_starting(key) and not nearest(key, KEYS)):
        return unknown_term(text, f"an axis takes a whole number, as in {key}=64.")
    if close := nearest(key, KEYS):
        return unknown_term(text, f"there is no filter “{key}”. Try {close[0]}:{value}.")
    keys = ", ".join(dict.fromkeys(KEYS.values()))
    return unknown_term(text, f"there is no filter “{key}”. Try one of {keys}.")


def keyed_text(kind: TermKind, value: str) -> str:
    return f'{kind}:"{value}"' if re.search(r"[\s,]|^$", value) else f"{kind}:{value}"


def keyed_term(text: str, kind: TermKind, value: str, vocabulary: Vocabulary) -> Term:
    """A term of one of the `KEYS`. A value that the catalog lacks matches nothing."""
    name = value.lower().strip()
    known: Iterable[str]
    labels: tuple[str, ...]
    match kind:
        case TermKind.OPERATION:
            return Term(text, kind, f"only the operation {name}", (name,))
        case TermKind.GPU:
            labels, known, noun = vocabulary.products(name), vocabulary.gpus, "GPU"
        case TermKind.MODEL:
            labels, noun = vocabulary.models.get(model_key(name), ()), "model"
            name, known = "-".join(words_of(name)), (tags[0] for tags in vocabulary.models.values())
        case TermKind.DTYPE:
            name, known, noun = dtype_name(name), vocabulary.dtype_names, "data type"
            labels = (name,) if name in known or is_number_format(name) else ()
        case TermKind.FAMILY:
            name, known, noun = "-".join(words_of(name)), vocabulary.families, "family"
            labels = (name,) if name in known else ()
        case TermKind.LICENSE:
            label, known, noun = license_label(name), {PERMISSIVE, *vocabulary.run_labels(kind)}, "licence"
            labels = (label,) if label else ()
        case _:
            name, known = _YES_OR_NO.get(name, name), vocabulary.run_labels(kind)
            noun = {TermKind.EVIDENCE: "evidence at least", TermKind.SOURCE: "source available:"}.get(
                kind, kind
            )
            known |= {"yes", "no"} if kind is TermKind.SOURCE else set()
            labels = (name,) if name in known else ()
    problem = None if labels else f"Nothing in the catalog matches “{text}”.{_advice(name, known)}"
    return Term(text, kind, f"{noun} {' or '.join(labels) or value}", labels, problem=problem)


def _advice(typed: str, known: Iterable[str]) -> str:
    spelled = {name.lower(): name for name in known}
    close = nearest(typed, spelled) or nearest(typed[:3], spelled)
    choices = close or sorted(spelled)
    return f" Try {', '.join(spelled[name] for name in choices[:_LISTED])}." if choices else ""
