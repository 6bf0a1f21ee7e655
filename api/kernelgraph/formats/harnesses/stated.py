"""What a person states about a result file, where the file does not record it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import datetime

from pydantic.alias_generators import to_camel

from kernelgraph.domain.catalog.measurements import TIME_UNITS
from kernelgraph.domain.errors import InputError

_MAX_LENGTH = 200
# Each rate as people write it, in lower case, with its unit and metric in a manifest.
_RATES = {
    "gb/s": ("gb_per_s", "bandwidth"),
    "gbps": ("gb_per_s", "bandwidth"),
    "gib/s": ("gib_per_s", "bandwidth"),
    "tb/s": ("tb_per_s", "bandwidth"),
    **{f"{size}flop{end}": (f"{size}flops", "throughput") for size in "gt" for end in ("s", "/s", "s/s")},
}
RATE_METRICS = dict(_RATES.values())
UNITS_IN_WORDS = "ns, us, ms, s, GB/s, GiB/s, TB/s, GFLOPS or TFLOPS"
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d|$)")


class NotStated(InputError):
    """The file is sound, but needs an option that was not given."""


@dataclass(frozen=True)
class Stated:
    """The options as they were typed. Making one checks them: an InputError's path is the faulty field."""

    gpu: str | None = None
    operation: str | None = None
    solution: str | None = None
    observed_at: str | None = None
    unit: str | None = None
    axes: str | None = None
    variant: str | None = None
    # Whether messages spell an option as `--observed-at`, or as the API's `observedAt`.
    as_flags: bool = False

    def __post_init__(self) -> None:
        for name, text in self.given().items():
            try:
                if len(text) > _MAX_LENGTH or not text.isprintable() or not text.strip(" _"):
                    raise InputError(f"must be 1 to {_MAX_LENGTH} printable characters")
                if name == "observed_at":
                    read_date(text)
                if name == "unit":
                    read_unit(text)
            except InputError as error:
                raise error.within(self.option(name)) from None

    def given(self) -> dict[str, str]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, str)}

    def for_the_api(self) -> Mapping[str, str]:
        return {to_camel(name): value for name, value in self.given().items()}

    def option(self, name: str) -> str:
        return f"--{name.replace('_', '-')}" if self.as_flags else to_camel(name)


def unit_named(text: str) -> str | None:
    """The manifests' name for a unit of time or a rate, or None for any other text."""
    spelled = text.strip().lower()
    if spelled in TIME_UNITS:
        return spelled if spelled.isascii() else "us"
    return spelled if spelled in RATE_METRICS else _RATES.get(spelled, (None,))[0]


def read_unit(text: str) -> str:
    if unit := unit_named(text):
        return unit
    raise InputError(f"{text[:40]!r} is not a known unit: use {UNITS_IN_WORDS}")


def read_date(text: str) -> datetime:
    """Only ISO 8601, since 03/04/2026 is two different days."""
    try:
        moment = datetime.fromisoformat(text.strip()) if _ISO_DATE.match(text.strip()) else None
    except ValueError:
        moment = None
    if moment is None or not 1970 < moment.year < 9999:
        raise InputError(f"{text[:40]!r} is not a date written as 2026-03-17 or 2026-03-17T14:19:52Z")
    return moment
