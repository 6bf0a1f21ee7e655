"""A trace as a workload, an environment and a run."""

from collections.abc import Container, Mapping
from typing import Any, TypeVar

from kernelgraph.domain.canonical import digest_of_bytes
from kernelgraph.domain.catalog.axes import AxisError, axes_text, axis_sizes, variable_axes
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.instants import format_instant
from kernelgraph.domain.manifests import Kind, Manifest
from kernelgraph.domain.manifests.identity import RunDocument
from kernelgraph.domain.reproduction.identifiers import declared_name
from kernelgraph.domain.reproduction.traced_cases import TracedCase
from kernelgraph.domain.reproduction.verdicts import environment_summary
from kernelgraph.formats.traces.assembly import manifest, present
from kernelgraph.formats.traces.documents import Correctness, Performance, Tolerance, Trace
from kernelgraph.formats.traces.harnesses import Harness, protocol_of

# The catalog gives the workloads and runs of both harnesses this comparator.
COMPARATOR = "sol_execbench_eval"

_Value = TypeVar("_Value")


def workload_of(trace: Trace, operation: Manifest) -> Manifest:
    workload, declared = trace.workload, operation.spec["axes"]
    try:
        sizes = axis_sizes(declared, _declared_only(workload.written_axes, declared, "axes"))
    except AxisError as error:
        raise InputError(str(error), path=("workload", "axes")) from None
    arguments = {argument["name"]: argument for argument in operation.spec["inputs"]}
    inputs = _declared_only(workload.written_inputs, arguments, "inputs")
    tensors, scalars = {}, {}
    for name, argument in arguments.items():
        given, tensor = inputs.get(name), argument.get("tensor")
        dtype = (tensor or argument["scalar"])["dtype"]
        if given and given.type == "scalar":
            scalars[name] = {"dtype": dtype, "value": float(given.value)}
        elif tensor:
            shape = [sizes.get(dimension, dimension) for dimension in tensor["shape"]]
            tensors[name] = present(shape=shape, dtype=dtype, data=given and {"generator": given.type})
    axes = {name: sizes[name] for name in variable_axes(declared)}
    tolerance = workload.tolerance or Tolerance()
    spec = present(
        operationSpecDigest=operation.digest,
        axes=axes,
        tensors=tensors,
        scalars=scalars or None,
        correctness=present(
            comparator=COMPARATOR,
            maxAbsoluteError=tolerance.max_atol,
            maxRelativeError=tolerance.max_rtol,
            requiredMatchedRatio=tolerance.required_matched_ratio,
        ),
    )
    title = f"{trace.definition} · {axes_text(axes)}"
    return manifest(Kind.WORKLOAD_CASE, spec, title=title, name=_case_name(trace))


def spare_names(trace: Trace, operation: Manifest) -> list[str]:
    """What a workload names and its definition lacks. The harness ignores these, as `workload_of` does."""
    arguments = {argument["name"] for argument in operation.spec["inputs"]}
    return [
        f"{noun} {name} of {trace.definition}"
        for noun, written, declared in (
            ("axis", trace.workload.written_axes, operation.spec["axes"]),
            ("input", trace.workload.written_inputs, arguments),
        )
        for name in written
        if declared_name(name, declared) not in declared
    ]


def environment_of(spec: Mapping[str, Any]) -> Manifest:
    title = f"{spec['hardware']['product']} (trace-reported software)"
    return manifest(Kind.ENVIRONMENT, dict(spec), title=title, name=environment_summary(spec))


def log_of(trace: Trace) -> bytes | None:
    log = trace.evaluation.log
    return log.encode(errors="replace") if log and not log.isspace() else None


def run_of(
    trace: Trace, case: TracedCase, harness: Harness, *, workload: Manifest, implementation: Manifest
) -> RunDocument:
    protocol, environment = protocol_of(harness, case), environment_of(case.environment)
    log = log_of(trace)
    spec = present(
        implementationDigest=implementation.digest,
        workloadDigest=workload.digest,
        protocolDigest=protocol.digest,
        environmentDigest=environment.digest,
        status=case.status,
        correctness=_correctness(trace.evaluation.correctness),
        timing=case.nanoseconds and {"primaryStatistic": "mean", "latencyNs": {"mean": case.nanoseconds}},
        sourceNative=present(
            source=harness.value, benchmark=trace.definition, metrics=_metrics(trace.evaluation.performance)
        ),
        evidence=log and {"logs": _artifact(digest_of_bytes(log))},
        observedAt=format_instant(case.observed_at),
    )
    run = manifest(Kind.RUN, spec, title=f"{trace.solution} · {workload.title}", name=_case_name(trace))
    return RunDocument(run, protocol, environment)


def _declared_only(written: Mapping[str, _Value], declared: Container[str], part: str) -> dict[str, _Value]:
    names: dict[str, str] = {}
    for name in written:
        spelling = declared_name(name, declared)
        if spelling in declared and (earlier := names.setdefault(spelling, name)) != name:
            cause = f"{earlier!r} and {name!r} are one name, since the definition has only one of them"
            raise InputError(cause, path=("workload", part))
    return {spelling: written[name] for spelling, name in names.items()}


def _case_name(trace: Trace) -> str:
    return f"{trace.definition} {(trace.workload.uuid or '')[:8] or axes_text(trace.workload.axes)}"


def _artifact(digest: str) -> dict[str, str]:
    return {"uri": f"kernelindex:artifact/{digest}", "digest": digest}


def _correctness(measured: Correctness | None) -> dict[str, Any] | None:
    if measured is None:
        return None

    def bound(error: float | None) -> float | None:
        # After a NaN or an infinity the harness leaves its bounds at zero, which would read as exact.
        return None if error == 0 and (measured.has_nan or measured.has_inf) else error

    return present(
        comparator=COMPARATOR,
        maximumAbsoluteError=bound(measured.max_absolute_error),
        maximumRelativeError=bound(measured.max_relative_error),
    )


def _metrics(performance: Performance | None) -> dict[str, float] | None:
    """Zero is the harnesses' way to say that a figure was not measured."""
    return {name: figure for name, figure in performance or () if figure} or None
