"""Times `kernelgraph compare` without a token, on made-up files of 1,000 cases after 30 made-up nights.

    python -m benchmarks.compare

Times are medians. The command's includes its start, abridging the file and printing the table.
"""

import argparse
import hashlib
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import KERNELGRAPH, execute, kernelgraph, print_table, service
from kernelgraph.cli.contributing.compare import COMPARE
from kernelgraph.formats.abridging import abridged_text
from kernelgraph_db.local.sharing import shared_cluster

CASES = 1_000
GPU = "NVIDIA H100"


def microseconds(case: int, night: int) -> float:
    return 10 + case / 7 + (case * night % 13) / 100


def table(night: int) -> str:
    rows = (f"tiled,softmax,{GPU},{m},{microseconds(m, night):.3f}\n" for m in range(1, CASES + 1))
    return "kernel,operation,gpu,M,time (us)\n" + "".join(rows)


def nvbench(night: int) -> str:
    """With as many summaries as nvbench writes, and a kernel for each ten cases."""

    def state(m: int) -> dict[str, object]:
        figures = {"time/gpu/mean": microseconds(m, night) / 1e6, "time/gpu/stdev/relative": 0.0123456789}
        figures |= {"sample_size": 700} | {f"unread/{n}": 1.2345678901234567e-05 for n in range(8)}
        summaries = [
            {"tag": f"nv/cold/{tag}", "hint": "duration", "data": [{"name": "value", "value": str(value)}]}
            for tag, value in figures.items()
        ]
        return {"device": 0, "axis_values": [{"name": "Size", "value": str(m)}], "summaries": summaries}

    kernels = [
        {"name": f"copy{first}", "states": [state(m) for m in range(first, first + 10)]}
        for first in range(1, CASES, 10)
    ]
    return json.dumps({"devices": [{"id": 0, "name": GPU}], "benchmarks": kernels}, indent=2)


def traces(night: int) -> str:
    matrix = {"shape": ["M", "N"], "dtype": "bfloat16"}
    axes = {"M": {"type": "var"}, "N": {"type": "const", "value": 4096}}
    definition = {"name": "scale", "axes": axes, "inputs": {"X": matrix}, "outputs": {"Y": matrix}}
    evaluation = {
        "status": "PASSED",
        "environment": {"hardware": GPU, "libs": {"torch": "2.9.1", "triton": "3.5.1", "cuda": "13.0"}},
        "timestamp": f"{day(night)}T04:17:00Z",
        "log": "A line of a made-up log.\n" * 80,
        "correctness": {"max_relative_error": 0.0, "max_absolute_error": 0.0},
    }
    lines = (
        {
            "definition": "scale",
            "solution": "tiled",
            "workload": {"axes": {"M": m}, "inputs": {"X": {"type": "random"}}, "uuid": f"{m:036}"},
            "evaluation": evaluation | {"performance": {"latency_ms": microseconds(m, night) / 1e3}},
        }
        for m in range(1, CASES + 1)
    )
    return "".join(json.dumps(each) + "\n" for each in (definition, *lines))


def day(night: int) -> date:
    return date(2026, 3, 1) + timedelta(days=night)


def seconds(work: Callable[[], object], rounds: int) -> str:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return f"{statistics.median(times):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--nights", type=int, default=30)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()

    with TemporaryDirectory() as home, shared_cluster(Path(home), lambda _: None) as cluster:
        url, files = cluster.url(), {make: Path(home, make.__name__) for make in (table, nvbench, traces)}
        kernelgraph(url, "migrate")
        for night in range(arguments.nights + 1):
            for make, file in files.items():
                file.write_text(make(night))
            if night < arguments.nights:
                commit = hashlib.sha1(str(night).encode()).hexdigest()
                stated = ("--project", "acme", "--commit", commit, "--observed-at", f"{day(night)}T04:17Z")
                kernelgraph(url, "import", *files.values(), *stated)
        execute(url, "vacuum analyze")
        with service(url, Path(home)) as server:

            def measured(file: Path) -> tuple[str, ...]:
                text = abridged_text(file)
                given = {"files": [{"name": file.name, "content": text}], "stated": {"project": "acme"}}

                def request() -> None:
                    answer = server.ask({"query": COMPARE, "variables": {"input": given}})["compareResults"]
                    found = answer["comparison"]
                    if not (
                        found and found["passed"] and sum(bool(c["ratio"]) for c in found["cases"]) == CASES
                    ):
                        raise SystemExit(f"{file.name} was not compared: {str(answer)[:500]}")

                command = [
                    *KERNELGRAPH,
                    "compare",
                    file,
                    "--project",
                    "acme",
                    "--url",
                    str(server.client.base_url),
                ]
                return (
                    file.name,
                    f"{file.stat().st_size / 1024:,.0f}",
                    f"{len(text) / 1024:,.0f}",
                    seconds(request, arguments.rounds),
                    seconds(
                        lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL),
                        arguments.rounds,
                    ),
                )

            rows = list(map(measured, files.values()))
    print_table(("File", "KiB", "KiB sent", "The request, seconds", "The command, seconds"), rows)


if __name__ == "__main__":
    main()
