import csv
import io
from datetime import UTC, datetime

import pytest

from tests import builders as build
from tests.support.evidence import Client
from tests.web.reading import leaderboard_path, read


@pytest.fixture
async def path(api, publish):
    bundle = build.ranked_bundle(4000, 2000, 2000, 1000)
    await publish(bundle)
    return await leaderboard_path(api, build.digest(bundle["runs"][0]))


async def csv_rows(api, path):
    response = await api.http.get(path)
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


async def test_ranks_ties_bars_and_records(api, path):
    page = await read(api, path)
    assert page.rows["Ranking"] == [
        "1 run-3 project-3 1.00 µs 1.000× Reported 2026-03-01",
        "=2 run-2 project-2 2.00 µs 2.00× Reported 2026-03-01",
        "=2 run-1 project-1 2.00 µs 2.00× Reported 2026-03-01",
        "3 run-0 project-0 4.00 µs 4.00× Reported 2026-03-01",
    ]
    assert [float(bar["width"].rstrip("%")) for bar in page.find("rect")] == [100, 50, 50, 25]
    assert len(page.find("circle")) == len(page.rows["Changes of record, newest first"]) == 3


async def test_as_of_shows_the_ranking_before_a_later_import(api, path, publish):
    before = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    await publish(build.run_document(500, name="later"))
    assert (await read(api, path)).rows["Ranking"][0].startswith("1 later")

    past = await read(api, f"{path}?as_of={before}")
    assert past.rows["Ranking"][0].startswith("1 run-3")
    assert [row["value"] for row in await csv_rows(api, f"{path}.csv?as_of={before}")][:2] == ["1000", "2000"]
    assert "had been stored and ranked by then" in (await read(api, f"{path}?as_of=2020-01-01")).text
    assert len((await read(api, f"{path}?as_of={datetime.now(UTC).date()}")).rows["Ranking"]) == 5


async def test_filters_and_their_errors(api, path):
    assert "No ranked run has this level" in (await read(api, f"{path}?evidence=VERIFIED")).text
    page = await read(api, f"{path}?as_of=last+week", 400)
    assert "“last week” is not a date" in page.text
    assert "last week" in [field.get("value") for field in page.find("input")]
    await read(api, f"{path}.csv?evidence=GOLD", 400)
    await read(api, "/leaderboards/sha256:" + "0" * 64, 404)
    await read(api, "/leaderboards/nothing.csv", 404)


async def test_the_page_is_paged_and_the_csv_is_whole_and_safe(path, publish, start_api):
    await publish(build.run_document(9000, name="sly", title='=HYPERLINK("https://example.org","好")'))
    api = start_api(max_page_size=2, default_page_size=2)
    second = await read(
        api, next(a["href"] for a in (await read(api, path)).find("a") if a.get("rel") == "next")
    )
    assert [row.split()[0] for row in second.rows["Ranking"]] == ["=2", "3"]

    rows = await csv_rows(api, f"{path}.csv")
    assert [row["rank"] for row in rows] == ["1", "2", "2", "3", "4"]
    assert rows[-1]["implementation"] == """'=HYPERLINK("https://example.org","好")"""
    assert rows[0]["permalink"] == f"{api.url}/runs/{rows[0]['digest']}"


async def test_a_bad_date_keeps_the_other_filters(api, path):
    for suffix in ("", ".csv"):
        page = await read(api, f"{path}{suffix}?as_of=soon&evidence=VERIFIED&best=on", 400)
        assert "“soon” is not a date" in page.text and "No ranked run has this level" in page.text
        assert [each["value"] for each in page.find("option") if "selected" in each] == ["VERIFIED"]
        assert [each["name"] for each in page.find("input") if "checked" in each] == ["best"]


async def test_too_early_a_date_names_the_earliest_that_works_in_the_sites_own_format(api, path):
    page = await read(api, f"{path}?as_of=2026-03-02&best=on")
    [(earliest, link)] = [(text, link) for text, link in page.links.items() if text.endswith(" UTC")]
    assert "best=on" in link
    then = await read(api, link)
    assert len(then.rows["Ranking"]) == 4 and f"held it at {earliest}" in then.text


async def test_the_download_is_of_what_the_form_shows_before_it_is_applied(api, path, page):
    await page.goto(api.url + path)
    await page.get_by_label("Evidence, at least").select_option("VERIFIED")
    async with page.expect_download() as started:
        await page.get_by_role("button", name="Download CSV").click()
    assert len((await (await started.value).path()).read_text().splitlines()) == 1


async def test_a_disputed_leader_is_marked_wherever_it_is_named_and_as_of_its_instant(
    api, publish, make_token
):
    bundle = build.ranked_bundle(1000, 2000)
    await publish(bundle)
    leader, second = map(build.digest, bundle["runs"])
    path, admin = await leaderboard_path(api, leader), Client(api, await make_token("admin", "admin"))
    machine = await admin.register()

    async def marks(instant):
        page, rows = (
            await read(api, f"{path}?as_of={instant}"),
            await csv_rows(api, f"{path}.csv?as_of={instant}"),
        )
        return "Disputed" in page.rows["Ranking"][0], rows[0]["disputed"]

    before = (await api.data("{ latestPublicationAt }"))["latestPublicationAt"]
    await admin.record(machine.rerun(bundle["runs"][0], 5000))
    during = (await api.data("{ latestPublicationAt }"))["latestPublicationAt"]
    assert await marks(before) == (False, "false")
    operation = f"/operations/{bundle['operations'][0]['metadata']['name']}"
    for place, table in (
        ("/", "Records, newest first"),
        ("/records", "Records, newest first"),
        (operation, "Comparison groups"),
        (path, "Changes of record, newest first"),
    ):
        assert "run-0 project-0 Disputed" in (await read(api, place)).rows[table][0]
    assert "Disputed ranks highest" in (await read(api, f"/compare?run={second}&run={leader}")).text
    assert "#1 is disputed" in (await read(api, f"/runs/{second}")).text

    await admin.record(machine.rerun(bundle["runs"][0], 1000, day=2))
    assert (await marks(during), await marks("")) == ((True, "true"), (False, "false"))


async def test_failed_runs_are_on_the_real_leaderboard_and_keep_their_own_page_only_without_one(
    api, path, publish
):
    crashed = build.run_document(None, name="crashed", status="runtime_error")
    alone = build.run_document(None, name="alone", status="runtime_error", protocol=build.protocol("2.0"))
    await publish(crashed, alone)
    failed = await api.http.get(await leaderboard_path(api, build.digest(crashed)))
    assert failed.headers["location"] == f"{path}#unranked"
    for place, name in ((path, "crashed"), (await leaderboard_path(api, build.digest(alone)), "alone")):
        page = await read(api, place)
        assert [row.split()[0] for row in page.rows["Runs that do not rank"]] == [name]
    assert len((await read(api, page.links["all results for this operation"])).rows["Comparison groups"]) == 2


async def test_a_long_history_of_records_is_paged_and_its_plot_is_bounded(publish, start_api):
    bundle = build.ranked_bundle(*range(58_009, 58_000, -1))
    await publish(bundle)
    api = start_api(max_page_size=3, default_page_size=2)
    page = await read(api, await leaderboard_path(api, build.digest(bundle["runs"][0])))
    assert "9 changes of record" in page.text and len(page.find("circle")) == 3
    newest, _ = page.rows["Changes of record, newest first"]
    assert "58.001 µs 58.002 µs run-8" in newest
    older = await read(api, page.links["Next page →"])
    assert "58.003 µs 58.004 µs run-6" in older.rows["Changes of record, newest first"][0]
    assert "open" in older.find("details")[0]
    assert "58.001 µs 58.002 µs" in (await read(api, "/records")).rows["Records, newest first"][0]
