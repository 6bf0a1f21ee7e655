"""What `graph/execution/internals.py` assumes of Strawberry, graphql-core and asyncio.

A failure here after an upgrade means that the library changed an undocumented part. Fix the function of
the adapter that the test names. The schema is a small one, so that no fault of ours can be the cause.
"""

import asyncio
import enum
import re

import pytest
import strawberry
from graphql import build_schema, execute, parse, validate
from graphql.execution import get_variable_values
from graphql.validation.rules import overlapping_fields_can_be_merged
from strawberry.extensions import FieldExtension

from kernelgraph.graph.execution import internals
from kernelgraph.graph.execution.internals import Resolver
from tests.support.tools import ROOT


@strawberry.enum
class Colour(enum.Enum):
    RED = "red"


@strawberry.input
class Filter:
    min_size: int


class PassThrough(FieldExtension):
    def resolve(self, next_, source, info, **arguments):
        return next_(source, info, **arguments)


async def find(self, info: strawberry.Info, only_if: Filter) -> int:
    return only_if.min_size


def of_root(root) -> int:
    return 1


def of_parent(owner: strawberry.Parent[object]) -> int:
    return 1


@strawberry.type
class Query:
    main_colour: Colour = Colour.RED
    inner: "Query | None" = None
    found: int = strawberry.field(resolver=find)
    rooted: int = strawberry.field(resolver=of_root)
    extended: int = strawberry.field(resolver=of_parent, extensions=[PassThrough()])


@pytest.fixture(scope="module")
def schema():
    return internals.core_schema(strawberry.Schema(Query))


def test_strawberry_resolver_of(schema):
    found = {name: internals.resolver_of(field) for name, field in schema.query_type.fields.items()}
    assert found["mainColour"] == Resolver("main_colour", None, False, False)
    assert found["found"] == Resolver("found", find, True, False, takes_self=True, info_parameter="info")
    assert found["rooted"] == Resolver("rooted", of_root, False, False, parent_parameters=("root",))
    assert found["extended"] == Resolver("extended", of_parent, False, True, parent_parameters=("owner",))


def test_strawberry_object_class_and_enum_class(schema):
    assert internals.object_class(schema.query_type) is Query
    assert internals.enum_class(schema.get_type("Colour")) is Colour


def test_strawberry_python_arguments(schema):
    field = schema.query_type.fields["found"]
    assert internals.python_argument_names(field) == {"onlyIf": "only_if"}
    converted = internals.python_arguments(field, {"onlyIf": {"minSize": 2}})
    assert converted == {"only_if": Filter(min_size=2)}


def test_graphql_core_field_collector(schema):
    document = parse(
        """query ($no: Boolean!) { a: inner { rooted } ...More found @include(if: $no) }
        fragment More on Query { a: inner { mainColour } }"""
    )
    operation = document.definitions[0]
    variables = get_variable_values(schema, operation.variable_definitions, {"no": False})
    collector = internals.FieldCollector(schema, document, operation, variables)
    fields = collector.root_fields(schema.query_type)
    assert list(fields) == ["a"]
    assert internals.first_node(fields["a"]).name.value == "inner"
    assert list(collector.subfields(schema.query_type, fields["a"])) == ["rooted", "mainColour"]


def test_graphql_core_limit_field_merging(schema):
    document = parse("{ %s }" % ("inner { rooted } " * 10))
    assert validate(schema, document) == []
    before = overlapping_fields_can_be_merged.MAX_COMPLEXITY_BUDGET
    internals.limit_field_merging(5)
    try:
        assert internals.validation_was_aborted(validate(schema, document)[0])
    finally:
        internals.limit_field_merging(before)
    assert not internals.validation_was_aborted(validate(schema, parse("{ unknown }"))[0])


def test_graphql_core_leaf_hook_executor(schema):
    class Tagging(internals.LeafHookExecutor):
        def on_leaf(self, kind, value):
            return (self.root_value, kind.name, value)

    root = Query()
    result = execute(schema, parse("{ mainColour }"), root_value=root, executor_class=Tagging)
    assert result.data == {"mainColour": (root, "Colour", "RED")}


def test_graphql_core_watching_hooks():
    seen = []

    class Watching(internals.LeafHookExecutor):
        on_object = on_leaf_list = staticmethod(lambda items: seen.append(list(items)))

        def on_leaf(self, kind, value):
            return value

        def on_error(self, error):
            raise LookupError

    schema = build_schema("type Query { numbers: [Int], wrong: Int }")
    root = {"numbers": [1, 2], "wrong": "text"}
    execute(schema, parse("{ a: numbers }"), root_value=root, executor_class=Watching)
    assert seen == [["a"], [1, 2]]
    with pytest.raises(LookupError):
        execute(schema, parse("{ wrong }"), root_value=root, executor_class=Watching)


async def test_asyncio_accept_yielded_future():
    future = asyncio.get_running_loop().create_future()

    async def resolver():
        return await future

    work = resolver()
    assert work.send(None) is future
    assert future._asyncio_future_blocking is True
    internals.accept_yielded_future(future)
    assert future._asyncio_future_blocking is False
    asyncio.get_running_loop().call_soon(future.set_result, 7)
    await future
    with pytest.raises(StopIteration, match="7"):
        work.send(None)


def test_only_the_adapter_uses_these_parts():
    private = re.compile(
        r"strawberry-definition|\._schema\b|\._asyncio|base_resolver|complete_leaf_value"
        r"|from (graphql\.\w+\.\w+|strawberry\.types\.arguments)"
    )
    sources = (ROOT / "api" / "kernelgraph").rglob("*.py")
    assert [path.name for path in sources if private.search(path.read_text("utf-8"))] == ["internals.py"]
