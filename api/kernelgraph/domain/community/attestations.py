"""The types and states of an attestation, and the type that a verdict suggests."""

from enum import StrEnum

from kernelgraph.domain.reproduction.agreement import CONFIRMING, CONTRADICTING, Verdict


class AttestationType(StrEnum):
    REPRODUCED = "REPRODUCED"
    COULD_NOT_REPRODUCE = "COULD_NOT_REPRODUCE"
    ENVIRONMENT_NOTE = "ENVIRONMENT_NOTE"
    REGRESSION_OBSERVED = "REGRESSION_OBSERVED"


class AttestationState(StrEnum):
    PUBLISHED = "PUBLISHED"
    WITHDRAWN = "WITHDRAWN"
    HIDDEN = "HIDDEN"


def proposed_type(verdict: Verdict) -> AttestationType:
    if verdict.name in CONFIRMING:
        return AttestationType.REPRODUCED
    if verdict.name in CONTRADICTING:
        return AttestationType.COULD_NOT_REPRODUCE
    return AttestationType.ENVIRONMENT_NOTE
