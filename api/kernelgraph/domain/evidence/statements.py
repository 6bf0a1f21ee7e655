"""The in-toto statement that a runner signs: which run it reran, and what came out."""

import re
import sys
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

import jiter

from kernelgraph.domain.canonical import canonical
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.instants import parse_instant
from kernelgraph.domain.limits import Limits
from kernelgraph.domain.manifests import validate_run_document
from kernelgraph.domain.manifests.identity import RunDocument

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "urn:kernelgraph:rerun:v1"
# The newest rerun decides, so one that is dated far ahead would overrule all that follow it.
MAX_CLOCK_SKEW = timedelta(minutes=5)

_SHA256 = re.compile("[0-9a-f]{64}")


@dataclass(frozen=True, slots=True)
class Statement:
    run_digest: str
    rerun: RunDocument

    @classmethod
    def from_payload(cls, payload: bytes, limits: Limits) -> Self:
        try:
            # With a key given twice, two readers could see two statements under one signature.
            document = jiter.from_json(payload, allow_inf_nan=False, catch_duplicate_keys=True)
        except ValueError as error:
            raise InputError(f"not valid JSON: {error}") from None
        if not isinstance(document, dict):
            raise InputError("expected an in-toto statement, which is an object")
        for name, expected in (("_type", STATEMENT_TYPE), ("predicateType", PREDICATE_TYPE)):
            if document.get(name) != expected:
                raise InputError(f"expected {expected}", path=[name])
        run_digest = _subject_digest(document.get("subject"))
        try:
            return cls(run_digest, validate_rerun(document.get("predicate"), limits))
        except InputError as error:
            raise error.within("predicate") from None

    @classmethod
    def from_stored(cls, payload: bytes) -> Self:
        """Parse a stored payload without the size limit, which may have been lowered since."""
        return cls.from_payload(payload, Limits(max_manifest_bytes=sys.maxsize))

    def to_payload(self) -> bytes:
        rerun = self.rerun
        return canonical(
            {
                "_type": STATEMENT_TYPE,
                "subject": [{"name": "run", "digest": {"sha256": self.run_digest.removeprefix("sha256:")}}],
                "predicateType": PREDICATE_TYPE,
                "predicate": {
                    "run": rerun.run.document,
                    "protocol": rerun.protocol.document,
                    "environment": rerun.environment.document,
                },
            }
        )

    @property
    def observed_at(self) -> datetime:
        return parse_instant(self.rerun.run.spec["observedAt"])


def validate_rerun(document: object, limits: Limits) -> RunDocument:
    return validate_run_document(document, limits=limits, max_ahead=MAX_CLOCK_SKEW)


def _subject_digest(subject: object) -> str:
    match subject:
        case [{"digest": {"sha256": str(digest)}}] if _SHA256.fullmatch(digest):
            return f"sha256:{digest}"
    raise InputError(
        "expected one subject, with the run's 64 lower-case hex digits as digest.sha256", path=["subject"]
    )
