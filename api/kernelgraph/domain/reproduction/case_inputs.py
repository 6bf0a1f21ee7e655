"""What is known of a case's inputs, and whether a trace agrees with it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from kernelgraph.domain.canonical import digest_of
from kernelgraph.domain.catalog.parameters import parameter_disagreements
from kernelgraph.domain.reproduction.identifiers import as_declared
from kernelgraph.domain.reproduction.traced_cases import TracedCase, TracedInput, name_key

Spec = Mapping[str, Any]

# The label of a workload or run that holds `files_digest`. Metadata is exported, and is in no digest.
FILES_LABEL = "input_files"

_HARNESSES = ("flashinfer-bench", "sol-execbench")
_UUID_CHARACTERS = 8
_MAX_NAME_LENGTH = 100
_AXES_AS_NAME = re.compile(r".+-\d+")


@dataclass(frozen=True, slots=True)
class KnownData:
    """Which tensor files a case read. KernelIndex and the first release kept only the start of its uuid."""

    files: str | None = None
    uuid_start: str | None = None

    @classmethod
    def of(cls, metadata: Spec, definition: str) -> "KnownData | None":
        """From a manifest that a trace of `definition` became."""
        if files := metadata.get("labels", {}).get(FILES_LABEL):
            return cls(files=files)
        name = metadata.get("name") or ""
        _, found, end = name.partition(name_key(definition) + "-")
        is_uuid = 0 < len(end) <= _UUID_CHARACTERS and not _AXES_AS_NAME.fullmatch(end)
        return cls(uuid_start=end) if found and is_uuid and len(name) < _MAX_NAME_LENGTH else None

    @classmethod
    def of_run(cls, metadata: Spec, source_native: Spec) -> "KnownData | None":
        traced = source_native.get("source") in _HARNESSES and source_native.get("benchmark")
        return cls.of(metadata, source_native["benchmark"]) if traced else None

    @classmethod
    def of_workload(cls, metadata: Spec) -> "KnownData | None":
        definition, titled_as_traced, _ = metadata.get("title", "").partition(" · ")
        return cls.of(metadata, definition) if titled_as_traced or "labels" in metadata else None

    def agrees(self, files: str, uuid: str | None) -> bool | None:
        """None where nothing is known of both."""
        if self.files:
            return self.files == files
        start = re.sub(r"[^a-z0-9]+", "-", (uuid or "")[:_UUID_CHARACTERS].lower()).strip("-")
        return self.uuid_start == start if start else None


def declared_inputs(trace: TracedCase, operation: Spec | None) -> dict[str, TracedInput]:
    """A trace's inputs under the operation's names, without those that it lacks."""
    if operation is None or "inputs" not in operation:
        return as_declared(trace.inputs, ())
    names = {argument["name"] for argument in operation["inputs"]}
    return {name: given for name, given in as_declared(trace.inputs, names).items() if name in names}


def declared_axes(trace: TracedCase, operation: Spec | None) -> Mapping[str, int]:
    return (
        as_declared(trace.written_axes, operation["axes"]) if operation and trace.written_axes else trace.axes
    )


def files_digest(inputs: Mapping[str, TracedInput]) -> str | None:
    """A digest of where the inputs were read from, since a trace does not hold their content."""
    files = {name: given.file for name, given in inputs.items() if given.file}
    return digest_of(files) if files else None


def disagreements(
    trace: TracedCase, case: Spec, operation: Spec | None, data: KnownData | None
) -> Iterator[str]:
    """Each way in which a trace differs from a workload or a suite's case, in what is known of both."""
    declared = operation["axes"] if operation else {}
    sizes = {name: axis["value"] for name, axis in declared.items() if "value" in axis} | case["axes"]
    axes = declared_axes(trace, operation)
    for name, size in axes.items():
        if sizes.get(name, size) != size:
            yield f"{name} is {size}, not {sizes[name]}"
    yield from parameter_disagreements(trace.parameters, case)
    inputs = declared_inputs(trace, operation)
    # A suite's case has only axes, and may list a scalar input among them.
    scalars = {
        name: case["axes"][name]
        for name in case["axes"].keys() - declared.keys() - axes.keys()
        if name in inputs and inputs[name].value is not None
    }
    scalars |= {name: scalar["value"] for name, scalar in case.get("scalars", {}).items()}
    for name, given in inputs.items():
        generator = case.get("tensors", {}).get(name, {}).get("data", {}).get("generator")
        expected = scalars.get(name, generator)
        found = given.generator if given.value is None else given.value
        if expected is not None and expected != found:
            yield f"{name} is {found}, not {expected}"
    if data and (files := files_digest(inputs)) and data.agrees(files, trace.uuid) is False:
        yield (
            "it reads other tensor files" if data.files else f"its uuid does not start with {data.uuid_start}"
        )
