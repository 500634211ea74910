"""How many CPU seconds this machine needs to do the work of one CHeSC run."""

import hashlib
import json
import math
import statistics
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from hyflex_bridge.bench.budget import CHESC_SECONDS
from hyflex_bridge.bench.environment import describe_environment
from hyflex_bridge.bench.run import RunFailure
from hyflex_bridge.bench.supervisor import child_process, receive
from hyflex_bridge.bench.workloads import WORKLOADS
from hyflex_bridge.cache import cache_dir, writable_cache_dir
from hyflex_bridge.errors import SetupError

PASSES = 6


@dataclass(frozen=True)
class Calibration:
    """What each pass made of 600 reference seconds, with this many workers at once."""

    passes: list[float]
    workers: int

    @property
    def limit_seconds(self) -> float:
        return round(statistics.median(self.passes), 1)


def cached_calibration(workers: int) -> Calibration | None:
    try:
        return Calibration(**json.loads(_cache_file(workers).read_bytes()))
    except OSError, ValueError, TypeError, SetupError:  # the last, with no Java
        return None


def calibrate(
    workers: int, passes: int = PASSES, on_progress: Callable[[float], None] | None = None
) -> Calibration:
    """`measure`, and cache the answer."""
    file = _cache_file(workers)  # also fetches the JARs, once and not in each worker
    calibration = measure(workers, passes, on_progress)
    with suppress(SetupError, OSError):  # with a read-only cache, the answer still serves once
        writable_cache_dir("calibration")
        file.write_text(json.dumps(asdict(calibration)))
    return calibration


def measure(
    workers: int, passes: int, on_progress: Callable[[float], None] | None = None
) -> Calibration:
    """Make at least this many passes, each in a fresh JVM."""
    rounds = math.ceil(passes / workers)
    done = 0

    def advance() -> None:
        nonlocal done
        done += 1
        if on_progress:
            on_progress(done / (rounds * workers * len(WORKLOADS)))

    limits = [*_passes_at_once(workers, advance) for _ in range(rounds)]
    return Calibration(limits, workers)


def _passes_at_once(workers: int, advance: Callable[[], None]) -> list[float]:
    ratios: list[list[float]] = [[] for _ in range(workers)]
    with ExitStack() as stack:
        running = {
            worker: stack.enter_context(child_process("hyflex_bridge.bench.workloads", None))
            for worker in range(workers)
        }
        while running:
            for worker, child in list(running.items()):
                message = receive(*child)
                if isinstance(message, RunFailure):
                    raise SetupError(f"Calibration failed. {message.cause}")
                if message == "done":
                    del running[worker]
                elif message is not None:
                    ratios[worker].append(message)
                    advance()
    return [round(CHESC_SECONDS * statistics.median(one), 1) for one in ratios]


def _cache_file(workers: int) -> Path:
    """Hosts of a cluster share a home folder, so the name covers the machine and its JVM."""
    environment = describe_environment()
    key = repr([workers, WORKLOADS, [environment[k] for k in ("host", "cpu", "jvm", "jvm_flags")]])
    return cache_dir("calibration", f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json")
