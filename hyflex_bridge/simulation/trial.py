"""Measuring an agent's own time for a step, in a short run on a twin under the real clock."""

import random
import time
import timeit

from hyflex_bridge.backends import load_domain
from hyflex_bridge.catalog import DomainInfo
from hyflex_bridge.clock import Clock
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.errors import UsageError
from hyflex_bridge.hyper_heuristic import HyperHeuristic
from hyflex_bridge.params import Params

SEED = 1
SECONDS = 1.0
WARM_UP_STEPS = 10
LONGEST_WARM_UP = 20.0

YARDSTICK_SECONDS = 0.00695
"""The reference seconds of `yardstick`, from ``benchmarks/step_costs.py --yardstick``."""


class TrialClock(Clock):
    """Leaves the first steps out, or what an agent does once would be charged for each."""

    real = True

    def __init__(self, seconds: float = SECONDS) -> None:
        super().__init__(1000 * seconds)

    def start(self, problem: ProblemDomain) -> None:
        self._problem, problem.timer = problem, time.thread_time
        self._warmed: float | None = None
        self._origin, self._first = time.thread_time(), self._reading()
        self._last: tuple[float, int] | None = None

    def elapsed(self) -> float:
        seconds = time.thread_time() - self._origin
        if self._warmed is None:
            if self._problem.steps >= WARM_UP_STEPS or seconds > LONGEST_WARM_UP:
                self.start(self._problem)
                self._warmed = seconds
            return seconds  # a thousand times too slow, but never still: agents divide by it
        now = self._warmed + 1000 * seconds
        if now >= self.limit:
            self._last = self._last or self._reading()
        return now

    def step_cost(self) -> float:
        """Reference microseconds, to the two digits that so short a run can support."""
        (start, first), (end, last) = self._first, self._last or self._reading()
        seconds = max(end - start, 0.0) / max(last - first, 1)
        return float(f"{1e6 * seconds * YARDSTICK_SECONDS / yardstick():.2g}")

    def _reading(self) -> tuple[float, int]:
        """The CPU time outside heuristics, and the steps."""
        return time.thread_time() - self._problem.heuristic_seconds, self._problem.steps


def instance_of(domain: DomainInfo) -> int:
    return (domain.training or (0,))[0]


def measure(
    kind: type[HyperHeuristic], params: Params, domain: DomainInfo, seconds: float = SECONDS
) -> float:
    """Make a trial run in this process."""
    problem = load_domain(domain.name, SEED, "python")
    problem.loadInstance(instance_of(domain))
    try:
        agent = kind(SEED, **params.model_dump(exclude_defaults=True))
    except TypeError as error:
        raise UsageError(
            f"Cannot make a second {kind.__name__} to measure its own time ({error}); "
            "give SimulatedClock a step_cost."
        ) from None
    agent.setClock(clock := TrialClock(seconds))
    agent.loadProblemDomain(problem)
    agent.run()
    return clock.step_cost()


def yardstick() -> float:
    """This machine's CPU seconds for some Python like an agent's. It needs no Java to calibrate."""

    def work() -> None:
        draw, weights = random.Random(1).random, [1.0] * 8
        for _ in range(10_000):
            weights[weights.index(min(weights))] += draw()

    return min(timeit.repeat(work, timer=time.thread_time, number=1, repeat=10))
