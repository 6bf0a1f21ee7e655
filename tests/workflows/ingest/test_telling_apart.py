"""Operations, cases and timers that KernelIndex's digests would merge, in every path that a trace takes."""

import json

import pytest

from kernelgraph.domain.errors import InputError
from kernelgraph.domain.reproduction.agreement import Verdict
from kernelgraph.domain.reproduction.published_runs import PublishedRun
from kernelgraph.domain.reproduction.verdicts import reproduce
from kernelgraph.formats import entries as e
from kernelgraph.formats.harnesses.stated import Stated
from kernelgraph.formats.traces.files import read_cases
from kernelgraph.formats.traces.reruns import RUN_FIELDS, rerun_from_cases
from kernelgraph.settings import Settings
from kernelgraph.workflows.community.reproductions import judge_trace
from kernelgraph.workflows.evidence.verification import verify
from kernelgraph.workflows.ingest.exporting import export_file
from kernelgraph.workflows.ingest.importing import import_files
from kernelgraph.workflows.startup import connect
from tests import builders as b
from tests.formats.traces.faults import FAULTS
from tests.formats.traces.samples import definition, leaderboard, lines, trace
from tests.formats.traces.test_mapping import manifests, mapped

TWO = FAULTS / "two-operations-merge"
OPERATIONS = [TWO / "clamp.json", TWO / "sort.json", TWO / "trace.jsonl"]
DATA = FAULTS / "same-axes-other-data"
SUBMIT = """mutation ($input: SubmitRunsInput!) { submitRuns(input: $input) {
  submission { id } preview { wouldRank outOf warnings }
} }"""
ACCEPT = """mutation ($id: ID!) { acceptSubmission(input: {submission: $id, note: ""}) {
  submission { runs { standing { rank } } }
} }"""


def documents(path):
    text = path.read_text()
    return [json.loads(each) for each in (text.splitlines() if path.suffix == ".jsonl" else [text])]


[PICK], (SPARSE, DENSE) = documents(DATA / "definition.json"), documents(DATA / "trace.jsonl")


def changed(document, old, new):
    assert old in json.dumps(document)
    return json.loads(json.dumps(document).replace(old, new))


def added(summary, *kinds):
    return [summary.tallies[kind].added for kind in kinds]


def ranks(summary):
    return [(each.rank, each.out_of) for each in summary.placements]


async def judged(services, nanoseconds, text):
    """The agreement of a trace file with the run of that latency."""
    reader = services.db.reader
    run = await reader.fetchval("select id from runs where value = $1", nanoseconds)
    return (
        await judge_trace(
            reader, run, text, solution=None, tolerance=0.1, limits=services.settings, stated=Stated()
        )
    ).agreement


async def test_two_operations_with_one_signature_rank_apart(services):
    summary = await import_files(services, OPERATIONS)
    assert (added(summary, "operations", "workloads"), ranks(summary)) == ([2, 2], [(1, 1), (1, 1)])
    assert "same axes and arguments as sort_rows" in "".join(summary.warnings)
    [usual] = manifests(mapped(*documents(TWO / "sort.json")), e.OperationEntry)
    holder = await services.db.reader.fetchval("select name from operations where digest = $1", usual.digest)
    assert holder == "clamp_rows"
    agreement = await judged(services, 90_000, (TWO / "clamp-only.jsonl").read_text())
    assert agreement.verdict is Verdict.NOT_COMPARABLE and "another operation" in agreement.reasons[0]


async def test_cases_with_other_tensor_files_rank_apart(services, api):
    summary = await import_files(services, [DATA])
    assert (added(summary, "workloads"), ranks(summary)) == ([2], [(1, 1), (1, 1)])
    assert summary.warnings[0].startswith(
        "Another case differs only in its tensor files from pick-rows-dense."
    )
    assert "repeat" not in "".join(summary.warnings)
    for nanoseconds, other in ((4_000, DENSE), (12_000, SPARSE)):
        assert (await judged(services, nanoseconds, lines(SPARSE, DENSE))).ratio == 1
        agreement = await judged(services, nanoseconds, lines(other))
        assert agreement.verdict is Verdict.NOT_COMPARABLE
        assert "it reads other tensor files" in agreement.reasons[1]
    runs = (await api.data("{ runs { nodes { workload { label } } } }"))["runs"]["nodes"]
    assert len({run["workload"]["label"] for run in runs}) == 2


async def test_the_fallback_timer_ranks_apart(services):
    summary = await import_files(services, [FAULTS / "two-timers"])
    assert (added(summary, "protocols"), ranks(summary)) == ([2], [(1, 1), (1, 1)])
    for nanoseconds in (3_000, 18_000):
        agreement = await judged(services, nanoseconds, (FAULTS / "two-timers/trace.jsonl").read_text())
        assert agreement.ratio == 1


async def test_later_imports_and_an_export_keep_each_digest(services, publish, postgres, tmp_path):
    await publish(*documents(TWO / "clamp.json"), PICK, SPARSE)
    everything = [*OPERATIONS, DATA, FAULTS / "two-timers/definition.json", FAULTS / "two-timers/trace.jsonl"]
    summary = await import_files(services, everything)
    assert added(summary, "operations", "workloads", "runs") == [2, 4, 5]
    await export_file(services, tmp_path / "export.jsonl")
    (tmp_path / "reversed.jsonl").write_text(lines(DENSE, SPARSE))
    again = [tmp_path / "reversed.jsonl", *reversed(everything)]
    with postgres.database() as url:
        async with connect(Settings(database_url=url)) as copy:
            together = await import_files(copy, [*again, tmp_path / "export.jsonl"])
            assert added(together, "operations", "workloads", "runs") == [4, 5, 6]
            for each in (services, copy):
                assert added(await import_files(each, again), "operations", "workloads", "runs") == [0, 0, 0]
                assert [faults async for _, faults in verify(each.db.reader) if faults] == []
            assert (await judged(copy, 4_000, lines(DENSE, SPARSE))).ratio == 1


@pytest.mark.parametrize("together", [True, False])
async def test_an_exports_aliases_and_a_bundles_operations_keep_their_digest(publish, together):
    [clamp], [sort] = (manifests(mapped(*documents(path)), e.OperationEntry) for path in OPERATIONS[:2])
    rows = [
        b.row("operation_aliases", operationId="1", alias="sort_rows"),
        b.row("operations", id="1", manifest=clamp.document),
    ]
    files = [document for path in OPERATIONS for document in documents(path)]
    if not together:
        await publish(*rows)
    assert ranks(await publish(*files, *(rows if together else ()))) == [(1, 2), (2, 2)]
    renamed = changed(sort.document, "sort", "flip")
    assert added(await publish({"operations": [renamed]}), "operations") == [0]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("blob/", "./blob/", True),
        ("blob/", "/home/member/flashinfer-trace/blob/", True),
        ("blob/", "data\\\\blob\\\\", True),
        ('"sparse"', '"renamed"', True),
        ("blob/", "blob/other/", False),
        ('"tensor_key": "x"', '"tensor_key": "y"', False),
    ],
)
def test_the_files_decide_and_not_where_the_dataset_lies(old, new, same):
    entries = mapped(PICK, SPARSE, changed(SPARSE, old, new))
    first, second = manifests(entries, e.WorkloadEntry)
    assert (first.digest == second.digest) is same
    assert "member" not in second.text


def test_a_scalar_from_a_file_tells_cases_apart():
    inputs = [{"alpha": {"type": "safetensors", "path": path, "tensor_key": "a"}} for path in "abb"]
    entries = mapped(definition(), *(trace(workload={"inputs": each}) for each in inputs))
    first, second, third = (each.digest for each in manifests(entries, e.WorkloadEntry))
    assert first != second == third


async def test_cases_that_the_first_release_merged_are_told_apart_by_uuid(services, publish):
    # Without paths, traces give the manifests that it made.
    await publish(PICK, *(changed(each, '"path"', '"unread"') for each in (SPARSE, DENSE)))
    assert (await judged(services, 12_000, lines(SPARSE, DENSE))).ratio == 1
    summary = await publish(SPARSE, DENSE, changed(DENSE, "dense", "third"))
    assert added(summary, "workloads", "runs") == [1, 1]


async def test_a_submission_is_told_apart_from_the_catalog(api, publish, make_token):
    await publish(*documents(TWO / "clamp.json"), *documents(TWO / "clamp-only.jsonl"), PICK, SPARSE)
    offer = {"document": lines(*documents(TWO / "sort.json"), documents(TWO / "trace.jsonl")[1], DENSE)}
    sent = (await api.data(SUBMIT, {"input": offer}, token=await make_token("member")))["submitRuns"]
    assert [(each["wouldRank"], each["outOf"]) for each in sent["preview"]] == [(1, 1), (1, 1)]
    assert sum("a digest of its own" in warning for warning in sent["preview"][0]["warnings"]) == 2
    accepted = await api.data(
        ACCEPT, {"id": sent["submission"]["id"]}, token=await make_token("c", "curator")
    )
    assert accepted["acceptSubmission"]["submission"]["runs"] == [{"standing": {"rank": 1}}] * 2


async def test_a_submitted_trace_is_told_apart_from_a_manifest_beside_it(api, make_token):
    [sparse] = manifests(mapped(PICK, SPARSE), e.WorkloadEntry)
    offer = {"document": lines(sparse.document, PICK, DENSE), "dryRun": True}
    sent = (await api.data(SUBMIT, {"input": offer}, token=await make_token("member")))["submitRuns"]
    assert "differs only in its tensor files" in "".join(sent["preview"][0]["warnings"])


async def test_a_rerun_signs_only_the_runs_own_case(api, publish):
    await publish(PICK, SPARSE)
    [run] = (await api.data(f"{{ runs {{ nodes {{ {RUN_FIELDS} }} }} }}"))["runs"]["nodes"]
    sparse, dense = (changed(each, "2026-09-01", "2026-09-02") for each in (SPARSE, DENSE))
    signed = rerun_from_cases(read_cases(lines(sparse, dense)), run, "t", None).document
    assert signed["run"]["spec"]["timing"]["latencyNs"] == {"mean": 4_000}
    with pytest.raises(InputError, match="other tensor files"):
        rerun_from_cases(read_cases(lines(dense)), run, "t", None)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('"value": 0.5', '"value": 0.25', "alpha is 0.25, not 0.5"),
        ('"X": {"type": "random"}', '"X": {"type": "safetensors"}', "x is safetensors, not random"),
        ('"M": 8', '"M": 8, "N": 128', "n is 128, not 64"),
        ('"M": 8', '"M": 8, "spare": 1', None),
        (', "alpha": {"type": "scalar", "value": 0.5}', "", None),
    ],
)
def test_all_that_is_known_of_both_must_agree(old, new, why):
    agreement = reproduce(
        published(definition(), trace()), read_cases(lines(changed(trace(), old, new))), 0.1
    ).agreement
    assert agreement.verdict is (Verdict.NOT_COMPARABLE if why else Verdict.AGREES)
    assert why is None or why in agreement.reasons[1]


def published(*given):
    entries = mapped(*given)
    kinds = (e.RunEntry, e.ProtocolEntry, e.EnvironmentEntry, e.WorkloadEntry, e.OperationEntry)
    roles = ("run", "protocol", "environment", "workload", "operation")
    return PublishedRun.of(
        {role: manifests(entries, kind)[0].document for role, kind in zip(roles, kinds, strict=True)}
    )


def test_an_axis_that_differs_only_in_case_is_matched():
    traces = [trace(ms=size, definition="halve_rows", workload={"axes": {"W": size}}) for size in (8, 16)]
    run = published(*documents(FAULTS / "axes-differ-by-case/definition.json"), traces[0])
    assert reproduce(run, read_cases(lines(*traces)), 0.1).agreement.ratio == 1


def test_a_suites_cases_of_one_shape_are_told_apart_by_their_ids():
    bundle = leaderboard()
    [suite] = bundle["workloads"]
    suite["spec"]["cases"] = [{"externalId": name, "axes": {"m": 8}} for name in "ab"]
    run = PublishedRun.of(bundle["runs"][0] | {"workload": suite, "operation": bundle["operations"][0]})
    first, second = (trace(ms=ms, workload={"uuid": name}) for name, ms in (("a", 0.002), ("b", 0.008)))
    assert reproduce(run, read_cases(lines(first, second)), 0.1).agreement.ratio == 1
    assert reproduce(run, read_cases(lines(first)), 0.1).agreement.verdict is Verdict.NOT_COMPARABLE
