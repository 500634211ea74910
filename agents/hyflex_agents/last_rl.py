"""LAST-RL (Kletzander and Musliu 2023), and its enhanced form (Mayrhofer 2024, section 5.7)."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from hyflex_agents.epsilon_greedy import EpsilonGreedy, EpsilonGreedyParams, Greedy
from hyflex_agents.sarsa import Sarsa
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.params import tuned
from hyflex_bridge.search.agent import ChainAgent
from hyflex_bridge.search.features import CATEGORICAL
from hyflex_bridge.search.params import PAPER_CHAINS, ActionSpace, Reward


class LastRlParams(EpsilonGreedyParams):
    greedy: Greedy = EpsilonGreedyParams.redefault("greedy", "first")
    learning_rate: float = tuned(
        0.001, 1e-4, 0.01, log=True, ge=0, description="α, for each tiling; 0 stops learning."
    )
    gamma: float = tuned(0.8, 0.7, 0.99, ge=0, le=1, description="The discount γ.")
    trace_lambda: float = tuned(0.8, 0.0, 0.95, ge=0, le=1, description="λ of the traces.")
    trace_decay: Literal["lambda", "gamma-lambda"] = Field(
        "gamma-lambda", description="What the traces are multiplied by at each step."
    )
    tilings: int = tuned(10, 4, 16, ge=1, le=100, description="Randomly offset tilings.")
    tiles: int = tuned(3, 2, 6, ge=1, le=100, description="Tiles over each feature's range.")
    max_tiles: int = Field(
        2**20, ge=2**12, le=2**24, description="Tiles kept; the longest unused make room."
    )

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {**PAPER_CHAINS, "trace_decay": "lambda"}
    }

    @model_validator(mode="after")
    def _stable(self) -> Self:
        if self.learning_rate * self.tilings > 1:
            raise ValueError(
                f"learning_rate is at most 1 / tilings = {1 / self.tilings:g}, "
                f"not {self.learning_rate:g}, or each update would overshoot"
            )
        return self


class EnhancedLastRlParams(LastRlParams):
    features: str = LastRlParams.redefault("features", "raw+Ho+Va")
    action_space: ActionSpace = LastRlParams.redefault("action_space", "extended")
    reward: Reward = LastRlParams.redefault("reward", "ds-rl-3")


class LastRl(ChainAgent):
    """Large-state reinforcement learning: SARSA(λ) on tile-coded features picks each heuristic.

    Each chain is an episode, which earns sqrt(longest run of failed chains) if it finds a new
    best since the reset. Exploration follows an iterated local search.
    """

    Params = LastRlParams
    params: LastRlParams

    def prepare(self, problem: ProblemDomain) -> None:
        super().prepare(problem)
        params = self.params
        discounted = params.trace_decay == "gamma-lambda"
        self.policy = EpsilonGreedy(self.chains, params)
        self.sarsa = Sarsa(
            [name in CATEGORICAL for name in self.chains.tracker.names],
            len(self.chains.actions),
            self.rng,
            rate=params.learning_rate,
            gamma=params.gamma,
            decay=params.trace_lambda * (params.gamma if discounted else 1.0),
            tilings=params.tilings,
            tiles=params.tiles,
            capacity=params.max_tiles,
        )

    def solve(self, problem: ProblemDomain) -> None:
        chains, tracker, sarsa, policy = self.chains, self.chains.tracker, self.sarsa, self.policy
        chains.start()
        while not self.hasTimeExpired():
            values = sarsa.values(tracker.observation)
            action = policy.select(values)
            reward, done = chains.step(action, values.item(action))
            sarsa.learn(action, reward, done)


class EnhancedLastRl(LastRl):
    """LAST-RL with the features raw+Ho+Va, the extended actions and the DS-RL-3 reward."""

    Params = EnhancedLastRlParams
