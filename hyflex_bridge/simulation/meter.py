"""Turning a twin's counts of work into the time that the JAR would have taken."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.backends import NEEDS_A_TWIN
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.domains.twin import Twin
from hyflex_bridge.errors import UsageError
from hyflex_bridge.lean import lean, specialised
from hyflex_bridge.simulation.prices import CALL, call_kinds, price_list


class Meter:
    """Charges every call on a domain object from now on, and becomes that object's timer.

    Attributes
    ----------
    seconds
        The reference seconds charged so far.
    """

    def __init__(self, problem: ProblemDomain) -> None:
        twin = twin_of(problem)
        self._prices = _price_matrix(twin)
        self._work = twin.work
        self._work[:] = 0
        self._settle = specialised(_settle, self._prices, 0, self._work)
        self.seconds = 0.0
        self._on_best = problem.on_best
        problem.charge, problem.timer, problem.on_best = self._charge, self._read, self._note_best

    def _charge(self, kind: int) -> None:
        self.seconds += self._settle(self._prices, kind, self._work)

    def _read(self) -> float:
        return self.seconds

    def _note_best(self, slot: int) -> None:
        """Keeping a best solution is our own work, and must not change the run."""
        self._on_best(slot)
        self._work[:] = 0


def twin_of(problem: ProblemDomain) -> Twin[Any]:
    if not isinstance(problem.engine, Twin):
        raise UsageError(NEEDS_A_TWIN)
    return problem.engine


def _price_matrix(twin: Twin[Any]) -> NDArray[np.float64]:
    """Seconds by kind of call: a column for each counter, and a last one for all that is fixed."""
    prices, sizes = price_list(twin.info.name), {CALL: 1} | twin.sizes()
    rows = [prices[kind] for kind in call_kinds(twin.info.heuristics)]
    fixed = [math.fsum(row.get(name, 0) * size for name, size in sizes.items()) for row in rows]
    varying = [[row.get(name, 0) for name in twin.counters] for row in rows]
    nanoseconds: NDArray[np.float64] = np.column_stack([varying, fixed])
    return nanoseconds / 1e9


@lean
def _settle(prices: NDArray[np.float64], kind: int, work: NDArray[np.int64]) -> float:
    """Take the counts. The sum runs in one order, so every machine rounds it alike."""
    seconds: float = prices[kind, len(work)]
    for counter in range(len(work)):
        seconds += prices[kind, counter] * work[counter]
        work[counter] = 0
    return seconds
