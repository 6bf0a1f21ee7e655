"""Files and folders as the harnesses and their users leave them."""

import bz2
import json
import lzma
import shutil

import pytest

from kernelgraph.domain.errors import InputError
from kernelgraph.formats import entries as e
from kernelgraph.formats.traces.files import checked_text, read_cases
from kernelgraph.workflows.ingest.importing import import_files
from tests.formats.traces.faults import FAULTS
from tests.formats.traces.samples import FALLBACK_LOG, definition, lines, solution, trace, write_files
from tests.formats.traces.test_mapping import mapped, spec, traced, warnings


def added(summary, kind="runs"):
    return summary.tallies[kind].added


async def test_a_scalar_repeated_among_the_axes_is_ignored_with_a_warning(services):
    summary = await import_files(services, [FAULTS / "spare-axis"], dry_run=True)
    assert added(summary) == 1
    assert "what a definition lacks: axis gated of gate_rows." in "".join(summary.warnings)


def test_a_spare_input_leaves_the_case_as_it_is():
    spare = trace()
    spare["workload"]["inputs"]["Z"] = {"type": "scalar", "value": 3}
    assert spec(traced(spare), e.WorkloadEntry) == spec(traced(trace()), e.WorkloadEntry)
    assert "input Z of scale_rows_n64" in "".join(warnings(traced(spare)))


@pytest.mark.parametrize("axes", [{"W": 8}, {"w": 4, "W": 8}])
def test_axes_that_differ_only_in_case_are_two(axes):
    halve = json.loads((FAULTS / "axes-differ-by-case/definition.json").read_text())
    entries = mapped(halve, trace(definition="halve_rows", workload={"axes": axes, "inputs": {}}))
    operation, workload = spec(entries, e.OperationEntry), spec(entries, e.WorkloadEntry)
    assert operation["axes"]["w"]["expression"] == "w__upper // 2"
    assert operation["outputs"][0]["tensor"]["shape"] == ["w"]
    assert (workload["axes"], workload["tensors"]["x"]["shape"]) == ({"w__upper": 8}, [8])


def test_inputs_that_differ_only_in_case_are_two():
    scalar = {"dtype": "float32"}
    values = {name: {"type": "scalar", "value": value} for value, name in enumerate(["dt", "DT", "Dt"])}
    entries = mapped(definition(inputs=dict.fromkeys(values, scalar)), trace(workload={"inputs": values}))
    assert [each["value"] for each in spec(entries, e.WorkloadEntry)["scalars"].values()] == [0, 1, 2]


@pytest.mark.parametrize(
    ("named", "evaluation"),
    [
        ("", {}),
        ("tiled", {}),
        (None, []),
        ("", ""),
        ("", {"status": "N/A"}),
        ("tiled", {"status": "", "log": {}}),
    ],
)
def test_any_spelling_of_no_evaluation_is_skipped(named, evaluation):
    bare = trace() | {"solution": named, "evaluation": evaluation}
    assert warnings(traced(bare)) == ["Workloads skipped for having no evaluation: 1."]
    assert len(read_cases(lines(bare, trace()))) == 1


async def test_a_line_may_hold_the_longest_log_that_a_harness_embeds(services, tmp_path):
    folder = write_files(tmp_path, trace(8), trace(16, log="\x1b[0mwarn\n" * (5 * 2**20 // 9)))
    assert added(await import_files(services, [folder], dry_run=True)) == 2
    assert len(read_cases((folder / "trace.jsonl").read_bytes())) == 2


def test_long_logs_are_cut_to_what_the_verdict_needs_before_they_are_sent():
    noise = "warn\n" * 2**18
    unlocked = "lock_clocks=True but GPU clocks are not locked"
    text = lines(trace(8, log=noise + FALLBACK_LOG), trace(16, status="RUNTIME_ERROR", log=unlocked + noise))
    sent = checked_text(text.encode(), file="t")
    assert len(sent) < 2000 and read_cases(sent) == read_cases(text)


STRAY = [
    {"run": 3, "loss": 0.5},
    {"environment": {"gpu": "B200"}, "workloads": ["w1"]},
    {"table": [[1, 2]]},
    {"apiVersion": "v1", "kind": "Pod", "metadata": {}, "spec": {}},
    {"name": "plot", "axes": ["x", "y"]},
    {"solution": "tiled", "evaluation": "good"},
    [1, 2],
    "text",
]


async def test_a_folders_stray_files_are_skipped_and_listed(services, tmp_path):
    for number, document in enumerate(STRAY):
        (tmp_path / f"{number}.json").write_text(json.dumps(document))
    folders = [FAULTS / "stray-file", FAULTS / "not-a-trace", tmp_path]
    summary = await import_files(services, folders, dry_run=True)
    [warning] = [text for text in summary.warnings if text.startswith("Files skipped")]
    assert added(summary) == 1
    for name in ("out/summary", "notes/notes", "results", *range(len(STRAY))):
        assert f"/{name}.json" in warning


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("not-a-trace/results.json", "not a trace but a summary of results"),
        ("not-a-trace", "not a trace but a summary of results"),
        ("stray-file/notes/notes.json", "not a trace, a definition or a solution"),
        ("stray-file/out/summary.json", "This is not a trace"),
    ],
)
async def test_a_stray_file_by_itself_is_told_that_it_is_no_trace(services, name, message):
    with pytest.raises(InputError, match=message):
        await import_files(services, [FAULTS / name])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines({"note": 1}, trace()), "line 1: expected a run document"),
        (lines(trace(), {"note": 1}), "line 2: expected a run document"),
        (lines(trace(status="GREAT")), "evaluation.status"),
        (lines(trace())[:90], "not valid JSON"),
        (lines({"runs": [{"run": {"kind": "BenchmarkRun"}}]}), "this field is required"),
    ],
    ids=range(5),
)
async def test_a_faulty_result_in_a_folder_still_stops_the_import(services, tmp_path, text, message):
    (write_files(tmp_path, trace()) / "more.jsonl").write_text(text)
    with pytest.raises(InputError, match=f"more.jsonl: .*{message}"):
        await import_files(services, [tmp_path])


async def test_a_faulty_definition_or_solution_stops_a_folder_only_if_a_trace_uses_it(services, tmp_path):
    shutil.copytree(FAULTS / "unused-bad-definition", write_files(tmp_path, trace()) / "more")
    (tmp_path / "odd.json").write_text(json.dumps(solution(name="odd", sources=[{}])))
    summary = await import_files(services, [tmp_path], dry_run=True)
    assert (added(summary), added(summary, "operations"), added(summary, "implementations")) == (1, 1, 1)
    for user, cause in (
        (trace(definition="page_rows"), "no-value.json: axes.page: a const axis needs a value"),
        (trace(definition="pack_rows"), "undeclared.json: outputs.y.shape: there is no axis rows_div_2"),
        (trace(solution="odd"), "path: this field is required"),
    ):
        assert cause in "".join(summary.warnings)
        (tmp_path / "user.jsonl").write_text(lines(user))
        with pytest.raises(InputError, match=cause):
            await import_files(services, [tmp_path])
    with pytest.raises(InputError, match="a const axis needs a value"):
        await import_files(services, [tmp_path / "more/no-value.json"])


async def test_a_definition_without_a_name_is_pointed_at_when_a_trace_lacks_one(services, tmp_path):
    (write_files(tmp_path, trace()) / "definition.json").write_text(json.dumps(definition(name=None)))
    with pytest.raises(InputError, match=r"no operation named .*definition\.json: line 1: name: expected"):
        await import_files(services, [tmp_path])


async def test_a_folders_bzip2_and_xz_files_are_read_and_a_damaged_one_stops_it(services, tmp_path):
    write_files(tmp_path, trace(8))
    (tmp_path / "good.jsonl.bz2").write_bytes(bz2.compress(lines(trace(16)).encode()))
    (tmp_path / "more.jsonl.xz").write_bytes(lzma.compress(lines(trace(32)).encode()))
    assert added(await import_files(services, [tmp_path], dry_run=True)) == 3
    (tmp_path / "cut.jsonl.xz").write_bytes(lzma.compress(lines(trace(64)).encode())[:-20])
    with pytest.raises(InputError, match=r"cut\.jsonl\.xz: cannot be read: Compressed file ended"):
        await import_files(services, [tmp_path])
    assert await services.db.reader.fetchval("select count(*) from runs") == 0
