"""Writes the Python source of a plan.

The source is made of this file's templates, counters, and the Python and column names of the schema.
All that comes from the client, response keys included, reaches it as a value in its namespace.
"""

from collections.abc import Callable, Collection
from functools import partial
from textwrap import indent
from typing import Any

from graphql import GraphQLEnumType, GraphQLScalarType, get_nullable_type

from kernelgraph.graph.execution import internals
from kernelgraph.graph.execution.metering import object_cost

# Tests for a value that needs no serialising. NaN and infinity fail the one for Float.
_ALREADY_SERIALISED = {
    "String": "({v} := {value}).__class__ is str",
    "ID": "({v} := {value}).__class__ is str",
    "Boolean": "({v} := {value}).__class__ is bool",
    "Int": "({v} := {value}).__class__ is int and -2147483648 <= {v} <= 2147483647",
    "Float": "({v} := {value}).__class__ is float and {v} - {v} == 0",
}
_TEXT_TYPES = ("String", "ID")
_SELECT = """\
def {name}(root, run):
    if root is None:
        raise TypeError("null in a non-null field")
{row}\
    size = values = 0
{building}\
    meter = run.meter
    meter.bytes_left -= size
    meter.values_left -= values
{awaited}\
    if meter.bytes_left < 0 or meter.values_left < 0:
        meter.spend(0)
    return out
"""
_BUILD = """\
    {name} = {{{entries}}}
    size += {size}
    values += {values}
"""
_AWAIT = """\
    work = {call}
    try:
        wait = work.send(None)
    except StopIteration as done:
        out[{key}] = {completed}
    else:
        run.park(wait, work, out, {key}, {complete})
"""
# For a field that one column decides. Most rows repeat the value of an earlier one.
_REUSE = """\
    built = run.built.get(({complete}, row[{column!r}]))
    if built is not None:
        out[{key}] = built[0]
        meter.bytes_left -= built[1]
        meter.values_left -= built[2]
    else:
{otherwise}"""


class PlanSource:
    """Each function takes a value and `run`, the PlanRun."""

    def __init__(self, *, meter_text: bool) -> None:
        self.namespace: dict[str, Any] = {}
        self.functions: list[str] = []
        self._meter_text = meter_text
        self._names = 0

    def name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def constant(self, value: object) -> str:
        name = self.name("c")
        self.namespace[name] = value
        return name

    def function(self, prefix: str, parameter: str, result: str) -> str:
        name = self.name(prefix)
        self.functions.append(f"def {name}({parameter}, run):\n    return {result}")
        return name

    def load(self, name: str) -> Callable[..., Any]:
        exec("\n".join(self.functions), self.namespace)
        function: Callable[..., Any] = self.namespace[name]
        return function

    def meters(self, kind: Any) -> bool:
        """Whether a value of this type counts by its length."""
        return self._meter_text and getattr(get_nullable_type(kind), "name", "") in _TEXT_TYPES

    def leaf(self, kind: GraphQLEnumType | GraphQLScalarType, value: str, *, counted: bool) -> str:
        """An expression that serialises `value`, and meters it unless the caller has it `counted`."""
        if isinstance(kind, GraphQLEnumType):
            members = internals.enum_class(kind)
            return f"{self.constant({member: kind.serialize(member) for member in members})}[{value}]"
        if kind.name == "JSON":
            return f"run.meter.json({value})"
        serialise = self.constant(kind.coerce_output_value)
        if kind.name not in _ALREADY_SERIALISED:
            return f"{serialise}({value})"
        v = self.name("v")
        leaf = f"({v} if {_ALREADY_SERIALISED[kind.name].format(v=v, value=value)} else {serialise}({v}))"
        return f"run.meter.text({leaf})" if self.meters(kind) and not counted else leaf

    def awaiting(self, key: str, call: str, completed: str, decided_by: str | None) -> str:
        """Statements that set a key from an async call. `completed` is an expression over its `value`."""
        complete = self.function("complete", "value", completed)
        awaiting = partial(_AWAIT.format, call=call, key=key, complete=complete)
        if decided_by is None:
            return awaiting(completed=f"{complete}(done.value, run)")
        otherwise = awaiting(completed=f"run.remember({complete}, row[{decided_by!r}], done.value)")
        return _REUSE.format(
            complete=complete, column=decided_by, key=key, otherwise=indent(otherwise, "    ")
        )


class Select:
    """The function that gives one object's response. `row` is an expression for the object's row."""

    def __init__(self, source: PlanSource, keys: Collection[str], row: str | None) -> None:
        self._source = source
        self._row = f"    row = {row}\n" if row else ""
        key_bytes, self._values = object_cost(keys)
        self._sizes = [str(key_bytes)]
        self._entries: list[str] = []
        self._parts: list[str] = []
        self._awaited: list[str] = []
        self._awaited_last: list[str] = []

    def add(self, key: str, value: str) -> None:
        self._entries.append(f"{key}: {value}")

    def add_text(self, key: str, value: str, *, nullable: bool = False) -> None:
        """Taking its length also raises for a null that is not allowed."""
        text = self._source.name("text")
        self.add(key, f"({text} := {value})")
        self._sizes.append(f"len({text} or '')" if nullable else f"len({text})")

    def add_awaited(self, key: str, statements: str, *, last: bool) -> None:
        self.add(key, "None")
        (self._awaited_last if last else self._awaited).append(statements)

    def inline(self, part: "Select", unless_null: str | None) -> str:
        """Build an object from the same row in this function, which saves a call. Gives its variable."""
        name = self._source.name("part")
        building = part._building(name)
        if unless_null:
            building = f"    {name} = None\n    if {unless_null} is not None:\n{indent(building, '    ')}"
        self._parts.append(building)
        return name

    def _building(self, name: str) -> str:
        return "".join(self._parts) + _BUILD.format(
            name=name, entries=", ".join(self._entries), size=" + ".join(self._sizes), values=self._values
        )

    def define(self) -> str:
        name = self._source.name("select")
        self._source.functions.append(
            _SELECT.format(
                name=name,
                row=self._row,
                building=self._building("out"),
                awaited="".join(self._awaited + self._awaited_last),
            )
        )
        return name
