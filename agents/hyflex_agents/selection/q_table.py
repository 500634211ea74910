"""Tabular reinforcement learning."""

import math
from typing import Literal

from numpy.random import Generator

from hyflex_agents.selection.roulette import highest, roulette, uniform
from hyflex_agents.selection.rule import Selection

UpdateRule = Literal["q-learning", "sarsa", "expected-sarsa", "monte-carlo"]
Policy = Literal["greedy", "softmax"]


class QTable:
    """Action values for numbered states. Call `select` and `reward` in turn.

    A value moves by ``rate`` of the way to ``reward + gamma * future``. The future is the next
    state's highest value under ``q-learning``, that of the action taken under ``sarsa``, and the
    policy's mean under ``expected-sarsa``. Under ``monte-carlo`` it is the discounted rewards of
    the rest of the episode.

    Attributes
    ----------
    rate
        With a rate of 0, each value is the mean of all its targets.
    epsilon
        The share of uniform choices. The others take the highest value or, under the ``softmax``
        policy, are drawn by ``exp(value / largest absolute value)``.
    """

    def __init__(
        self,
        states: int,
        options: int,
        rule: UpdateRule,
        *,
        rate: float,
        gamma: float,
        epsilon: float,
        policy: Policy = "greedy",
    ) -> None:
        self.values = [[0.0] * options for _ in range(states)]
        self.rate = rate
        self.epsilon = epsilon
        self._visits = [[0] * options for _ in range(states)]
        self._rule = rule
        self._gamma = gamma
        self._softmax = policy == "softmax"
        self._unsettled: list[tuple[int, int, float]] = []

    def select(self, state: int, rng: Generator) -> int:
        values = self.values[state]
        if self._rule == "q-learning":
            self._settle(max(values))
        elif self._rule == "expected-sarsa":
            self._settle(self._expectation(values))
        if rng.random() < self.epsilon:
            option = uniform(len(values), rng)
        else:
            option = roulette(_odds(values), rng) if self._softmax else highest(values, rng)
        if self._rule == "sarsa":
            self._settle(values[option])
        self._chosen = state, option
        return option

    def reward(self, reward: float, done: bool = False) -> None:
        """Reward the last choice. If it does not end the episode, it is learnt later."""
        self._unsettled.append((*self._chosen, reward))
        if done:
            self._settle(0.0)

    def _settle(self, future: float) -> None:
        while self._unsettled:
            state, option, reward = self._unsettled.pop()
            future = reward + self._gamma * future
            self._visits[state][option] += 1
            rate = self.rate or 1 / self._visits[state][option]
            self.values[state][option] += rate * (future - self.values[state][option])

    def _expectation(self, values: list[float]) -> float:
        if self._softmax:
            odds = _odds(values)
            followed = math.fsum(map(float.__mul__, odds, values, strict=True)) / math.fsum(odds)
        else:
            followed = max(values)
        return self.epsilon * math.fsum(values) / len(values) + (1 - self.epsilon) * followed


def _odds(values: list[float]) -> list[float]:
    scale = max(map(abs, values)) or 1.0
    return [math.exp(value / scale) for value in values]


class TemporalDifference(Selection):
    """A `QTable` whose state is whether the last option succeeded, and which one it was."""

    def __init__(
        self, options: int, rule: UpdateRule, rate: float, gamma: float, epsilon: float
    ) -> None:
        self.table = QTable(2 * options, options, rule, rate=rate, gamma=gamma, epsilon=epsilon)
        self._state = 0

    def select(self, rng: Generator) -> int:
        return self.table.select(self._state, rng)

    def update(self, option: int, reward: float) -> None:
        self.table.reward(reward)
        self._state = 2 * option + (reward > 0)
