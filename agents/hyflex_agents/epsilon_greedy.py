"""The policy of LAST-RL and DS-RL."""

from typing import Literal

import numpy as np
from pydantic import Field

from hyflex_agents.sampling import RULES
from hyflex_bridge.lean import specialised
from hyflex_bridge.params import tuned
from hyflex_bridge.search.chains import Chains
from hyflex_bridge.search.params import ChainParams
from hyflex_bridge.search.state import Vector

Greedy = Literal["argmax", "first", "softmax"]


class EpsilonGreedyParams(ChainParams):
    epsilon: float = tuned(0.1, 0.001, 0.2, ge=0, le=1, description="The chance of exploring.")
    greedy: Greedy = Field(
        "argmax", description="When not exploring: argmax with random or first ties, or softmax."
    )
    exploration: Literal["ils", "uniform"] = Field(
        "ils", description="Explore as an iterated local search would, or uniformly."
    )


class EpsilonGreedy:
    """Follows the action values, or with probability ε an iterated local search."""

    def __init__(self, chains: Chains, params: EpsilonGreedyParams) -> None:
        self._chains = chains
        self._epsilon = params.epsilon
        self._ils = params.exploration == "ils"
        self._random = chains.random.random
        self._every = chains.masks.every
        self._greedy = RULES[params.greedy]
        specialised(self._greedy, np.zeros(1, np.float32), self._every, 0.0)

    def select(self, values: Vector) -> int:
        if self._random() >= self._epsilon:
            return self._greedy(values, self._every, self._random())
        if self._ils:
            return self._chains.masks.explore(self._chains.tracker.state)
        return self.uniform()

    def uniform(self) -> int:
        return int(self._random() * len(self._every))
