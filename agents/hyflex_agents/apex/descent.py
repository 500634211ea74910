"""Local search in sweeps, and what those show about the domain."""

import math
from collections.abc import Callable

from hyflex_bridge import ProblemDomain
from hyflex_bridge.trace import Trace

ROUNDING = 1e-11
"""Objectives that differ by less than this share are taken for equal."""

_DEPTH = 0.1  # sweeps repeat while they gain, so a deeper call would only take longer to fail
_TRIAL_SWEEPS = 100
_LEAST_REPAIR = 0.55


class Descent:
    """A sweep applies each local search once, in place, and the cheapest first.

    Parameters
    ----------
    check_time
        Called after each heuristic. It raises when time is up.
    """

    def __init__(
        self, problem: ProblemDomain, trace: Trace, check_time: Callable[[], None]
    ) -> None:
        self._problem, self._trace, self._check_time = problem, trace, check_time
        self._spent = dict.fromkeys(problem.heuristics.local_search, 0.0)
        self._repairs, self._damage, self._repaired = 0, 0.0, 0.0

    def sweep(self, slot: int) -> float:
        problem, trace, spent = self._problem, self._trace, self._spent
        problem.setDepthOfSearch(_DEPTH)
        for search in sorted(spent, key=spent.__getitem__):
            began = trace.now
            problem.applyHeuristic(search, slot, slot)
            self._check_time()
            spent[search] += trace.now - began
        return problem.getFunctionValue(slot)

    def settle(self, slot: int, before: float = math.inf) -> float:
        """Sweep until one gains nothing. ``before`` is the objective before the last, if any."""
        value = self._problem.getFunctionValue(slot)
        while value < before - ROUNDING * abs(value):
            before, value = value, self.sweep(slot)
        return value

    def repair(self, slot: int, damage: float) -> float:
        """One sweep after a kick that has raised the objective by ``damage``."""
        kicked, value = self._problem.getFunctionValue(slot), self.sweep(slot)
        self._repairs += 1
        if damage > 0:
            self._damage += damage
            self._repaired += min(damage, kicked - value)
        return value

    @property
    def is_weak(self) -> bool:
        """Whether the trial is over, and a sweep leaves about half of a kick's damage or more."""
        return self._repairs >= _TRIAL_SWEEPS and self._repaired <= _LEAST_REPAIR * self._damage
