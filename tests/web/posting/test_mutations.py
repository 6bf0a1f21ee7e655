"""Every mutation that a page can send fits the schema, also those that no other test sends."""

import importlib
import pkgutil

from graphql import KnownFragmentNamesRule, parse, specified_rules, validate

from kernelgraph import web
from kernelgraph.graph.schema import build_schema


def mutations_in(value):
    if isinstance(value, str) and value.lstrip().startswith("mutation "):
        yield value
    elif isinstance(value, dict | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from mutations_in(each)


def test_each_names_a_mutation_with_its_own_input_type():
    modules = [
        importlib.import_module(each.name) for each in pkgutil.walk_packages(web.__path__, "kernelgraph.web.")
    ]
    documents = {
        document
        for module in modules
        for name, value in vars(module).items()
        if name.isupper()
        for document in mutations_in(value)
    }
    assert len(documents) > 50
    rules = [rule for rule in specified_rules if rule is not KnownFragmentNamesRule]
    assert [
        error.message for each in documents for error in validate(build_schema(), parse(each), rules)
    ] == []
