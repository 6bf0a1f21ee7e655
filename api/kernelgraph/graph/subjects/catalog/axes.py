"""Typed axes: how an operation declares them, and their sizes in its workloads."""

from enum import Enum
from typing import Annotated

import orjson

from kernelgraph.graph.declare import Sql, attribute, enum_type, field_of, object_type
from kernelgraph.graph.pagination import Connection
from kernelgraph.graph.stored.declarations import column, extends, lists
from kernelgraph.graph.subjects.catalog.operations import Operation
from kernelgraph.graph.subjects.catalog.workloads import Workload
from kernelgraph_db.paging import Objects
from kernelgraph_db.queries.catalog import axes


class AxisRole(Enum):
    VARIABLE = "variable"
    CONSTANT = "constant"
    DERIVED = "derived"


_ROLES = {role.value: role for role in AxisRole}

enum_type(
    AxisRole,
    "Where an axis gets its size.",
    VARIABLE="From each case.",
    CONSTANT="From the operation.",
    DERIVED="From other axes.",
)


@object_type
class Axis:
    """A named dimension of an operation."""

    name: str = attribute("Its name, as in `batch_size`.")
    role: AxisRole = attribute("Where it gets its size.")
    value: float | None = attribute("The size of a constant axis.")
    expression: str | None = attribute("The formula of a derived axis.")


@object_type
class AxisSizes:
    """The sizes of one axis in a workload."""

    name: str = attribute("The axis's name.")
    values: list[float | None] = attribute(
        "One for each of its `cases`, null where it has none. They are whole, but can exceed 32 bits."
    )


@field_of(Operation, name="axes")
def axes_of_operation(
    names: Annotated[list[str], Sql("operation_facts.axes")],
    declarations: Annotated[str, Sql("operation_displays.axes")],
) -> list[Axis]:
    """Its axes, in the order in which its tensors first use them."""
    declared = orjson.loads(declarations)
    return [
        Axis(
            name=name,
            role=_ROLES[declared[name]["role"]],
            value=declared[name].get("value"),
            expression=declared[name].get("expression"),
        )
        for name in names
    ]


@extends(Operation)
class _MainAxis:
    main_axis: str | None = column(
        "operation.main_axis",
        "The first variable axis whose size differs between its measured cases, or else the first.",
    )


@field_of(Workload, name="axes")
def axes_of_workload(stored: Annotated[str, Sql("{workload_facts.cases}::text")]) -> list[AxisSizes]:
    """The sizes of each axis, by name. Constant and derived axes appear once the operation is imported."""
    cases = orjson.loads(stored)
    names = sorted({name for case in cases for name in case})
    return [AxisSizes(name=name, values=[case.get(name) for case in cases]) for name in names]


@field_of(Operation)
@lists(Connection[Workload])
def workloads() -> Objects:
    """Its workloads, by their variable axes as numbers. Suites come last."""
    return axes.WORKLOADS_OF_OPERATION
