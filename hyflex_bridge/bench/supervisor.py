"""A fresh process for each run, watched from outside.

The JARs' static state cannot leak between runs, every run warms the JIT compiler up alike, a crash
or a hang costs one run, and the user can stop a long Java call.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO, Any

from hyflex_bridge.bench.run import Outcome, Progress, RunFailure, RunRequest, StepCost

LONGEST_CALL = 900.0
"""Seconds allowed for start-up or one call of a domain. QAP's slowest takes about 100."""

_ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1"}
_POLL = 0.05
_TAIL = 2000


def supervise(
    request: RunRequest,
    *,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
    quiet: bool = False,
) -> Outcome:
    """Make one run, and return its result or why there is none.

    Parameters
    ----------
    stop
        Set it from another thread, or from a signal handler, to end the run at once.
    quiet
        Keep what the run prints from standard error. A crash then reports the end of it.
    """
    outcome = _attend(request, on_progress, stop, quiet)
    if not isinstance(outcome, StepCost):
        return outcome
    request = replace(request, step_cost=outcome.microseconds)
    return supervise(request, on_progress=on_progress, stop=stop, quiet=quiet)


def _attend(
    request: RunRequest,
    on_progress: Callable[[Progress], None] | None,
    stop: threading.Event | None,
    quiet: bool,
) -> Outcome | StepCost:
    with ExitStack() as stack:
        log = stack.enter_context(tempfile.TemporaryFile("a+b")) if quiet else None
        child = child_process("hyflex_bridge.bench.child", request, log, request.directory)
        process, messages = stack.enter_context(child)
        progress, moved = Progress(), time.monotonic()
        while not (stop and stop.is_set()):
            message = receive(process, messages)
            if isinstance(message, Progress):
                if (message.stage, message.share) != (progress.stage, progress.share):
                    moved = time.monotonic()
                progress = message
                if on_progress:
                    on_progress(progress)
            elif isinstance(message, RunFailure):
                detail = message.detail or (_tail(log) if message.kind == "crash" else "")
                return replace(message, detail=detail, progress=progress)
            elif message is not None:
                return message  # type: ignore[no-any-return]
            patience = request.hang_timeout
            if progress.stage or progress.in_domain:
                patience = max(patience, LONGEST_CALL)
            if time.monotonic() - moved > patience:
                cause = f"The run made no progress for {patience:g} seconds, and was stopped."
                return RunFailure("hang", cause, _tail(log), progress)
            if log and os.fstat(log.fileno()).st_size > 1000 * _TAIL:
                log.truncate(0)  # a talkative agent must not fill the disk
        return RunFailure("stopped", "The run was stopped.", progress=progress)


@contextmanager
def child_process(
    module: str, job: object, log: IO[bytes] | None = None, directory: Path | None = None
) -> Iterator[tuple[subprocess.Popen[bytes], Connection]]:
    """Run a module that calls `connect`. Neither it nor its children outlive this process."""
    # The guard leads a new process group, which the terminal's Ctrl-C does not reach, and kills
    # that group when its input ends: as it does even if this process dies by SIGKILL.
    guard = ["/bin/sh", "-c", "trap '' HUP INT TERM USR1 USR2; read _; kill -s KILL 0"]
    ours, theirs = Pipe()
    with ours, subprocess.Popen(guard, stdin=subprocess.PIPE, process_group=0) as leader:
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", module, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=log or 2,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                process_group=leader.pid,
                cwd=directory,
                env=os.environ | _ONE_THREAD | {"PYTHONHASHSEED": "0"},
            )
        try:
            with suppress(ConnectionError):  # an early death is for `receive` to report
                ours.send(job)
            yield process, ours
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(leader.pid, signal.SIGKILL)
            process.wait()


def connect() -> tuple[Any, Connection]:
    """In a `child_process`: its job, and the way back to its parent."""
    connection = Connection(int(sys.argv.pop()))
    os.set_inheritable(connection.fileno(), False)
    return connection.recv(), connection


def receive(process: subprocess.Popen[bytes], messages: Connection) -> Any:
    """The child's next message, a `RunFailure` if it died, or ``None`` after a short wait."""
    ended = process.poll() is not None
    try:
        if messages.poll(_POLL):
            return messages.recv()
        if not ended:
            return None
    except EOFError, OSError, pickle.UnpicklingError:
        try:
            process.wait(_POLL)
        except subprocess.TimeoutExpired:
            return None
    status = process.returncode
    how = f"was killed ({signal.strsignal(-status)})" if status < 0 else f"exited ({status})"
    return RunFailure("crash", f"The run's process {how} before it had a result.")


def _tail(log: IO[bytes] | None) -> str:
    if log is None:
        return ""
    size = os.fstat(log.fileno()).st_size
    return os.pread(log.fileno(), _TAIL, max(0, size - _TAIL)).decode("utf-8", "replace")
