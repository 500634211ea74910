"""The Gymnasium environment."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, SupportsIndex, cast

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.engine import Engine
from hyflex_bridge.errors import StateError, UsageError
from hyflex_bridge.gym.episodes import Episodes, Info, Transition
from hyflex_bridge.gym.remote import RemoteEpisodes, inherited_java
from hyflex_bridge.gym.settings import (
    Instance,
    Settings,
    checked_instance,
    checked_instances,
    checked_params,
    checked_rule,
)
from hyflex_bridge.gym.walk import Accept, Rule
from hyflex_bridge.search.features import feature_set
from hyflex_bridge.search.scaling import CLIP
from hyflex_bridge.search.state import Vector


class HyFlexEnv(gymnasium.Env[Vector, SupportsIndex]):
    """An episode is one run on one instance, and an action is one call of a heuristic.

    The end of the budget truncates an episode, and reaching ``target`` terminates it. Java starts
    at the first `reset`, so the processes of a vector environment can each start their own.

    Parameters
    ----------
    domain, backend
        As for `load_domain`.
    instance
        An id or a file. The default is 0.
    instances
        A list of those, or ``"training"``, ``"competition"`` or ``"all"``. Each reset draws one.
    acceptance
        ``"chain"`` for the agents' chains, or a rule for each step: ``"all"``, ``"improving"``,
        ``"no-worse"``, a function ``(new, current, rng) -> bool``, or an object with ``start``
        and ``accept``.
    **params
        The fields of `EpisodeParams`: the budget, target and mask, and those of `ChainParams`.

    Attributes
    ----------
    actions
        The heuristic, kind, intensity and depth of each action.
    feature_names
        The entries of an observation.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        domain: str | type[Engine] = "SAT",
        instance: Instance | None = None,
        *,
        instances: Iterable[Instance] | str | None = None,
        backend: str = "java",
        acceptance: str | Accept | Rule = "chain",
        render_mode: str | None = None,
        **params: Any,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise _NoSuchMode(f"The only render_mode is 'ansi', not {render_mode!r}.")
        self.render_mode = render_mode
        self.params = checked_params(params)
        self._settings = Settings(domain, backend, checked_rule(acceptance), self.params)
        self._episodes: Episodes | None = None
        self._info, self.actions = self._hosted(lambda episodes: episodes.outline())
        self.instances = checked_instances(self._info, instance, instances)
        self.feature_names = feature_set(self.params.features)
        self.observation_space = Box(-CLIP, CLIP, (len(self.feature_names),), np.float32)
        self.action_space = cast(Any, Discrete(len(self.actions)))
        self._spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        # One id covers all domains and budgets, so the registry cannot know this.
        varies = self.params.max_seconds is not None or self._info.name == "PS"
        self._spec = replace(spec, nondeterministic=True) if spec and varies else spec

    @property
    def problem(self) -> ProblemDomain:
        """The domain object of the current episode."""
        return self._open().problem()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, Info]:
        """Start a run. ``options={"instance": ...}`` picks its instance."""
        options = dict(options or {})
        chosen = options.pop("instance", None)
        if options:
            raise UsageError(
                f"The only option of reset is 'instance', not {next(iter(options))!r}."
            )
        super().reset(seed=seed)
        drawn = self.instances[self.np_random.integers(len(self.instances))]
        instance = drawn if chosen is None else checked_instance(self._info, chosen)
        run_seed = int(self.np_random.integers(2**48))
        observation, info = self._hosted(lambda episodes: episodes.reset(instance, run_seed))
        # Vector environments put each key's values in one array, so the types must agree.
        ids_only = all(isinstance(one, int) for one in (*self.instances, instance))
        return observation, info | {
            "instance": instance if ids_only else str(instance),
            "seed": run_seed,
        }

    def step(self, action: SupportsIndex) -> Transition:
        return self._open().step(action)

    def action_masks(self) -> NDArray[np.bool_]:
        """The actions that ``mask`` advises now. The others still work."""
        return self._open().mask()

    def render(self) -> Any:
        """In the mode ``"ansi"``, the text of the episode's best solution."""
        return self._open().best_text() if self.render_mode else None

    def close(self) -> None:
        if self._episodes is not None:
            self._episodes.close()
            self._episodes = None

    def _open(self) -> Episodes:
        if self._episodes is None:
            raise StateError("The environment is closed; reset opens it again.")
        return self._episodes

    def _hosted[T](self, call: Callable[[Episodes], T]) -> T:
        """Make a call that may need Java: here if it can run here, or else in a new process."""
        try:
            self._episodes = self._episodes or Episodes(self._settings)
            return call(self._episodes)
        except StateError:
            if isinstance(self._episodes, RemoteEpisodes) or not inherited_java():
                raise
        self._inherited = self._episodes  # kept, as even releasing a Java object calls the JVM
        self._episodes = cast(Episodes, RemoteEpisodes(self._settings))
        return call(self._episodes)


class _NoSuchMode(UsageError, TypeError):
    """Stable-Baselines3 asks for ``rgb_array``, and again without it after a ``TypeError``."""
