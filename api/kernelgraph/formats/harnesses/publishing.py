"""Measured cases as entries that can be published. No log is among them, so no local path is."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo
from typing import Any

from kernelgraph.domain.catalog.axes import AxisError, axes_text, axis_sizes, variable_axes
from kernelgraph.domain.catalog.measurements import Measurement
from kernelgraph.domain.catalog.parameters import parameters_tensor
from kernelgraph.domain.catalog.run_labels import STATED_GPU, UNCHECKED, with_labels
from kernelgraph.domain.instants import format_instant
from kernelgraph.domain.manifests import Kind, Manifest
from kernelgraph.domain.manifests.identity import RunDocument
from kernelgraph.domain.reproduction.traced_cases import TracedCase, listed, name_key, zone_warning
from kernelgraph.formats import entries as e
from kernelgraph.formats.harnesses.adapters import Results
from kernelgraph.formats.harnesses.completing import completed, traced
from kernelgraph.formats.harnesses.measured import MeasuredCase
from kernelgraph.formats.harnesses.stated import Stated
from kernelgraph.formats.traces.assembly import manifest, present
from kernelgraph.formats.traces.documents import Solution
from kernelgraph.formats.traces.kernels import implementation_of
from kernelgraph.formats.traces.runs import environment_of

_UNKNOWN = {"dtype": "unknown"}


def result_entries(
    files: Sequence[Results], stated: Stated, zone: tzinfo | None, known: Mapping[str, Sequence[Manifest]]
) -> Iterator[e.Entry]:
    """`known` maps each name of an operation to the catalog's operations of that name."""
    placeholders: dict[str, str] = {}
    unchecked: dict[str, None] = {}
    unzoned: list[TracedCase] = []
    for recorded in files:
        results = completed(recorded, stated)
        for written, case in zip(recorded.cases, results.cases, strict=True):
            chosen = written.operation is None and stated.operation is not None
            operation, trace = _operation(case, known.get(case.operation or "", ()), zone, chosen)
            with case.origin:
                if operation is None:
                    operation = _placeholder(trace)
                    if operation.digest not in placeholders:
                        placeholders[operation.digest] = trace.definition
                        yield e.OperationEntry(operation, origin=case.origin)
                workload = _workload(case, trace, operation)
                implementation = implementation_of(Solution(name=trace.solution), operation)
                document = _run(case, trace, workload, implementation)
            labels = ({} if case.method.comparator else UNCHECKED) | ({} if written.gpu else STATED_GPU)
            yield e.WorkloadEntry(workload)
            yield e.ImplementationEntry(implementation, origin=case.origin)
            document = replace(document, run=with_labels(document.run, labels))
            yield from e.run_entries(document, case.origin, traced=True)
            if not case.method.comparator:
                unchecked[case.method.harness] = None
            if trace.zone_assumed:
                unzoned = [trace]
        yield from (e.WarningEntry(f"{results.file}: {note}") for note in results.notes)
    kernels = {case.solution for results in files for case in results.cases if case.solution}
    spellings = Counter(map(name_key, kernels))
    if alike := sorted(name for name in kernels if spellings[name_key(name)] > 1):
        yield e.WarningEntry(f"Names that look alike are separate kernels: {listed(alike)}.")
    if unchecked:
        yield e.WarningEntry(
            f"No result was checked ({listed(list(unchecked))}). "
            "These runs rank, but nothing shows that their kernels are correct."
        )
    if names := sorted({*placeholders.values()}):
        yield e.WarningEntry(
            f"The catalog has no operation with the name and axes of {listed(names)}, "
            "so the signature is a placeholder."
        )
    if warning := zone_warning(unzoned):
        yield e.WarningEntry(warning)


def operation_names(files: Sequence[Results], stated: Stated) -> list[str]:
    """Every name that a case's operation may get."""
    names = {case.operation or case.solution for results in files for case in results.cases}
    return sorted(filter(None, {*names, (stated.operation or "").strip()}))


def _operation(
    case: MeasuredCase, namesakes: Sequence[Manifest], zone: tzinfo | None, chosen: bool
) -> tuple[Manifest | None, TracedCase]:
    """The one namesake that the case fits, if any. A name that a person chose must not miss silently."""
    fitting, fault = [], "the catalog has several operations of that name: use the slug of one"
    for operation in namesakes:
        trace = traced(case, operation.spec["axes"], zone)
        try:
            _sizes(trace, operation)
            fitting.append((operation, trace))
        except AxisError as error:
            fault = str(error)
    if len(fitting) == 1:
        return fitting[0]
    if namesakes and chosen:
        raise case.origin.error(f"this is not a case of the catalog's {case.operation}: {fault}")
    return None, traced(case, None, zone)


def _sizes(trace: TracedCase, operation: Manifest) -> dict[str, int]:
    """The axes that have one size. A grouped GEMM gives a list for some."""
    declared = {name: axis for name, axis in operation.spec["axes"].items() if name not in trace.parameters}
    if len(declared) < len(operation.spec["axes"]):
        declared = {n: axis for n, axis in declared.items() if axis["role"] != "derived" or n in trace.axes}
    return axis_sizes(declared, trace.axes)


def _placeholder(trace: TracedCase) -> Manifest:
    """Its title is not the bare name, which would then be ambiguous for a trace of a real namesake."""
    spec = {
        "family": "uncategorized",
        "axes": {name: {"role": "variable", "type": "integer"} for name in trace.axes},
        "inputs": [{"name": "unknown_inputs", "scalar": _UNKNOWN}],
        "outputs": [{"name": "unknown_outputs", "scalar": _UNKNOWN}],
        "semantics": {
            "expression": f"placeholder for {name_key(trace.definition)}",
            "mutation": "none",
            "determinism": "unspecified",
        },
    }
    return manifest(
        Kind.OPERATION,
        spec,
        title=f"{trace.definition} (placeholder signature)",
        description="The result file gave only a name and axes. The inputs and outputs are placeholders.",
    )


def _workload(case: MeasuredCase, trace: TracedCase, operation: Manifest) -> Manifest:
    sizes = _sizes(trace, operation)
    tensors = {}
    for argument in operation.spec["inputs"]:
        shape = [sizes.get(size, size) for size in argument.get("tensor", {}).get("shape", ())]
        if shape and all(isinstance(size, int) for size in shape):
            tensors[argument["name"]] = {"shape": shape, "dtype": argument["tensor"]["dtype"]}
    axes = {name: sizes[name] for name in variable_axes(operation.spec["axes"]) if name in sizes}
    spec = {
        "operationSpecDigest": operation.digest,
        "axes": axes,
        "tensors": tensors | parameters_tensor(trace.parameters),
        "correctness": {"comparator": case.method.comparator or "none"},
    }
    title = f"{trace.definition} · {axes_text({**axes, **trace.parameters})}"
    return manifest(Kind.WORKLOAD_CASE, spec, title=title)


def _run(case: MeasuredCase, trace: TracedCase, workload: Manifest, implementation: Manifest) -> RunDocument:
    method, environment = case.method, environment_of(trace.environment)
    timing, measurements = None, [trace.rate] if trace.rate else []
    if trace.nanoseconds and method.statistic in ("mean", "median"):
        latency = {method.statistic: trace.nanoseconds}
        timing = present(primaryStatistic=method.statistic, samples=case.samples, latencyNs=latency)
    elif trace.nanoseconds:
        measurements = [Measurement("latency", method.statistic, "ns", trace.nanoseconds, case.samples)]
    spec = present(
        implementationDigest=implementation.digest,
        workloadDigest=workload.digest,
        protocolDigest=method.protocol.digest,
        environmentDigest=environment.digest,
        status=trace.status,
        correctness=method.comparator and {"comparator": method.comparator},
        timing=timing,
        measurements=list(map(_reading, (*measurements, *case.further))) or None,
        sourceNative={"source": method.source, "benchmark": trace.definition[:200]},
        observedAt=format_instant(trace.observed_at),
    )
    title = " · ".join(filter(None, (trace.solution, workload.title, method.variant)))
    title = title.removeprefix(f"{trace.solution} · ") if trace.solution == trace.definition else title
    return RunDocument(manifest(Kind.RUN, spec, title=title), method.protocol, environment)


def _reading(measured: Measurement) -> dict[str, Any]:
    metric, statistic, unit, value, samples = measured
    return present(metric=metric, statistic=statistic, unit=unit, value=value, sampleCount=samples)
