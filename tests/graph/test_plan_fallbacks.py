"""A query that no plan answers is still answered, and is counted and logged."""

import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from kernelgraph.graph.execution import preparing
from kernelgraph.graph.execution.plans import PlanRun

COUNT, NO_RUNS = "{ runs { totalCount } }", {"runs": {"totalCount": 0}}
NONE = {"not_compiled": 0, "error": 0, "mismatch": 0}


async def fallbacks(api):
    families = text_string_to_metric_families((await api.http.get("/metrics")).text)
    [family] = [each for each in families if each.name == "kernelgraph_plan_fallbacks"]
    return {sample.labels["reason"]: sample.value for sample in family.samples}


def logged(capfd):
    lines = [json.loads(line) for line in capfd.readouterr().err.splitlines() if line.startswith("{")]
    return [line for line in lines if line.get("logger", "").startswith("kernelgraph.graph")]


def broken(*_, **__):
    raise AttributeError("the library changed")


async def test_introspection_and_errors_are_counted_without_the_clients_text(start_api, capfd):
    api = start_api(response_cache_mb=0, log_level="info")
    await api.data(COUNT)
    await api.send("mutation { __typename }")
    assert await fallbacks(api) == NONE
    for _ in range(2):
        await api.data("{ __schema { queryType { name } } }")
    await api.send('{ runs(after: "private words") { nodes { id } } }')
    assert await fallbacks(api) == NONE | {"not_compiled": 2, "error": 1}
    lines = logged(capfd)
    assert [line["level"] for line in lines] == ["info"] * 3
    assert "private words" not in str(lines)


@pytest.mark.breaks_a_plan
async def test_a_plan_that_fails_alone_is_a_warning(start_api, capfd, monkeypatch):
    monkeypatch.setattr(PlanRun, "result", broken)
    api = start_api(log_level="warning")
    assert await api.data(COUNT) == NO_RUNS
    assert await fallbacks(api) == NONE | {"mismatch": 1}
    [line] = logged(capfd)
    assert line["level"] == "warning"
    assert "the library changed" in line["exception"]


async def test_a_failing_compiler_is_logged_and_the_query_is_answered(start_api, capfd, monkeypatch):
    monkeypatch.setattr(preparing, "compile_plan", broken)
    api = start_api(log_level="warning")
    assert await api.data(COUNT) == NO_RUNS
    assert await fallbacks(api) == NONE | {"not_compiled": 1}
    [line] = logged(capfd)
    assert "the library changed" in line["exception"]


async def test_the_setting_turns_plans_off(start_api, monkeypatch):
    compiled = []
    monkeypatch.setattr(preparing, "compile_plan", lambda *a, **k: compiled.append(a))
    monkeypatch.setenv("KERNELGRAPH_COMPILE_PLANS", "false")
    api = start_api()
    assert await api.data(COUNT) == NO_RUNS
    assert not compiled
    assert await fallbacks(api) == NONE
