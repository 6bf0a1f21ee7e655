"""Maps a harness's names to the catalog's. Digests depend on every entry here."""

import re
from collections.abc import Collection

from kernelgraph.domain.catalog.statuses import RunStatus
from kernelgraph.domain.reproduction.identifiers import identifier

STATUSES = {
    "PASSED": RunStatus.PASSED.value,
    "INCORRECT_SHAPE": RunStatus.INCORRECT_SHAPE.value,
    "INCORRECT_DTYPE": RunStatus.INCORRECT_DTYPE.value,
    "INCORRECT_NUMERICAL": RunStatus.INCORRECT_NUMERICAL.value,
    "RUNTIME_ERROR": RunStatus.RUNTIME_ERROR.value,
    "COMPILE_ERROR": RunStatus.COMPILE_ERROR.value,
    "TIMEOUT": RunStatus.TIMEOUT.value,
    "INVALID_REFERENCE": RunStatus.INVALID_REFERENCE.value,
    "REWARD_HACK": RunStatus.SUSPECTED_REWARD_HACK.value,
}

DTYPES = {
    "float64": "fp64",
    "float32": "fp32",
    "float16": "fp16",
    "bfloat16": "bf16",
    "float8_e4m3fn": "fp8_e4m3",
    "float8_e5m2": "fp8_e5m2",
    "float4_e2m1": "fp4_e2m1",
}

_VENDORS = (
    ("nvidia", re.compile(r"\b(nvidia|tesla|geforce)\b", re.IGNORECASE), {"cuda"}),
    ("amd", re.compile(r"\b(amd|radeon|instinct)\b", re.IGNORECASE), {"hip", "rocm"}),
    ("intel", re.compile(r"\bintel\b", re.IGNORECASE), {"xpu"}),
)
_BARE_NVIDIA_MODEL = re.compile(r"(A|H|GH|B|GB)[1-9]00")


def dtype(name: str) -> str:
    return DTYPES.get(name, identifier(name))


def gpu_product(name: str) -> str:
    """`NVIDIA_B200` and `B200` are both the catalog's `NVIDIA B200`."""
    product = " ".join(name.replace("_", " ").split())
    return f"NVIDIA {product}" if _BARE_NVIDIA_MODEL.fullmatch(product) else product


def gpu_vendor(product: str, libraries: Collection[str]) -> str:
    named = [vendor for vendor, pattern, _ in _VENDORS if pattern.search(product)]
    # ROCm builds of PyTorch can list `cuda` as well, so it is the weakest sign.
    implied = [vendor for vendor, _, runtimes in reversed(_VENDORS) if runtimes.intersection(libraries)]
    return next(iter(named + implied), "unknown")
