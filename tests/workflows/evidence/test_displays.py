"""Stored displays follow the manifests, in whatever order those arrive."""

from kernelgraph.workflows.evidence.displays import check_displays
from tests.builders import bundle, implementation, operation, project, run_document


async def faults(session):
    return [fault async for fault in check_displays(session)]


async def test_a_later_operation_and_project_reach_an_implementations_display(publish, superuser):
    scale = operation("scale-rows")
    kernel = implementation(of=scale, title="Scale rows · tiled")
    shown = "select name, project_digest is not null from implementation_displays"

    await publish(bundle(implementations=[kernel], runs=[run_document(implementation=kernel)]))
    assert tuple(await superuser.fetchrow(shown)) == ("Scale rows · tiled", False)
    assert await faults(superuser) == []

    await publish(bundle(operations=[scale]))
    assert tuple(await superuser.fetchrow(shown)) == ("tiled", False)

    await publish(bundle(projects=[project("team")], implementations=[("team", kernel)]))
    assert tuple(await superuser.fetchrow(shown)) == ("tiled", True)
    assert await faults(superuser) == []
