"""The manifest specs of protocols, environments and runs."""

from typing import TYPE_CHECKING, Annotated, Literal, Required

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.manifests import fields as f
from kernelgraph.domain.manifests.kernels import ArtifactReference


class Harness(TypedDict, total=False):
    name: Required[f.Text200]
    version: f.Text100
    repository: f.Text2000
    commit: f.Commit


class Method(TypedDict, total=False):
    timer: Required[f.Token]
    synchronization: f.Token
    compileIncluded: bool
    setupIncluded: bool
    warmupIterations: f.Natural
    warmupDuration: f.Duration
    measuredIterations: f.Count
    samples: f.Count
    inputRegeneration: f.Token
    outlierPolicy: f.Text500
    primaryStatistic: Required[f.Token]


class ProtocolCorrectness(TypedDict):
    reference: f.Text500
    comparator: f.Token


class DevicePolicy(TypedDict, total=False):
    clocksLocked: bool
    powerLimitWatts: f.Positive
    persistenceMode: bool


class Comparability(TypedDict, total=False):
    family: Required[f.Token]
    notes: f.Text1000


class ProtocolSpec(TypedDict, total=False):
    harness: Required[Harness]
    measurement: Required[Method]
    correctness: ProtocolCorrectness
    devicePolicy: DevicePolicy
    comparability: Comparability


class Hardware(TypedDict, total=False):
    vendor: Required[f.Token]
    product: Required[f.Text200]
    architecture: Required[f.Token]
    formFactor: f.Text100
    memoryBytes: f.Count
    count: f.Count
    interconnect: f.Text200


class Framework(TypedDict):
    name: f.Token
    version: f.Text100


class Software(TypedDict, total=False):
    operatingSystem: f.Text200
    kernel: f.Text200
    driver: f.Text100
    cudaToolkit: f.Text100
    compiler: f.Text200
    framework: Framework
    libraries: dict[f.Token, f.Text100]


class DeviceSettings(DevicePolicy, total=False):
    eccEnabled: bool
    environmentVariables: dict[f.Text200, f.Text500]


class EnvironmentSpec(TypedDict, total=False):
    hardware: Required[Hardware]
    software: Required[Software]
    settings: DeviceSettings
    imageDigest: f.Digest


if TYPE_CHECKING:
    Status = str
else:
    Status = Literal[tuple(status.value for status in RunStatus)]


class RunCorrectness(TypedDict, total=False):
    comparator: Required[f.Token]
    maximumAbsoluteError: f.Magnitude
    maximumRelativeError: f.Magnitude
    matchedRatio: f.Ratio


def _ascending(interval: list[int]) -> list[int]:
    if interval[0] > interval[1]:
        raise ValueError("the lower end of the interval comes first")
    return interval


class Latencies(TypedDict, total=False):
    median: f.Duration
    mean: f.Duration
    p05: f.Duration
    p95: f.Duration
    minimum: f.Duration
    maximum: f.Duration
    mad: f.Duration
    confidence95: Annotated[list[f.Duration], Field(min_length=2, max_length=2), AfterValidator(_ascending)]


def _centred(latencies: Latencies) -> Latencies:
    if "median" not in latencies and "mean" not in latencies:
        raise ValueError("needs a median or a mean")
    return latencies


class Timing(TypedDict, total=False):
    primaryStatistic: Required[f.Token]
    samples: f.Count
    latencyNs: Required[Annotated[Latencies, AfterValidator(_centred)]]
    rawSamples: ArtifactReference


class Reading(TypedDict, total=False):
    metric: Required[f.Token]
    unit: Required[f.Token]
    statistic: Required[f.Token]
    value: Required[f.Number]
    sampleCount: f.Count


class SourceNative(TypedDict, total=False):
    source: Required[f.Slug]
    benchmark: f.Text200
    externalId: f.Text500
    metrics: dict[f.Token, f.Number]


class HarnessRevision(TypedDict):
    repository: f.Text2000
    commit: f.Commit


class Evidence(TypedDict, total=False):
    logs: ArtifactReference
    rawSamples: ArtifactReference
    harness: HarnessRevision


class RunSpec(TypedDict, total=False):
    implementationDigest: Required[f.Digest]
    workloadDigest: Required[f.Digest]
    protocolDigest: Required[f.Digest]
    environmentDigest: Required[f.Digest]
    status: Required[Status]
    correctness: RunCorrectness
    timing: Timing
    measurements: list[Reading]
    sourceNative: SourceNative
    evidence: Evidence
    observedAt: Required[f.Instant]
