"""Speed-of-light bounds, and how close a run is to its own."""

from kernelgraph.domain.catalog import measurements
from kernelgraph.graph.context import Context, Info, Loader, pooled_loader
from kernelgraph.graph.declare import attribute, field_of, object_type
from kernelgraph.graph.execution.projections import reads
from kernelgraph.graph.subjects.catalog.runs.measurements import Measurement
from kernelgraph.graph.subjects.catalog.runs.run import Run
from kernelgraph.graph.subjects.catalog.workloads import Workload
from kernelgraph_db.database import Session
from kernelgraph_db.queries.catalog import bounds


@object_type
class SpeedOfLight:
    """A run's latency against the least that its GPU could possibly take. It changes no rank or level."""

    bound: Measurement = attribute("The bound of the run's workload.")
    fraction: float | None = attribute("The bound divided by the latency: 1 is the limit. Null under 1 ns.")
    impossible: bool = attribute("Whether the run beats the bound, which no true measurement can.")


@object_type
class WorkloadBounds:
    """The speed-of-light bounds of a workload on one GPU, as its source states them."""

    gpu: str = attribute("The GPU product that they hold for.")
    cases: list[Measurement | None] = attribute("Each case's, in order; null for a case that has none.")
    suite: Measurement | None = attribute("Their geometric mean; null unless every case has one.")


def _latency(nanoseconds: float) -> Measurement:
    return Measurement.of(measurements.Measurement("latency", "bound", "ns", nanoseconds))


async def _load_of_runs(session: Session, run_ids: list[int]) -> dict[int, SpeedOfLight]:
    return {
        row["run_id"]: SpeedOfLight(
            bound=_latency(row["suite_ns"]),
            fraction=row["suite_ns"] / row["latency_ns"] if row["latency_ns"] >= 1 else None,
            impossible=row["impossible"],
        )
        for row in await bounds.of_runs(session, run_ids)
    }


async def _load_of_workloads(context: Context, digests: list[str]) -> dict[str, list[WorkloadBounds]]:
    found: dict[str, list[WorkloadBounds]] = {digest: [] for digest in digests}
    for row in await bounds.of_workloads(context.db, digests):
        *cases, suite = (None if ns is None else _latency(ns) for ns in (*row["case_ns"], row["suite_ns"]))
        if any(cases):
            found[row["workload_digest"]].append(WorkloadBounds(gpu=row["gpu"], cases=cases, suite=suite))
    return found


_OF_RUNS = pooled_loader(_load_of_runs)
_OF_WORKLOADS = Loader(_load_of_workloads)


@field_of(Run)
@reads()
async def speed_of_light(root: Run, info: Info) -> SpeedOfLight | None:
    """How near it is to the physical limit. Null unless it passed and its workload has a bound on its GPU."""
    return await info.context.load(_OF_RUNS, root.row_id)


@field_of(Workload, name="speedOfLight")
async def workload_bounds(root: Workload, info: Info) -> list[WorkloadBounds]:
    """Its speed-of-light bounds, for each GPU that has them."""
    return await info.context.load_existing(_OF_WORKLOADS, root.digest)
