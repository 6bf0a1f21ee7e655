"""Writes the Python source of a plan.

The source is made of this package's templates, counters, and the Python names of the schema.
All that comes from the client, response keys included, reaches it as a value in its namespace.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from graphql import GraphQLEnumType, GraphQLScalarType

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
_ONE = """\
def {name}({parameter}, run):
    if {parameter} is None:
        raise TypeError("null in a non-null field")
    out = {code}
{then}\
    run.meter.spend({size}, {values})
    return out
"""
_EACH = """\
def {name}(items, run):
    out = []
    for {parameter} in items:
        out.append({code})
    run.meter.spend({size} * len(out), {values} * len(out))
    return out
"""


class Code(NamedTuple):
    """An expression, with the bytes and values that the function which evaluates it has to count."""

    text: str
    size: int = 0
    values: int = 0


class PlanSource:
    """Each function takes a value and `run`, the PlanRun."""

    def __init__(self) -> None:
        self._namespace: dict[str, Any] = {}
        self._functions: list[str] = []
        self._names = 0

    def name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def constant(self, value: object) -> str:
        name = self.name("c")
        self._namespace[name] = value
        return name

    def load(self, name: str) -> Callable[..., Any]:
        exec("\n".join(self._functions), self._namespace)
        function: Callable[..., Any] = self._namespace[name]
        return function

    def step(self, parameter: str, code: Code) -> str:
        """A function that counts nothing itself."""
        name = self.name("step")
        self._functions.append(f"def {name}({parameter}, run):\n    return {code.text}")
        return name

    def one(self, parameter: str, code: Code, last: Mapping[str, str] = {}) -> str:
        """A function that builds an object. The keys in `last` are set after all the others."""
        then = "".join(f"    out[{self.constant(key)}] = {text}\n" for key, text in last.items())
        return self._define(_ONE, "select", parameter, code, then=then)

    def each(self, parameter: str, code: Code) -> str:
        """A function that builds a list."""
        return self._define(_EACH, "each", parameter, code)

    def object(self, fields: Mapping[str, Code]) -> Code:
        size, values = object_cost(fields)
        entries = ", ".join(f"{self.constant(key)}: {code.text}" for key, code in fields.items())
        size += sum(code.size for code in fields.values())
        return Code(f"{{{entries}}}", size, values + sum(code.values for code in fields.values()))

    def unless_null(self, value: str, code: Code) -> Code:
        """The caller counts `code` in any case, since a null is the rarer one."""
        null = f"run.meter.refund({code.size}, {code.values})" if code.size or code.values else "None"
        return code._replace(text=f"({null} if {value} is None else {code.text})")

    def type_name(self, name: str) -> Code:
        return Code(self.constant(name), len(name))

    def leaf(self, kind: GraphQLEnumType | GraphQLScalarType, value: str) -> str:
        """An expression that serialises and meters what a resolver gave."""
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
        return f"run.meter.text({leaf})" if kind.name in ("String", "ID") else leaf

    def _define(self, template: str, prefix: str, parameter: str, code: Code, **more: str) -> str:
        name = self.name(prefix)
        text, size, values = code
        self._functions.append(
            template.format(name=name, parameter=parameter, code=text, size=size, values=values, **more)
        )
        return name
