"""Runs an operator's command on one job, and reads what it wrote. Its output is a stranger's text."""

import json
import os
import signal
import stat
import subprocess
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from kernelgraph.cli.runtime import err
from kernelgraph.domain.limits import MIB
from kernelgraph.domain.text import printable

MAX_RESULT_BYTES = 256 * MIB
# Time to end what it started elsewhere, such as a container.
_GRACE_SECONDS = 10
_LINES_KEPT = 20
_LONGEST_LINE = 2_000


class JobFailed(Exception):
    """The job gave no result. The message says why, for the operator and for staff."""


@dataclass
class CommandRun:
    arguments: Sequence[str]
    timeout: float
    last_lines: deque[str] = field(default_factory=lambda: deque(maxlen=_LINES_KEPT))

    def result(self, job: Mapping[str, Any], renew: Callable[[], None], renew_every: float) -> bytes:
        """The result file's content. `renew` is called while the command runs, and ends it by raising."""
        with tempfile.TemporaryDirectory(prefix="kernelgraph-job-", ignore_cleanup_errors=True) as folder:
            job_file, result_file = Path(folder, "job.json"), Path(folder, "result")
            job_file.write_text(json.dumps(job, indent=2))
            process = self._start(KERNELGRAPH_JOB=str(job_file), KERNELGRAPH_RESULT=str(result_file))
            relay = threading.Thread(target=self._relay, args=(process.stdout,), daemon=True)
            try:
                relay.start()
                status = self._wait(process, renew, renew_every)
            finally:
                _end_group(process)
                relay.join(1)  # a process that left the group may hold the pipe open
            if status > 0:
                raise JobFailed(f"The command exited with {status}.")
            if status < 0:
                raise JobFailed(f"The command was ended by signal {-status}.")
            return _read_result(result_file)

    def _start(self, **paths: str) -> "subprocess.Popen[bytes]":
        inherited = {
            name: value for name, value in os.environ.items() if not name.upper().startswith("KERNELGRAPH_")
        }
        try:
            return subprocess.Popen(
                self.arguments,
                env=inherited | paths,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise JobFailed(f"The command could not be started: {error.strerror}.") from None

    def _wait(self, process: "subprocess.Popen[bytes]", renew: Callable[[], None], every: float) -> int:
        deadline = time.monotonic() + self.timeout
        while (left := deadline - time.monotonic()) > 0:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(min(every, left))
            renew()
        raise JobFailed(f"The command timed out after {self.timeout:g} s.")

    def _relay(self, output: IO[bytes]) -> None:
        with output:
            while chunk := output.readline(_LONGEST_LINE):
                line = printable(chunk.decode(errors="replace").rstrip().expandtabs())
                self.last_lines.append(line)
                err.print(f"| {line}")


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    """Also after a clean exit: a process left behind would share the GPU with the next measurement."""
    try:
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(_GRACE_SECONDS)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _read_result(path: Path) -> bytes:
    """A link is not followed, since one made inside a sandbox could name any file outside it."""
    try:
        found = path.lstat()
        if not stat.S_ISREG(found.st_mode):
            raise JobFailed("KERNELGRAPH_RESULT is not a regular file.")
        if found.st_size > MAX_RESULT_BYTES:
            raise JobFailed(f"KERNELGRAPH_RESULT is larger than {MAX_RESULT_BYTES // MIB} MiB.")
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as stream:
            return stream.read(found.st_size)
    except FileNotFoundError:
        raise JobFailed("The command wrote nothing to KERNELGRAPH_RESULT.") from None
    except OSError as error:
        raise JobFailed(f"KERNELGRAPH_RESULT cannot be read: {error.strerror}.") from None
