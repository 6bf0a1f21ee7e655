import csv
from datetime import UTC, datetime

import httpx2
import pytest

from kernelgraph.web.errors import PageError
from kernelgraph.web.files import tables
from tests import builders as build
from tests.support.evidence import Client
from tests.web.reading import leaderboard_path


@pytest.fixture
async def digests(publish):
    bundle = build.ranked_bundle(1000, 2000, 3000, 4000, 5000)
    await publish(bundle)
    return [build.digest(run) for run in bundle["runs"]]


@pytest.fixture
def after_the_first_page(monkeypatch):
    def arrange(act):
        query, pending = tables.query, [act]

        async def interrupted(request, document, **variables):
            if variables.get("after") and pending:
                await pending.pop()()
            return await query(request, document, **variables)

        monkeypatch.setattr(tables, "query", interrupted)

    return arrange


@pytest.mark.parametrize("until_tonight", [False, True])
async def test_a_download_that_spans_a_retraction_is_of_one_publication(
    digests, start_api, make_token, after_the_first_page, until_tonight
):
    api = start_api(max_page_size=2, default_page_size=2)
    curator = Client(api, await make_token("curator", "curator"))
    as_of = datetime.now(UTC).date() if until_tonight else ""
    path = f"{await leaderboard_path(api, digests[0])}.csv?as_of={as_of}"

    async def download():
        response = await api.http.get(path)
        assert "content-length" not in response.headers
        rows = csv.DictReader(response.content.decode("utf-8-sig").splitlines())
        return [(int(row["rank"]), row["digest"]) for row in rows]

    after_the_first_page(lambda: curator.do("retractRun", run=digests[0], reason="Wrong."))
    assert await download() == list(enumerate(digests, start=1))
    assert await download() == list(enumerate(digests[1:], start=1))


async def test_a_failure_part_way_is_never_taken_for_the_whole_file(digests, start_api, after_the_first_page):
    async def fail():
        raise PageError(503, "The database is not answering.")

    api = start_api(max_page_size=2, default_page_size=2)
    after_the_first_page(fail)
    with pytest.raises(httpx2.RemoteProtocolError):
        await api.http.get(f"{await leaderboard_path(api, digests[0])}.csv")
