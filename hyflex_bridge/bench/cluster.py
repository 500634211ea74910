"""Making runs on a Dask cluster. Each worker keeps its JVM in a child process."""

import hashlib
import os
import platform
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from hyflex_bridge.bench.calibration import cached_calibration, calibrate
from hyflex_bridge.bench.run import Outcome, RunFailure, RunRequest
from hyflex_bridge.bench.supervisor import supervise
from hyflex_bridge.bench.workers import usable_cores
from hyflex_bridge.cache import writable_cache_dir
from hyflex_bridge.errors import HyFlexError, SetupError, UsageError, import_extra

distributed = import_extra("distributed", "dask")

_AHEAD = 2000  # runs that the scheduler knows of at a time


@contextmanager
def connect(
    scheduler: str, jobs: int, slurm: Mapping[str, Any], chesc_limit: float | None
) -> Iterator[DaskWorkers]:
    """Workers at a scheduler's address, or in this many Slurm jobs if it is ``slurm``."""
    with ExitStack() as stack:
        target = stack.enter_context(_slurm(jobs, slurm)) if scheduler == "slurm" else scheduler
        try:
            client = stack.enter_context(distributed.Client(target, timeout=15))
        except (OSError, ValueError) as error:
            raise SetupError(f"Cannot reach a Dask scheduler at {scheduler}: {error}.") from None
        yield DaskWorkers(client, chesc_limit)


def _slurm(jobs: int, options: Mapping[str, Any]) -> Any:
    jobqueue = import_extra("dask_jobqueue", "dask")
    if not shutil.which("sbatch"):
        raise SetupError("There is no sbatch here; run this on a login node of the cluster.")
    import_extra("cryptography", "dask")
    defaults = {
        "cores": 1,
        "memory": "2GB",
        "walltime": "04:00:00",
        "job_name": "hyflex",
        # Without TLS, anyone on the cluster could run code through the scheduler, as this user.
        "security": True,
        "shared_temp_directory": str(writable_cache_dir("slurm")),
        "scheduler_options": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    numbers = {
        k: int(v)
        for k, v in options.items()
        if isinstance(v, str) and v.isdecimal() and k != "walltime"
    }
    try:
        cluster = jobqueue.SLURMCluster(**defaults | dict(options) | numbers)
    except (TypeError, ValueError) as error:
        raise UsageError(f"dask-jobqueue refuses the --slurm options: {error}") from None
    cluster.adapt(minimum_jobs=jobs, maximum_jobs=jobs)  # replaces jobs that expire
    return cluster


class DaskWorkers:
    """Dask starts a run again when its worker dies. After three deaths it counts as crashed."""

    def __init__(self, client: Any, chesc_limit: float | None) -> None:
        self.client = client
        self.chesc_limit = chesc_limit
        self._session = uuid.uuid4().hex
        self._order = count()

    @property
    def count(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def outcomes[K](
        self, jobs: Iterable[tuple[K, RunRequest]], stop: threading.Event
    ) -> Generator[tuple[K, Outcome]]:
        waiting = iter(jobs)
        running: dict[Any, K] = {}
        try:
            while not stop.is_set():
                for key, request in islice(waiting, _AHEAD - len(running)):
                    running[self._submit(request)] = key
                if not running:
                    return
                time.sleep(0.05)
                for future in [future for future in running if future.done()]:
                    yield running.pop(future), _outcome(future)
                if self.client.status != "running":
                    raise SetupError("Lost the Dask scheduler; repeat the command to resume.")
        finally:
            for future in running:
                future.release()

    def _submit(self, request: RunRequest) -> Any:
        request = replace(request, chesc_limit=self.chesc_limit)
        return self.client.submit(
            run_on_worker, request, self._session, pure=False, priority=-next(self._order)
        )


def _outcome(future: Any) -> Outcome:
    try:
        return future.result()  # type: ignore[no-any-return]
    except Exception as error:
        return RunFailure("crash", f"The cluster lost the run: {type(error).__name__}.", str(error))


def run_on_worker(request: RunRequest, session: str) -> Outcome:
    """The task. It ends its run when the client cancels it, leaves or dies."""
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    stop = threading.Event()

    def notice_cancelling(_: object) -> None:
        if task.state == "cancelled":
            stop.set()

    if request.directory and not request.directory.is_dir():  # no shared file system
        request = replace(request, directory=None)
    try:
        request = _on_this_host(request, worker, session)
    except HyFlexError as error:
        return RunFailure("setup", f"On {platform.node()}: {error}")
    with _core() if request.budget.timed else nullcontext():
        return supervise(request, on_progress=notice_cancelling, stop=stop, quiet=True)


def _on_this_host(request: RunRequest, worker: Any, session: str) -> RunRequest:
    """Add the host's workers and calibration. Both are settled once, before its first run."""
    client = distributed.get_client()
    key = ["hyflex", session, platform.node(), _locks().name]
    with FileLock(_locks() / "calibration"):
        settled = client.get_metadata(key, None)
        if settled is None:
            host = urlsplit(worker.address).hostname
            threads = [n for at, n in client.nthreads().items() if urlsplit(at).hostname == host]
            workers, limit = min(sum(threads), usable_cores()), request.chesc_limit
            if request.budget.calibrated and limit is None:
                limit = (cached_calibration(workers) or calibrate(workers)).limit_seconds
            client.set_metadata(key, settled := [workers, limit])
    return replace(request, workers=settled[0], chesc_limit=settled[1])


def _locks() -> Path:
    """A folder on this host, shared by the user's workers that share these cores."""
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    name = hashlib.sha256(repr(cores).encode()).hexdigest()[:12]
    folder = Path(tempfile.gettempdir(), f"hyflex-{os.getuid()}-{name}")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


@contextmanager
def _core() -> Iterator[None]:
    """Wait for a free core, however many threads the host's workers were started with."""
    for lock in cycle(FileLock(_locks() / f"core{core}") for core in range(usable_cores())):
        try:
            lock.acquire(timeout=0.05)
        except Timeout:
            continue
        try:
            yield
        finally:
            lock.release()
        return
