"""The field types that manifest specs share."""

from typing import Annotated

from pydantic import AfterValidator, Field, PlainValidator

from kernelgraph.domain.canonical import MAX_SAFE_INTEGER, utf16_order
from kernelgraph.domain.instants import normalise_instant
from kernelgraph.domain.manifests.durations import parse_duration

TOKEN = r"^[a-z][a-z0-9_]*$"
NAME = r"^[a-z0-9][a-z0-9._-]*$"
SLUG = r"^[a-z0-9][a-z0-9-]*$"
DIGEST = r"^sha256:[0-9a-f]{64}$"
COMMIT = r"^[0-9a-f]{40}$"
FORMULA = r"^[a-z0-9_+\-*%/() ]+$"

PATTERNS_IN_WORDS = {
    TOKEN: "lower-case letters, digits and underscores, starting with a letter",
    NAME: "lower-case letters, digits, dots, hyphens and underscores, starting with a letter or digit",
    SLUG: "lower-case letters, digits and hyphens, starting with a letter or digit",
    DIGEST: "sha256: and 64 lower-case hex digits",
    COMMIT: "a full commit hash of 40 lower-case hex digits",
    FORMULA: "a formula of axis names, whole numbers, + - * / % and parentheses",
}


class TypedInteger(int):
    """A YAML integer that keeps its source text, in case its field is a string."""

    text: str


class TypedFloat(float):
    """A YAML float that keeps its source text, so that the version 12.10 does not become 12.1."""

    text: str


def _as_read_back(number: float) -> float:
    """Turn a whole float into an integer, as storing it and reading it back would."""
    return int(number) if number.is_integer() and abs(number) <= MAX_SAFE_INTEGER else float(number)


def _as_set(items: list[str]) -> list[str]:
    return sorted(set(items), key=utf16_order)


IS_SET = AfterValidator(_as_set)

Token = Annotated[str, Field(pattern=TOKEN)]
Name = Annotated[str, Field(pattern=NAME, max_length=200)]
# A stored slug: a name, with room for the suffix that makes it unique.
HeldSlug = Annotated[str, Field(pattern=NAME, max_length=300)]
Slug = Annotated[str, Field(pattern=SLUG, max_length=100)]
Digest = Annotated[str, Field(pattern=DIGEST)]
Commit = Annotated[str, Field(pattern=COMMIT)]
Formula = Annotated[str, Field(pattern=FORMULA, max_length=200)]
Text50 = Annotated[str, Field(max_length=50)]
Text100 = Annotated[str, Field(max_length=100)]
Text200 = Annotated[str, Field(max_length=200)]
Text500 = Annotated[str, Field(max_length=500)]
Text1000 = Annotated[str, Field(max_length=1000)]
Text2000 = Annotated[str, Field(max_length=2000)]

Integer = Annotated[int, Field(ge=-MAX_SAFE_INTEGER, le=MAX_SAFE_INTEGER)]
Natural = Annotated[int, Field(ge=0, le=MAX_SAFE_INTEGER)]
Count = Annotated[int, Field(gt=0, le=MAX_SAFE_INTEGER)]
Number = Annotated[float, AfterValidator(_as_read_back)]
Magnitude = Annotated[float, Field(ge=0), AfterValidator(_as_read_back)]
Positive = Annotated[float, Field(gt=0), AfterValidator(_as_read_back)]
Ratio = Annotated[float, Field(ge=0, le=1), AfterValidator(_as_read_back)]
Duration = Annotated[int, PlainValidator(parse_duration)]
Instant = Annotated[str, AfterValidator(normalise_instant)]
