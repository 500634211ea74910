"""The episodes of one environment, run in this process."""

import copy
import math
from operator import index
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.backends import find_domain
from hyflex_bridge.catalog import DomainInfo
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.errors import StateError, UsageError
from hyflex_bridge.gym.clock import episode_clock
from hyflex_bridge.gym.settings import Settings
from hyflex_bridge.gym.walk import Walk
from hyflex_bridge.search.actions import Action, action_space
from hyflex_bridge.search.chains import Chains
from hyflex_bridge.search.state import Vector

type Info = dict[str, Any]
type Transition = tuple[Vector, float, bool, bool, Info]


class Episodes:
    """Each episode is one run on a new domain object. Making this loads no domain."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._domain = find_domain(settings.domain)
        self._domain.check_backend(settings.backend)
        if settings.params.clock == "simulated":
            self._domain.check_simulated(settings.backend)
        self._target = -math.inf if settings.params.target is None else settings.params.target
        self._problem: ProblemDomain | None = None
        self._running = False

    def outline(self) -> tuple[DomainInfo, list[Action]]:
        """The domain's facts and actions, found without an engine, which could start Java."""
        info = self._domain.info
        return info, action_space(info.heuristics, self.settings.params.action_space)

    def reset(self, instance: int | Path, seed: int) -> tuple[Vector, Info]:
        settings, params = self.settings, self.settings.params
        self._running = False
        problem = ProblemDomain(self._domain.engine(seed, settings.backend))
        if isinstance(instance, Path):
            problem.loadInstanceFile(instance)
        else:
            problem.loadInstance(instance)
        self._clock = clock = episode_clock(params)
        if clock.real:
            problem.engine.check_timing()
        rng = np.random.default_rng(seed)
        # A copy, because the environments of a vector are all given one rule object.
        rule = copy.deepcopy(settings.rule)
        self._search = search = (
            Chains(problem, clock, rng, params)
            if rule is None
            else Walk(problem, clock, rng, params, rule)
        )
        masks = search.masks
        self._draw_mask = {"last-rl": masks.last_rl, "ts-ils": masks.ts_ils}.get(params.mask)
        self._mask = masks.every
        clock.start(problem)
        search.start()
        self._problem, self._best, self._running = problem, problem.best, True
        return self._observe(search.best, False)

    def step(self, action: SupportsIndex) -> Transition:
        if not self._running:
            raise StateError("No episode is running; call reset first.")
        search, clock = self._search, self._clock
        try:
            number = index(action)
        except TypeError:
            number = -1
        if not 0 <= number < len(search.actions):
            raise UsageError(f"The actions are 0-{len(search.actions) - 1}, not {action!r}.")
        if clock.real:
            clock.resume()
        reward, chain_ended = search.step(number)
        if clock.spent <= clock.limit:
            self._best = self._problem.best  # type: ignore[union-attr]
        else:  # as in HyFlex, a heuristic that ends late does not count
            reward = 0.0
        terminated = self._best <= self._target
        truncated = not terminated and clock.spent >= clock.limit
        self._running = not (terminated or truncated)
        observation, info = self._observe(search.value, chain_ended)
        return observation, reward, terminated, truncated, info

    def mask(self) -> NDArray[np.bool_]:
        self.problem()
        return self._mask.copy()

    def best_text(self) -> str:
        return self.problem().bestSolutionToString()

    def problem(self) -> ProblemDomain:
        if self._problem is None:
            raise StateError("There is no episode yet; call reset first.")
        return self._problem

    def close(self) -> None:
        self._problem, self._running = None, False
        for holder in ("_search", "_clock"):  # of the domain, whose memory can then be freed
            vars(self).pop(holder, None)

    def _observe(self, objective: float, chain_ended: bool) -> tuple[Vector, Info]:
        tracker = self._search.tracker
        if self._draw_mask:
            self._mask = self._draw_mask(tracker.state)
        return tracker.observation.copy(), {
            "objective": objective,
            "best": self._best,
            "chain_ended": chain_ended,
            "action_mask": self._mask.astype(np.int8),  # the type that Discrete.sample takes
        }
