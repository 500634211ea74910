"""The JAR as a witness of a simulated run: it is given the same calls, and is timed."""

import time
from dataclasses import dataclass

from hyflex_bridge.clock import Clock
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.errors import RunError
from hyflex_bridge.recorder import Call, observe

_BATCH = 5000
_BATCH_SECONDS = 1.0


@dataclass(frozen=True)
class Testimony:
    """The calls that the JAR confirmed, its CPU seconds, and the reference seconds charged."""

    calls: int
    seconds: float
    charged: float


class Witness:
    """Repeats a twin's calls in batches, so that the twin does not clear the JAR's caches."""

    def __init__(self, twin: ProblemDomain, jar: ProblemDomain, clock: Clock) -> None:
        jar.engine.check_timing()
        self._calls = 0
        self._seconds = self._charged = 0.0
        self._twin, self._jar, self._clock = twin, jar, clock
        self._waiting: list[Call] = []
        self._due = 0.0
        observe(twin, self._hear)

    def catch_up(self) -> None:
        """Make the waiting calls on the JAR. Raise at the first that gives another value."""
        waiting, self._waiting = self._waiting, []
        start = time.thread_time()
        for number, call in enumerate(waiting, self._calls + 1):
            if (result := call.on(self._jar)) != call.result:
                raise RunError(
                    f"Call {number:,}, {call}, gave {result} on the JAR "
                    f"and {call.result} on the twin."
                )
        self._seconds += time.thread_time() - start
        self._calls += len(waiting)
        self._charged = self._twin.timer()

    def testimony(self) -> Testimony:
        return Testimony(self._calls, self._seconds, self._charged)

    def _hear(self, call: Call) -> None:
        self._waiting.append(call)
        charged = self._twin.heuristic_seconds
        # Past the limit, a long batch would look like an agent that does not stop.
        if charged > self._due or len(self._waiting) > _BATCH:
            self._due = charged + _BATCH_SECONDS
            if not self._clock.expired():
                self.catch_up()
