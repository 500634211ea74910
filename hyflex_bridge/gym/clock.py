"""The clocks of an episode. Each keeps its last reading in ``spent``."""

import time

from hyflex_bridge.clock import Clock
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.gym.settings import DEFAULT_STEPS, EpisodeParams
lazy from hyflex_bridge.simulation.clock import SimulatedClock


class EpisodeClock(Clock):
    """Steps, or the thread's CPU time inside the environment.

    A timed one stands still between calls, so that neither the learner nor the other
    environments of a vector use up the budget.
    """

    def __init__(self, steps: int | None, seconds: float | None) -> None:
        super().__init__(1000 * seconds if seconds else steps or DEFAULT_STEPS)
        self.real = bool(seconds)
        self.spent = 0.0

    def start(self, problem: ProblemDomain) -> None:
        self._problem = problem
        self.resume()

    def resume(self) -> None:
        self._origin = 1000 * time.thread_time() - self.spent

    def elapsed(self) -> float:
        self.spent = 1000 * time.thread_time() - self._origin if self.real else self._problem.steps
        return self.spent


class _SimulatedEpisodeClock(EpisodeClock):
    def __init__(self, seconds: float, step_cost: float) -> None:
        super().__init__(None, seconds)
        self.real = False
        self._simulated = SimulatedClock(self.limit, step_cost)

    def start(self, problem: ProblemDomain) -> None:
        self._simulated.start(problem)

    def elapsed(self) -> float:
        self.spent = self._simulated.elapsed()
        return self.spent


def episode_clock(params: EpisodeParams) -> EpisodeClock:
    if params.reference_seconds:
        return _SimulatedEpisodeClock(params.reference_seconds, params.step_cost)
    return EpisodeClock(params.max_steps, params.max_seconds)
