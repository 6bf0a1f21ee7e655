"""What a plan builds from stored columns is what the resolvers give, and costs no manifest."""

import json
from random import Random

import pytest
from graphql import get_named_type, is_leaf_type, is_required_argument

from kernelgraph.graph.engine import Engine
from kernelgraph.graph.execution.projections import Part
from kernelgraph.graph.subjects.catalog.stored_fields import GROUP, IMPLEMENTATION, OPERATION, RUN
from kernelgraph.workflows.accounts.users import demo_actor
from kernelgraph.workflows.ingest.demo import load_demo
from kernelgraph.workflows.ingest.demo_queues import fill_queues
from tests import builders as b
from tests.graph.random_queries import UNREPEATABLE
from tests.support.catalog import Graph, retract

ROOTS = [
    "{ runs(first: 100) { nodes { %s } } }",
    "{ runs(last: 3) { edges { cursor node { %s } } } }",
    "{ comparisonGroups(first: 9) { nodes { ranking(first: 3) { nodes { ratioToLeader run { %s } } } } } }",
    '{ comparisonGroups(first: 5) { nodes { ranking(asOf: "2999-01-01T00:00:00Z") '
    "{ nodes { run { %s } } } } } }",
    "{ comparisonGroups(first: 30) { nodes { unrankedRuns(withTwin: true, first: 3) { nodes { %s } } } } }",
    "{ records(first: 5) { nodes { run { %s } } } }",
    "{ operations(first: 4) { nodes { series(first: 2) { nodes { points { nodes { run { %s } } } } } } } }",
]
GROUP_ROOTS = [
    "{ comparisonGroups(last: 4, orderBy: RIVALS) { nodes { %s } } }",
    "{ operations(first: 3) { nodes { comparisonGroups(first: 2) { nodes { %s } } } } }",
    "{ records(first: 5) { nodes { group { %s } } } }",
]


def stored_paths(fields):
    for name, stored in fields.items():
        if isinstance(stored, Part):
            yield from (f"{name} {{ {inner} }}" for inner in stored_paths(stored.fields))
        else:
            yield name


def resolved_paths(kind, depth):
    """Each field alone, so that nothing else selects the columns that its resolver reads."""
    for name, field in kind.fields.items():
        target = get_named_type(field.type)
        if name in UNREPEATABLE or any(map(is_required_argument, field.args.values())):
            continue
        if is_leaf_type(target):
            yield name
        elif depth and target.name in ("Standing", "Measurement", "Correctness", "Project", "Axis"):
            yield from (f"{name} {{ {inner} }}" for inner in resolved_paths(target, depth - 1))
        else:
            yield f"{name} {{ __typename }}"


async def test_every_field_is_the_same_from_columns_as_from_its_resolver(services, publish):
    await load_demo(services)
    await fill_queues(services)
    alone, retracted = b.run_document(7), b.run_document(8)
    await publish(alone, retracted)
    await retract(services, retracted)
    admin = await demo_actor(services, "demo-admin")
    compiled, stock = Engine(services), Engine(services, compile_plans=False)
    paths = sorted({*stored_paths(RUN.fields), *resolved_paths(compiled.schema.get_type("Run"), 1)})
    # The past has no stored form, so its standing comes from the resolver and whatever that reads.
    past = 'then: standing(asOf: "2999-01-01T00:00:00Z")'
    paths += [path.replace("standing", past) for path in paths if path.startswith("standing")]
    chance = Random(0)
    queries = [ROOTS[0] % " ".join(stored_paths(RUN.fields))]
    queries += [root.replace("100", "8") % path for path in paths for root in chance.sample(ROOTS, 1)]
    queries += [
        f'{{ run(id: "{b.digest(retracted["run"])}") {{ {" ".join(chance.sample(paths, 5))} }} }}'
        for _ in range(30)
    ]
    sample = await stock.execute(
        "{ runs(first: 100) { nodes { implementation { digest operation { slug } } } } }"
    )
    kernels = [run["implementation"] for run in sample["data"]["runs"]["nodes"]]
    kernel = next(each for each in kernels if each and each["operation"])
    for projection, roots in (
        (GROUP, GROUP_ROOTS),
        (IMPLEMENTATION, [f'{{ implementation(digest: "{kernel["digest"]}") {{ %s }} }}']),
        (OPERATION, [f'{{ operation(slug: "{kernel["operation"]["slug"]}") {{ %s }} }}']),
    ):
        kind = compiled.schema.get_type(projection.type_name)
        fields = sorted({*stored_paths(projection.fields), *resolved_paths(kind, 1)})
        queries += [chance.choice(roots) % path for path in fields]
    for query in queries:
        answer, expected = await compiled.execute(query, actor=admin), await stock.execute(query, actor=admin)
        assert "errors" not in expected, query
        assert json.dumps(answer) == json.dumps(expected), query
        assert not any(compiled.fallbacks.counts.values()), query


@pytest.mark.parametrize("root", ROOTS[:3])
async def test_stored_fields_read_no_manifest(services, publish, root):
    await publish(b.ranked_bundle(1, 2, 3))
    graph = Graph(services)
    await graph(root % f"{' '.join(stored_paths(RUN.fields))} permalink measurements {{ display }}")
    assert graph.statements and not any("manifest" in query for query, _ in graph.statements)
