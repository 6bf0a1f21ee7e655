"""Runs the app under uvicorn: its configuration, and the processes of `serve --workers`."""

import logging
import math
import multiprocessing
import os
import signal
import threading
import time
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any

import uvicorn
from starlette.applications import Starlette
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors.multiprocess import Multiprocess, Process

from kernelgraph.server.http.http_limits import BoundedConnection
from kernelgraph.server.http.websocket_limits import MAX_MESSAGE_BYTES, BoundedWebSocket
from kernelgraph.settings import Settings

_RETRY_SECONDS = 2

logger = logging.getLogger(__name__)


def server_config(app: Any, settings: Settings, **options: Any) -> uvicorn.Config:
    chosen: dict[str, Any] = {
        "http": partial(BoundedConnection, settings),
        "lifespan": "on",
        "ws": partial(BoundedWebSocket, settings),
        "ws_max_size": MAX_MESSAGE_BYTES,
        # A compressor would take more memory than all else that an idle subscriber holds.
        "ws_per_message_deflate": False,
        "proxy_headers": False,
        "access_log": False,
        "server_header": False,
        "log_config": None,
        "timeout_graceful_shutdown": _drain_seconds(settings),
        "timeout_worker_healthcheck": 10,
    }
    return uvicorn.Config(app, **chosen | options)


def _drain_seconds(settings: Settings) -> int:
    return math.ceil(settings.request_timeout_seconds) + 5


class Supervisor(Multiprocess):
    """Replaces workers that die. uvicorn's own would stop them all when a replacement cannot start."""

    failed_to_start = False
    _retry_at = 0.0

    def init_processes(self) -> None:
        super().init_processes()
        self._first_workers = list(self.processes)

    def keep_subprocess_alive(self) -> None:
        for index, worker in enumerate(self.processes):
            if self.should_exit.is_set() or worker.is_alive(self.config.timeout_worker_healthcheck):
                continue
            worker.kill()  # it may hang
            worker.process.join()
            if worker.exitcode == STARTUP_FAILURE:
                if worker in self._first_workers:
                    self.failed_to_start = True
                    self.should_exit.set()
                    return
                if not self._may_retry():
                    continue
            logger.warning("Worker %s ended with status %s. Starting another.", worker.pid, worker.exitcode)
            self.processes[index] = Process(self.config, self.sockets)
            self.processes[index].start()

    def _may_retry(self) -> bool:
        """True once a pause has passed since the failure was first seen."""
        self._retry_at = self._retry_at or time.monotonic() + _RETRY_SECONDS
        if time.monotonic() < self._retry_at:
            return False
        self._retry_at = 0
        return True


def create_supervised_worker() -> Starlette:
    """The app, in a process that stops when its supervisor is gone, even if that was killed."""
    from kernelgraph.server.app import create_worker

    if (parent := multiprocessing.parent_process()) is not None:
        threading.Thread(target=_stop_after, args=(parent, _drain_seconds(Settings())), daemon=True).start()
    return create_worker()


def _stop_after(parent: BaseProcess, drain_seconds: int) -> None:
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(drain_seconds + 1)
    os._exit(1)  # nobody is left to kill a worker that hangs
