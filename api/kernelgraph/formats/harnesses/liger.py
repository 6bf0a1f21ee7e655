"""Liger-Kernel's CSV: a row for each kernel, provider, mode, metric, size, configuration and GPU."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from kernelgraph.domain.catalog.measurements import Measurement
from kernelgraph.domain.errors import InputError
from kernelgraph.domain.limits import Limits
from kernelgraph.domain.reproduction.identifiers import identifier
from kernelgraph.formats.harnesses.cells import Row, Table, header_of, read_table
from kernelgraph.formats.harnesses.measured import AxisValue, MeasuredCase, Method, Note
from kernelgraph.formats.harnesses.stated import Stated, read_date, read_unit
from kernelgraph.formats.harnesses.text import axis_value
from kernelgraph.formats.json_documents import json_documents
from kernelgraph.formats.traces.assembly import slug

_CONFIG = "extra_benchmark_config_str"
_SIGNS = {"kernel_provider", "y_value_50"}
_NEEDED = {*_SIGNS, "kernel_name", "kernel_operation_mode", "metric_name", "metric_unit", "x_name", "x_value"}


def recognises(head: str) -> bool:
    return bool(_SIGNS.intersection(map(identifier, header_of(head) or ())))


def read(lines: Iterable[str], stated: Stated) -> Iterator[MeasuredCase | Note]:
    table = read_table(lines)
    if lacking := sorted(_NEEDED.difference(map(identifier, table.columns))):
        raise InputError(f"Liger-Kernel's table needs the columns {', '.join(lacking)}")
    rows = [
        Row(row.origin, {identifier(name): cell for name, cell in row.cells.items()}) for row in table.rows
    ]
    memory = {_key(row): row for row in rows if row.cells["metric_name"].lower() == "memory"}
    timed = {_key(row) for row in rows if row.cells["metric_name"].lower() == "speed"}
    for row in rows:
        metric = row.cells["metric_name"].lower()
        if metric == "speed":
            case = _case(table, row)
            if (used := memory.get(_key(row))) and (size := table.number(used, "y_value_50")):
                peak = Measurement("memory", "median", identifier(used.cells["metric_unit"]), size)
                case = replace(case, further=(*case.further, peak))
            yield case
        elif metric != "memory" or _key(row) not in timed:
            yield Note("Rows that are neither a speed nor the memory of a timed case are left out")


def _key(row: Row) -> tuple[str | None, ...]:
    names = ("kernel_name", "kernel_provider", "kernel_operation_mode", "x_name", "x_value", _CONFIG)
    return tuple(map(row.cells.get, (*names, "gpu_name", "liger_version")))


def _case(table: Table, row: Row) -> MeasuredCase:
    cells = row.cells
    with row.origin.at("metric_unit"):
        unit = read_unit(cells["metric_unit"])
    with row.origin.at("timestamp"):
        date = read_date(cells["timestamp"]) if cells.get("timestamp") else None
    try:
        config = _config(cells.get(_CONFIG) or "{}")
    except InputError as error:
        raise row.origin.at(_CONFIG).error(error.cause) from None
    quantiles = {f"p{q}": table.number(row, f"y_value_{q}") for q in (20, 80) if f"y_value_{q}" in cells}
    return MeasuredCase(
        _method(identifier(slug(cells["kernel_operation_mode"], otherwise="unspecified"))),
        config | {cells["x_name"]: table.axis(row, "x_value")},
        value=table.number(row, "y_value_50"),
        unit=unit,
        operation=cells["kernel_name"] or None,
        solution=cells["kernel_provider"] or None,
        gpu=cells.get("gpu_name") or None,
        observed_at=date,
        libraries={"liger_kernel": cells["liger_version"]} if cells.get("liger_version") else {},
        further=tuple(Measurement("latency", name, unit, q) for name, q in quantiles.items() if q),
        origin=row.origin,
    )


@lru_cache(maxsize=16)
def _method(mode: str) -> Method:
    return Method("Liger-Kernel", "liger-kernel-benchmark", "cuda_events", "median", mode)


def _config(text: str) -> dict[str, AxisValue]:
    documents = [parsed.value for parsed in json_documents([text.encode()], Limits())]
    if len(documents) != 1 or not isinstance(documents[0], dict):
        raise InputError("expected one JSON object")
    return {
        name: axis_value(value if isinstance(value, str) else json.dumps(value, sort_keys=True))
        for name, value in documents[0].items()
    }
