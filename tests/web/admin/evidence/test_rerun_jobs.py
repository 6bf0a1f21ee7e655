from playwright.async_api import expect

from tests.builders import digest
from tests.support.runner_jobs import JobClient, catalog


async def test_a_curator_asks_for_a_rerun_and_sees_why_it_failed(
    start_api, publish, make_token, new_page, sign_in, check_accessibility
):
    bundle, runs = catalog(leader={"latency": 1000, "source": False}, second=1100)
    await publish(bundle)
    api = start_api(demo=True, response_cache_mb=0)
    worker = await JobClient(api, await make_token("root", "admin")).worker("<b>bench</b>")
    page = await new_page(viewport={"width": 360, "height": 800})
    await sign_in(page, api.url, "admin")

    await page.goto(f"{api.url}/admin/reruns")
    await page.get_by_text("Ask for a rerun…").click()
    await page.get_by_label("Reason").fill("I read the source.")
    for name, answer in (("leader", "neither a source digest"), ("second", "A curator asked for a rerun.")):
        await page.get_by_role("textbox", name="Run").fill(digest(runs[name]))
        await page.get_by_role("button", name="Ask for a rerun").click()
        await expect(page.get_by_text(answer).first).to_be_visible()
    await check_accessibility(page)

    assert await worker.take() == "second"
    await worker.release("The command exited with 1.\n<script>alert(1)</script> " + "long" * 100)
    await page.get_by_role("link", name="Renew or withdraw").click()
    await page.get_by_label("Reason").fill("It does not build.")
    await page.get_by_role("button", name="Withdraw the request").click()
    await expect(page.get_by_text("No run is waiting")).to_be_visible()

    await page.goto(f"{api.url}/admin/runners")
    await expect(page.get_by_text("Last contact")).to_be_visible()
    await page.get_by_role("link", name="1 job failed or lapsed").click()
    await expect(page.get_by_role("row", name="<b>bench</b>")).to_contain_text("b200")
    await expect(page.get_by_text("The command exited with 1.")).to_be_visible()
    await check_accessibility(page)
    await expect(page.get_by_text("<script>alert(1)</script>")).to_be_visible()
