"""The clock that reads the time charged, in place of the time taken."""

import math
from numbers import Real

from hyflex_bridge.clock import Clock
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.errors import UsageError
from hyflex_bridge.simulation.meter import Meter, twin_of
lazy from hyflex_bridge.hyper_heuristic import HyperHeuristic
lazy from hyflex_bridge.simulation.step_cost import step_cost_here


class SimulatedClock(Clock):
    """The reference milliseconds that a run on a twin would have taken on the JAR.

    Parameters
    ----------
    step_cost
        The agent's own time for each step, in reference microseconds. By default it is what a
        built-in agent declares, or else what a trial run measures.
    """

    def __init__(self, limit: float, step_cost: float | None = None) -> None:
        super().__init__(limit)
        if not (step_cost is None or (isinstance(step_cost, Real) and 0 <= step_cost < math.inf)):
            raise UsageError(f"A step's cost is a number of microseconds, not {step_cost!r}.")
        self.step_cost: float | None = step_cost

    def prepare(self, agent: HyperHeuristic, problem: ProblemDomain) -> None:
        domain = twin_of(problem).info
        if self.step_cost is None:
            self.step_cost = step_cost_here(type(agent), agent.params, domain)

    def start(self, problem: ProblemDomain) -> None:
        self.meter = Meter(problem)
        self._problem, self._first = problem, problem.steps
        self._step = (self.step_cost or 0.0) / 1000

    def elapsed(self) -> float:
        return 1000.0 * self.meter.seconds + self._step * (self._problem.steps - self._first)
