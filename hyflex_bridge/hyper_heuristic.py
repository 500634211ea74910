"""HyFlex's ``HyperHeuristic``: the base class of every agent."""

import math
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from threadpoolctl import threadpool_limits

from hyflex_bridge import params as parameters
from hyflex_bridge.clock import Clock, CpuClock
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.errors import StateError, UsageError
from hyflex_bridge.seeds import checked_seed
from hyflex_bridge.trace import Trace


class HyperHeuristic(ABC):
    """An agent. Implement `solve`, and ask `hasTimeExpired` after each heuristic.

    As in Java, a solution counts only once `hasTimeExpired` has seen it within the limit.

    Parameters
    ----------
    seed
        Seeds ``self.rng``, a NumPy generator. Without one, a fresh seed is drawn.
    **params
        Values for the fields of the class's ``Params``. They become ``self.params``.
    """

    Params: ClassVar[type[parameters.Params]] = parameters.Params
    params: Any

    data_files: ClassVar[tuple[Path, ...]] = ()
    """Files that the agent reads, such as weights. An experiment notices when they change."""

    # Private names, so that a subclass is free to have a `trace` or a `problem` of its own.
    __clock: Clock | None = None
    __problem: ProblemDomain | None = None
    __trace: Trace | None = None
    __initialised = False

    def __init__(self, seed: int | None = None, **params: Any) -> None:
        self.seed = checked_seed(seed)
        self.rng = np.random.default_rng(self.seed % 2**64)
        self.params = self.Params.parse(params)
        self.__initialised = True

    @abstractmethod
    def solve(self, problem: ProblemDomain) -> None:
        """Search until `hasTimeExpired`."""

    def prepare(self, problem: ProblemDomain) -> None:  # noqa: B027
        """Compile, import or load weights before the clock starts. It may not search."""

    def setTimeLimit(self, milliseconds: float) -> None:
        """Give the agent this much CPU time of the thread that calls `run`."""
        self.setClock(CpuClock(milliseconds))

    def setClock(self, clock: Clock) -> None:
        """Give the agent any budget, such as ``StepClock(1000)``."""
        if not isinstance(clock, Clock):
            raise UsageError(
                f"setClock takes a CpuClock, a StepClock or a SimulatedClock, not {clock!r}."
            )
        if self.__clock is not None:
            raise StateError(
                f"The limit is already set to {self.__clock.limit:g}, and cannot be set twice; "
                "make a new agent for each run."
            )
        self.__clock = clock

    @property
    def clock(self) -> Clock:
        """The agent's only source of time."""
        if self.__clock is None:
            raise StateError("There is no limit yet; call setTimeLimit first.")
        return self.__clock

    def loadProblemDomain(self, problem: ProblemDomain) -> None:
        if not isinstance(problem, ProblemDomain):
            raise UsageError(f"loadProblemDomain takes what load_domain returns, not {problem!r}.")
        self.__problem = problem

    def run(self) -> None:
        """Start the clock and call `solve`."""
        clock, problem = self.clock, self.__problem
        if not self.__initialised:
            raise StateError(f"{type(self).__name__}.__init__ must call super().__init__(seed).")
        if problem is None:
            raise StateError("There is no domain yet; call loadProblemDomain before run.")
        if self.__trace is not None:
            raise StateError("This agent has already run; make a new one for each run.")
        problem.check_loaded()
        clock.prepare(self, problem)
        before = problem.heuristic_seconds
        self.prepare(problem)
        if problem.heuristic_seconds != before:
            raise StateError("prepare runs off the clock, so it may not make or change solutions.")
        # Work in a library's own threads would escape the thread's clock.
        with threadpool_limits(1):
            self.__trace = Trace(clock, problem)
            self.solve(problem)
            self.__trace.check()
            self.__trace.close()

    def hasTimeExpired(self) -> bool:
        """Whether the budget is spent. If not, the best solution so far now counts."""
        if self.__trace is None:
            raise StateError("hasTimeExpired works inside solve only; call run.")
        return self.__trace.check()

    def getTimeLimit(self) -> int:
        """The budget in milliseconds, or 0 before it is set."""
        return 0 if self.__clock is None else int(self.__clock.limit)

    def getElapsedTime(self) -> int:
        """The milliseconds that the run has used, or 0 before it starts."""
        return 0 if self.__trace is None else int(self.__trace.elapsed())

    def getBestSolutionValue(self) -> float:
        """The objective of the best counted solution."""
        if self.__trace is None or not self.__trace.values:
            raise StateError("There is no best value before run and its first hasTimeExpired.")
        return self.__trace.best

    def getFitnessTrace(self) -> list[float] | None:
        """The best counted value at 0%, 1%, ... 100% of the budget, or ``None`` before `run`.

        Points that a run in progress has not reached are NaN.
        """
        if self.__trace is None:
            return None
        values = self.__trace.values
        return values + [math.nan] * (Trace.POINTS - len(values))

    def getTrace(self) -> Trace | None:
        """Everything that the run has recorded so far, or ``None`` before it starts."""
        return self.__trace

    def toString(self) -> str:
        return type(self).__name__

    def __str__(self) -> str:
        return self.toString()
