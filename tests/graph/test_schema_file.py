from graphql import GraphQLEnumType, build_schema

from kernelgraph.graph.schema import schema_text
from tests.support.tools import ROOT


def test_schema_file_is_generated_from_the_code():
    stored = (ROOT / "schema.graphql").read_text(encoding="utf-8")
    assert stored == schema_text(), "run: uv run kernelgraph schema > schema.graphql"


def test_everything_has_a_description():
    parts = {}
    for name, kind in build_schema(schema_text()).type_map.items():
        if name.startswith("__"):
            continue
        parts[name] = kind
        members = kind.values if isinstance(kind, GraphQLEnumType) else getattr(kind, "fields", {})
        for member_name, member in members.items():
            parts[f"{name}.{member_name}"] = member
            for argument_name, argument in getattr(member, "args", {}).items():
                parts[f"{name}.{member_name}({argument_name})"] = argument
    assert "Query.runs(first)" in parts
    assert [name for name, part in parts.items() if not part.description] == []
