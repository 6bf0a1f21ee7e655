"""Reads one of our queries into a tree of fields, with its fragments and variables written out."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import graphql


class Field(NamedTuple):
    key: str  # in the answer
    name: str
    arguments: str  # as GraphQL text
    type_name: str
    is_list: bool
    children: tuple["Field", ...]

    def __str__(self) -> str:
        inner = f" {{ {' '.join(map(str, self.children))} }}" if self.children else ""
        return f"{self.key}: {self.name}{self.arguments}{inner}"


@cache
def schema() -> graphql.GraphQLSchema:
    return graphql.build_schema((Path(__file__).parents[2] / "schema.graphql").read_text())


def root_fields(query: str, variables: dict[str, Any]) -> tuple[Field, ...]:
    """The query's fields. Arguments whose variables are not given are left out."""
    operation, *others = graphql.parse(query).definitions
    fragments = {each.name.value: each for each in others}

    def fields_of(parent: Any, holder: Any) -> Iterator[Field]:
        for node in holder.selection_set.selections if holder.selection_set else ():
            if isinstance(node, graphql.FragmentSpreadNode):
                yield from fields_of(parent, fragments[node.name.value])
                continue
            definition = parent.fields[node.name.value]
            named = graphql.get_named_type(definition.type)
            yield Field(
                key=(node.alias or node.name).value,
                name=node.name.value,
                arguments=_arguments(definition, node, variables),
                type_name=named.name,
                is_list=graphql.is_list_type(graphql.get_nullable_type(definition.type)),
                children=tuple(fields_of(named, node)),
            )

    return tuple(fields_of(schema().query_type, operation))


def _arguments(definition: graphql.GraphQLField, node: graphql.FieldNode, variables: dict[str, Any]) -> str:
    written = []
    for argument in sorted(node.arguments or (), key=lambda each: each.name.value):
        kind = definition.args[argument.name.value].type
        value = graphql.value_from_ast(argument.value, kind, variables)
        if value is not None and value is not graphql.Undefined:
            written.append(f"{argument.name.value}: {graphql.print_ast(graphql.ast_from_value(value, kind))}")
    return f"({', '.join(written)})" if written else ""
