"""Budgets. An agent reads time from its clock alone, so any of these can drive it."""

import math
import time
from abc import ABC, abstractmethod
from numbers import Real
from typing import TYPE_CHECKING

from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.errors import UsageError

if TYPE_CHECKING:
    from hyflex_bridge.hyper_heuristic import HyperHeuristic


class Clock(ABC):
    """Time in HyFlex's unit, the millisecond.

    Attributes
    ----------
    limit
        The budget.
    real
        Whether the clock measures this machine, so that no run repeats exactly.
    """

    limit: float
    real = False

    def __init__(self, limit: float) -> None:
        if not (isinstance(limit, Real) and 0 < limit < math.inf):
            raise UsageError(f"A budget is a positive number, not {limit!r}.")
        self.limit = float(limit)

    def prepare(self, agent: HyperHeuristic, problem: ProblemDomain) -> None:
        """Get ready to time this agent, or raise if this clock cannot time the domain."""
        if self.real:
            problem.engine.check_timing()

    @abstractmethod
    def start(self, problem: ProblemDomain) -> None: ...

    @abstractmethod
    def elapsed(self) -> float: ...

    def expired(self) -> bool:
        return self.elapsed() >= self.limit


class CpuClock(Clock):
    """The CPU time of the calling thread, as in Java's HyFlex."""

    real = True

    def start(self, problem: ProblemDomain) -> None:
        self._start = time.thread_time()

    def elapsed(self) -> float:
        return (time.thread_time() - self._start) * 1000.0


class StepClock(Clock):
    """One millisecond for each call of ``applyHeuristic``: time-aware agents repeat exactly."""

    def start(self, problem: ProblemDomain) -> None:
        self._problem = problem
        self._start = problem.steps

    def elapsed(self) -> float:
        return self._problem.steps - self._start
