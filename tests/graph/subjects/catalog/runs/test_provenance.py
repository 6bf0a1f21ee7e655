"""Where runs came from, where their files are held, and when they were stored."""

from tests import builders as b
from tests.web.reading import read

FILE = "https://example.org/blob/1/kernel.json"
LOG = "sha256:" + "3" * 64


async def test_the_page_links_origins_says_who_holds_a_log_and_labels_both_dates(api, anyone, publish):
    kernel = b.implementation("mine")
    kernel["metadata"]["sourceRefs"] = [{"url": FILE}, {"url": "javascript:alert(1)"}]
    logs = {"logs": {"uri": f"kernelindex:artifact/{LOG}", "digest": LOG}}
    run = b.run_document(name="mine", implementation=b.digest(kernel), evidence=logs)
    await publish(
        kernel, {"table": "benchmark_runs", "row": {"manifest": run, "publishedAt": "2026-03-05T00:00:00Z"}}
    )
    asked = (
        "publishedAt storedAt standing { asOf } sourceRefs implementation { sourceRefs } artifacts { heldBy }"
    )
    found = await anyone.run(run, asked)
    assert found["publishedAt"].startswith("2026-03-05")
    assert found["storedAt"] == found["standing"]["asOf"]
    assert (found["sourceRefs"], found["implementation"]["sourceRefs"][0]) == ([], FILE)
    assert found["artifacts"] == [{"heldBy": None}], "no export has listed it"

    await publish({"table": "artifacts", "row": {"contentDigest": LOG, "kind": "log"}})
    page = await read(api, f"/runs/{b.digest(run)}")
    assert (page.links[FILE], "javascript:alert(1)" in page.links) == (FILE, False)
    assert "Its raw output is held by KernelIndex, and not stored here." in page.text
    assert "First published, by the imported catalog’s date," in page.text
    assert "Stored here" in page.text


async def test_an_import_that_renames_a_project_says_so_once(admin, publish):
    await publish(b.project("alpha"))
    renaming = {"table": "projects", "row": {"manifest": b.project("alpha"), "name": "Alpha Labs"}}
    warning = "The project alpha is renamed from 'alpha' to 'Alpha Labs'"
    assert (await publish(renaming, dry_run=True)).warnings == [warning]
    assert [(await publish(renaming)).warnings for _ in range(2)] == [[warning], []]
    log = await admin.read(
        '{ review { auditLog(action: "project.rename") { nodes { actor target data } } } }'
    )
    assert log["review"]["auditLog"]["nodes"] == [
        {
            "actor": "operator",
            "target": f"Project:{b.digest(b.project('alpha'))}",
            "data": {"slug": "alpha", "before": "alpha", "after": "Alpha Labs"},
        }
    ]
