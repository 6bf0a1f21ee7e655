"""Each shape of document is told by its content, and a fault is placed in its file."""

import base64
import json
from collections import Counter

import pytest

from kernelgraph.domain.errors import InputError
from kernelgraph.domain.limits import Limits
from kernelgraph.formats import entries as e
from kernelgraph.formats.reading import Reading, chunks_of, files_under
from tests import builders as b
from tests.support.tools import ROOT

WRONG = "sha256:" + "0" * 64


def read(content, **limits):
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    return list(Reading(Limits(**limits)).file("given.txt", text))


def kinds(content):
    return Counter(type(entry).__name__.removesuffix("Entry") for entry in read(content))


def test_each_shape_is_recognised():
    run = {"Run": 1, "Protocol": 1, "Environment": 1}
    assert kinds(b.run_document()) == run
    assert kinds([b.run_document(1), b.run_document(2)]) == dict.fromkeys(run, 2)
    assert kinds(b.ranked_bundle(1)) == run | {
        "Project": 1,
        "Operation": 1,
        "Workload": 1,
        "Implementation": 1,
    }
    assert kinds({"implementations": [b.implementation()], "runs": None}) == {"Implementation": 1}
    assert kinds([b.project(), b.suite()]) == {"Project": 1, "Workload": 1}
    assert kinds(b.json_lines(b.row("benchmark_runs", manifest=b.run_document(), novel=1))) == run
    assert read(b.row("record_events", manifest=1)) == [e.SkippedRow("record_events")]


def test_yaml_text_fields_keep_what_was_typed():
    (entry,) = read(
        """
        apiVersion: kernelindex.dev/v1alpha1
        kind: ExecutionEnvironment
        metadata: {name: 2026, title: 2026-08-01}
        spec:
          hardware: {vendor: nvidia, product: 4090, architecture: sm_89, count: 2}
          software: {cudaToolkit: &cuda 12.10, driver: 580.00, libraries: {cublas: *cuda, other: 007}}
          settings: {powerLimitWatts: 450.0, environmentVariables: {DEBUG: 1e3}}
        """
    )
    assert entry.manifest.metadata == {"name": "2026", "title": "2026-08-01"}
    assert entry.manifest.spec == {
        "hardware": {"vendor": "nvidia", "product": "4090", "architecture": "sm_89", "count": 2},
        "software": {
            "cudaToolkit": "12.10",
            "driver": "580.00",
            "libraries": {"cublas": "12.10", "other": "007"},
        },
        "settings": {"powerLimitWatts": 450, "environmentVariables": {"DEBUG": "1e3"}},
    }
    assert entry.manifest.digest == b.digest(json.loads(entry.manifest.text))


def second_line(table, **columns):
    return b.json_lines(b.row("other"), b.row(table, **columns))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "the file is empty"),
        ("some notes", "expected a run document, a bundle, a manifest, a row of an export or a trace"),
        ({"hello": 1}, "found an object with the key 'hello'"),
        ({"run": b.run_document()["run"]}, "protocol: this field is required"),
        ([b.run_document(), b.run_document(speed=1)], "[1].run.spec.speed: unknown field"),
        (b.bundle() | {"run_s": []}, "run_s: unknown field"),
        (b.bundle(projects=[b.operation()]), "projects[0].kind: expected SoftwareProject"),
        (b.bundle(implementations=[b.implementation(x=1)]), "implementations[0].manifest.spec.x: unknown"),
        (second_line("benchmark_runs", manifest=b.run_document(), runDigest=WRONG), "line 2: row.runDigest"),
        (
            second_line("operations", manifest=b.operation(), semanticDigest=WRONG),
            "row.semanticDigest: states",
        ),
        (second_line("workloads", manifest=b.workload(), workloadDigest=WRONG), b.digest(b.workload())),
        (second_line("implementations", manifest=b.implementation(), implementationDigest=WRONG), "states"),
        (second_line("workloads", manifest=b.workload(x=1)), "line 2: row.manifest.spec.x: unknown field"),
        (second_line("workloads"), "line 2: row.manifest: this field is required"),
        (second_line("sources", slug="s", name="a\0"), "row.name: holds a NUL"),
        (
            second_line("benchmark_runs", manifest=b.run_document(), retractedAt=5),
            "row.retractedAt: expected",
        ),
        (second_line("artifacts", contentDigest=WRONG, kind="log", contentBase64="?"), "not valid Base64"),
        (
            second_line(
                "artifacts", contentDigest=WRONG, kind="log", contentBase64=base64.b64encode(b"x").decode()
            ),
            "row.contentDigest: states",
        ),
        ({"table": "projects", "row": 5}, "row: expected an object, found 5"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_fault_names_the_file_the_place_and_the_cause(content, message):
    with pytest.raises(InputError) as caught:
        read(content)
    assert str(caught.value).startswith("given.txt: ")
    assert message in str(caught.value)


def test_the_line_limit_holds_for_an_export_but_not_for_a_minified_bundle():
    assert len(read(json.dumps(b.ranked_bundle(1)), max_line_bytes=100)) == 7
    with pytest.raises(InputError, match=r"line 1: .*KERNELGRAPH_MAX_LINE_BYTES"):
        read(b.json_lines(b.row("projects", manifest=b.project())), max_line_bytes=100)


def test_a_source_may_have_no_policy_or_one_with_more_in_it():
    rows = [
        b.row("sources", slug="a", name="A", policy=policy) for policy in (None, {"license": "MIT", "x": 1})
    ]
    assert [source.license for source in read(rows)] == [None, "MIT"]


def test_a_folder_gives_its_documents_in_order(tmp_path):
    for name in ("b.JSON", "a.yml", "in/c.jsonl.zst", "README.md", ".git/x.json", "._b.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in files_under(tmp_path)] == ["a.yml", "b.JSON", "c.jsonl.zst"]
    assert files_under(tmp_path / "README.md") == [tmp_path / "README.md"]


def test_a_missing_path_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        files_under(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no JSON"):
        files_under(tmp_path)


def test_the_formats_own_examples_are_read_and_refer_to_each_other(shared_data):
    reading = Reading(Limits())
    files = files_under(shared_data / "manifest-examples")
    manifests = [entry.manifest for file in files for entry in reading.file(file.name, chunks_of(file))]
    runs = [manifest.spec for manifest in manifests if manifest.kind == "BenchmarkRun"]
    named = {value for spec in runs for name, value in spec.items() if name.endswith("Digest")}
    assert len({manifest.kind for manifest in manifests}) == 8
    assert len(named) == 5
    assert named <= {manifest.digest for manifest in manifests}


def test_the_run_document_in_the_manual_is_valid():
    example = (ROOT / "docs" / "formats.md").read_text().split("```yaml\n")[1].split("```")[0]
    assert read(example)[-1].manifest.spec["timing"]["latencyNs"] == {"median": 7900}
