"""Making many runs at once on this machine."""

import threading
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import islice
from typing import Protocol

import joblib

from hyflex_bridge.bench.run import Outcome, RunRequest
from hyflex_bridge.bench.supervisor import supervise


class Workers(Protocol):
    """Somewhere to make runs: this machine, or a cluster."""

    @property
    def count(self) -> int:
        """How many runs can go on at once."""

    def outcomes[K](
        self, jobs: Iterable[tuple[K, RunRequest]], stop: threading.Event
    ) -> Generator[tuple[K, Outcome]]:
        """Start the runs in order, and give each outcome, under its job's key, as it comes.

        Setting `stop`, or closing the generator, ends the runs that are under way.
        """


def usable_cores(*, physical: bool = False) -> int:
    """The cores that this process may use, within its affinity and its container's quota."""
    return int(min(joblib.cpu_count(), joblib.cpu_count(only_physical_cores=physical)))


class LocalWorkers:
    """Threads that each supervise one run's process at a time."""

    def __init__(self, count: int, chesc_limit: float | None = None) -> None:
        self.count = count
        self.chesc_limit = chesc_limit

    def outcomes[K](
        self, jobs: Iterable[tuple[K, RunRequest]], stop: threading.Event
    ) -> Generator[tuple[K, Outcome]]:
        waiting = iter(jobs)
        running: dict[Future[Outcome], K] = {}
        ending = threading.Event()
        with ThreadPoolExecutor(self.count) as pool:
            try:
                while True:
                    if stop.is_set():
                        ending.set()
                    else:
                        for key, request in islice(waiting, self.count - len(running)):
                            here = replace(
                                request, chesc_limit=self.chesc_limit, workers=self.count
                            )
                            running[pool.submit(supervise, here, stop=ending, quiet=True)] = key
                    if not running:
                        return
                    for future in wait(running, 0.1, FIRST_COMPLETED).done:
                        yield running.pop(future), future.result()
            finally:
                ending.set()
