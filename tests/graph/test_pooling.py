import asyncio

import pytest

from kernelgraph.graph.engine import Engine
from kernelgraph.graph.pooling import BATCH_ROWS, LookupPool, sharing_statements
from kernelgraph_db.database import DatabaseUnavailable, Reader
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


async def test_a_request_never_joins_a_statement_that_has_started():
    pool, started, batches = LookupPool(60), asyncio.Event(), []

    async def query(session, keys):
        batches.append(keys)
        number = len(batches)
        started.set()
        await asyncio.sleep(0)
        return dict.fromkeys(keys, number)

    first = pool.ask(None, query, (), "key")
    await started.wait()
    assert [await pool.ask(None, query, (), "key"), await first] == [2, 1]


async def test_one_that_gives_up_leaves_the_others_their_answer_or_their_error():
    pool = LookupPool(60)

    async def query(session, fail, keys):
        if fail:
            raise DatabaseUnavailable
        return {key: key.upper() for key in keys}

    asked = [pool.ask(None, query, (fail,), key) for fail in (False, True) for key in "ab"]
    asked[0].cancel()
    asked[2].cancel()
    assert await asked[1] == "B"
    with pytest.raises(DatabaseUnavailable):
        await asked[3]


async def test_a_full_batch_takes_no_new_key_but_any_number_of_requests_for_its_own():
    pool, batches = LookupPool(60), []

    async def query(session, keys):
        batches.append(keys)
        return dict.fromkeys(keys, 1)

    await asyncio.gather(*(pool.ask_many(None, query, (), [key], BATCH_ROWS // 2) for key in "aaabbac"))
    assert batches == [["a", "b"], ["c"]]


async def test_identical_statements_of_one_moment_run_once():
    ran = []

    async def fetch(query, numbers):
        ran.append(numbers)
        return [sum(numbers)]

    session = sharing_statements(Reader(fetch), LookupPool(60))
    assert await asyncio.gather(*(session.fetch("sum", each) for each in ([1, 2], [4], [1, 2]))) == [
        [3],
        [4],
        [3],
    ]
    assert await session.fetch("sum", [4]) == [4]
    assert ran == [[1, 2], [4], [4]]
