"""Parses and formats the timestamps of manifests and exports."""

import re
from datetime import UTC, date, datetime, time

import orjson

_INSTANT = re.compile(
    r"\d{4}-\d\d-\d\dT([01]\d|2[0-3]):\d\d(:\d\d(\.\d+)?)?(?P<zone>Z|[+-]\d\d:[0-5]\d)?", re.ASCII
)
_EXAMPLE = "2026-05-28T08:00:50Z"
_MINUTE_AS_SHOWN = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d")


def parse_instant(text: str) -> datetime:
    """The instant in UTC. Raises ValueError, with the cause, unless the text is RFC 3339 with a zone."""
    match = _INSTANT.fullmatch(text)
    if match is None:
        raise ValueError(f"expected a date and time as in {_EXAMPLE}")
    if match["zone"] is None:
        raise ValueError(f"the time has no zone: end it with Z or an offset, as in {_EXAMPLE}")
    try:
        instant = datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"no such date and time: {error}") from None
    if instant.year < 1970:
        raise ValueError("the date is before 1970")
    return instant


def read_typed_instant(text: str, *, end: bool = True) -> datetime:
    """A day, or a minute as the pages show it, means its end or else its start. The default zone is UTC."""
    try:
        return _typed_instant(text, end)
    except (ValueError, OverflowError):
        cause = f"“{text}” is not a date such as 2026-08-16 or a time such as 2026-08-16 12:00 UTC"
        raise ValueError(cause) from None


def _typed_instant(text: str, end: bool) -> datetime:
    text = " ".join(text.upper().removesuffix("UTC").split())
    try:
        moment = datetime.combine(date.fromisoformat(text), time.max if end else time.min)
    except ValueError:
        moment = datetime.fromisoformat(text)
    if end and _MINUTE_AS_SHOWN.fullmatch(text):
        moment = moment.replace(second=59, microsecond=999_999)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def settled_instant(latest_publication: str | None, wanted: str | None) -> str:
    """The `asOf` for a read of many pages. The answer for one after the latest publication can change."""
    latest = latest_publication or datetime.now(UTC).isoformat()
    return min(latest, wanted or latest, key=datetime.fromisoformat)


def normalise_instant(text: str) -> str:
    """The text that is hashed: as written when it ends in Z, else UTC with milliseconds."""
    instant = parse_instant(text)
    return text if text.endswith("Z") else format_instant(instant)


def exact_instant(instant: datetime) -> str:
    """Format with milliseconds, or with microseconds where the instant has them."""
    if instant.tzinfo is not UTC:
        instant = instant.astimezone(UTC)
    # orjson writes it several times faster than isoformat, with six decimals or none.
    text, fraction = orjson.dumps(instant).decode(), instant.microsecond
    return f"{text[1 : 27 if fraction % 1000 else 24]}Z" if fraction else f"{text[1:20]}.000Z"


def format_instant(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
