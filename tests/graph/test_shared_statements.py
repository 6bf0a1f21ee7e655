import asyncio

from kernelgraph.graph.engine import Engine
from kernelgraph.graph.execution.shared_statements import sharing_statements
from kernelgraph_db.database import Reader
from tests.builders import digest, ranked_bundle


async def test_requests_in_flight_share_a_statement_and_get_their_own_answers(services, publish):
    runs = ranked_bundle(100, 200, 300)
    await publish(runs)
    statements, reader = [], services.db.reader

    async def counted(query, *arguments):
        statements.append(query)
        return await reader.fetch(query, *arguments)

    services.db.reader = Reader(counted)
    engine, query = Engine(services), "query ($id: ID!) { run(id: $id) { standing { rank } } }"
    asked = [*map(digest, runs["runs"]), digest(runs["runs"][0]), "f" * 64]
    answers = await asyncio.gather(*(engine.execute(query, {"id": each}) for each in asked))
    found = [answer["data"]["run"] for answer in answers]
    assert [run and run["standing"]["rank"] for run in found] == [1, 2, 3, 1, None]
    assert len(statements) == 1


async def test_identical_statements_of_one_moment_run_once():
    ran = []

    async def fetch(query, numbers):
        ran.append(numbers)
        return [sum(numbers)]

    session = sharing_statements(Reader(fetch))
    assert await asyncio.gather(*(session.fetch("sum", each) for each in ([1, 2], [4], [1, 2]))) == [
        [3],
        [4],
        [3],
    ]
    assert await session.fetch("sum", [4]) == [4]
    assert ran == [[1, 2], [4], [4]]
