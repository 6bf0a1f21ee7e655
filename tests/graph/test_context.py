from kernelgraph.graph.context import Context
from kernelgraph.graph.engine import Engine
from kernelgraph.graph.execution.metering import Meter
from kernelgraph.graph.loaders import Loader
from kernelgraph.graph.memory import Memory
from kernelgraph.settings import Settings
from kernelgraph.workflows.services import Services
from tests.builders import ranked_bundle


async def test_an_error_leaves_a_shared_batch_to_the_fields_that_still_need_it(services, publish):
    await publish(ranked_bundle(1000))
    engine = Engine(services, compile_plans=False)
    [group] = (await engine.execute("{ comparisonGroups { nodes { key } } }"))["data"]["comparisonGroups"][
        "nodes"
    ]
    query = """query($key: String!) {
      failing: comparisonGroup(key: $key) { records { nodes { cause } } ranking(first: -1) { totalCount } }
      sound: comparisonGroup(key: $key) { records { nodes { cause } } }
    }"""
    answer = await engine.execute(query, group)
    assert answer["data"] == {"failing": None, "sound": {"records": {"nodes": [{"cause": "NEW_RUN"}]}}}


async def test_a_value_is_not_shared_as_that_of_a_publication_which_came_while_it_loaded():
    shared, loads = Memory(1000), []

    async def fetch(context, keys):
        loads.append(keys)
        context.saw_publication(2)  # as another statement of the request would
        return {"key": len(loads)}

    loader = Loader(fetch, weigh=lambda _: 1)

    async def load_after(publication):
        context = Context(Services(None, Settings()), None, None, shared, Meter(Settings()), None)
        context.saw_publication(publication)
        return await context.load(loader, "key")

    assert [await load_after(publication) for publication in (1, 2, 2)] == [1, 2, 2]
