"""The names that a catalog uses, with which a query is read."""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kernelgraph.domain.catalog.gpus import gpus_named, same_gpu
from kernelgraph.domain.catalog.licenses import license_labels
from kernelgraph.domain.evidence.levels import EvidenceLevel
from kernelgraph.domain.search.dtypes import dtype_labels

_MOST_GUESSES = 20
_UNKNOWN_KERNEL = "[null, null, false]"


class Word(NamedTuple):
    """A word of a query, and the stored words that it stands for."""

    typed: str
    stored: tuple[str, ...]
    guessed: bool = False


def words_of(text: str) -> list[str]:
    """Splits a name as the database's function of this name does."""
    return re.findall(r"[a-z0-9\x80-\U0010ffff]+", " ".join(text.lower().split()))


def model_key(text: str) -> tuple[str, ...]:
    """Equal for `Llama 3.1 8B`, `llama3.1-8b` and `llama-3-1-8b`."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", text.lower()))


def nearest(typed: str, known: Iterable[str]) -> list[str]:
    """What a name that matches nothing may mean: those that it starts or is part of, or else a typo away."""
    known = list(known)
    found = [name for name in known if name.startswith(typed)] if len(typed) > 1 else []
    # One digit makes another size or product, so it is never a typo.
    if not found and len(typed) > 2 and not re.search(r"\d", typed):
        close = process.extract(
            typed, known, scorer=OSA.distance, score_cutoff=1 + (len(typed) > 7), limit=None
        )
        found = [name for name in known if typed in name]
        found = found or [name for name, distance, _ in close if distance == close[0][1]]
    return sorted(found, key=lambda name: (len(name), name))[:_MOST_GUESSES]


@lru_cache(maxsize=1024)
def _says_nothing_of_a_gpu(word: str) -> bool:
    return same_gpu(f"{word} b200", "b200")


class Vocabulary:
    def __init__(self, terms: Mapping[str, Mapping[str, int]], gpus: Mapping[str, Sequence[str]]) -> None:
        """`terms` gives, for each kind, how many operations use a term; `gpus`, each one's architectures."""
        self.size = sum(map(len, terms.values()))
        self._uses = terms.get("word", {})
        self._words: defaultdict[str, set[str]] = defaultdict(set)
        for word in (*self._uses, *terms.get("compound", ())):
            self._words[word.lower()].add(word)
        self.axes = terms.get("axis", {})
        self._sorted_axes = sorted(self.axes)
        self.families = frozenset(terms.get("family", ()))

        self.models: dict[tuple[str, ...], tuple[str, ...]] = {}
        for model in sorted(terms.get("model", ())):
            self.models[model_key(model)] = (*self.models.get(model_key(model), ()), model)
        self.model_starts = {key[0] for key in self.models if key}

        self.dtypes = {stored: dtype_labels(stored) for stored in terms.get("dtype", ())}
        self.dtype_names = frozenset().union(*self.dtypes.values())

        self.gpus = {product: frozenset(gpus_named(product, gpus)) for product in gpus}
        self.architectures = gpus
        self._gpu_words = {word for product in gpus for word in words_of(product)}

        # By an offer, which is a ranked run's level and its kernel's traits: the labels that it goes by.
        self.offers: dict[str, dict[str, frozenset[str]]] = {}
        for traits in {*terms.get("traits", ()), _UNKNOWN_KERNEL}:
            expression, language, has_source = json.loads(traits)
            for level in EvidenceLevel:
                self.offers[level.name + traits] = {
                    "license": license_labels(expression),
                    "language": frozenset([language or "unknown"]),
                    "source": frozenset(["yes" if has_source else "no"]),
                    "evidence": frozenset(each.name.lower() for each in EvidenceLevel if each <= level),
                }

    def run_labels(self, kind: str) -> set[str]:
        return {label for offer in self.offers.values() for label in offer[kind]}

    def word(self, typed: str) -> Word:
        """A typo is forgiven only when the word matches nothing as typed."""
        if typed in self._words:
            return Word(typed, tuple(sorted(self._words[typed])))
        guesses = nearest(typed, self._words)
        return Word(typed, tuple(word for guess in guesses for word in sorted(self._words[guess])), True)

    def words(self, typed: Sequence[str]) -> list[Word]:
        """Two neighbours that the catalog writes as one word, such as `rms norm`, become that word."""
        joined: list[str] = []
        for word in typed:
            if joined and self.is_one_word(joined[-1], word):
                joined[-1] += word
            else:
                joined.append(word)
        return [self.word(word) for word in dict.fromkeys(joined)]

    def is_one_word(self, first: str, second: str) -> bool:
        return (first + second).isalpha() and first + second in self._uses

    def axes_starting(self, start: str) -> tuple[str, ...]:
        first, end = (bisect_left(self._sorted_axes, bound) for bound in (start, start + "\x7f"))
        return tuple(self._sorted_axes[first:end])

    def means_an_axis(self, start: str) -> bool:
        """Before a number, `hidden` is an axis. `gemm` is not, though one is named `gemm1_out_size`."""
        uses = sum(self.axes[axis] for axis in self.axes_starting(start))
        if uses == 0 or start in self.families:
            return False
        return start in self.axes or uses >= self._uses.get(start, 0)

    def may_be_in_a_gpu_name(self, text: str) -> bool:
        return _says_nothing_of_a_gpu(text) or all(
            word in self._gpu_words or _says_nothing_of_a_gpu(word) for word in words_of(text)
        )

    def products(self, name: str) -> tuple[str, ...]:
        """The products that are the named GPU, or that any environment lists with that architecture."""
        code = name.lower().replace("_", "")
        listed = [
            product
            for product, architectures in self.architectures.items()
            if code != "unknown" and code in (each.replace("_", "") for each in architectures)
        ]
        return tuple(sorted(listed or gpus_named(name, self.gpus)))
