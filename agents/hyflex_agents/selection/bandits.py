"""Bandits that select by an upper confidence bound."""

from collections import deque
from collections.abc import Sequence
from math import fsum, inf, log, sqrt

from numpy.random import Generator

from hyflex_agents.selection.roulette import highest
from hyflex_agents.selection.rule import Selection
from hyflex_agents.selection.window import Window


def upper_bounds(qualities: Sequence[float], uses: Sequence[int], scale: float) -> list[float]:
    """``quality + scale * sqrt(2 ln(all uses) / own uses)``, or infinity for an unused option."""
    width = scale * sqrt(2 * log(sum(uses) or 1))
    return [q + width / sqrt(n) if n else inf for q, n in zip(qualities, uses, strict=True)]


class Ucb(Selection):
    """UCB1: the highest of the `upper_bounds` on the mean rewards wins."""

    def __init__(self, options: int, exploration: float) -> None:
        self.means = [0.0] * options
        self.uses = [0] * options
        self._exploration = exploration

    def select(self, rng: Generator) -> int:
        return highest(upper_bounds(self.means, self.uses, self._exploration), rng)

    def update(self, option: int, reward: float) -> None:
        self.uses[option] += 1
        self.means[option] += (reward - self.means[option]) / self.uses[option]


class DynamicBandit(Ucb):
    """`Ucb` on extreme values, which forgets everything when an option's rewards fall.

    An option is credited with the largest of its last ``window`` rewards. The Page-Hinkley test
    sums ``credit - mean + tolerance``, and fires when the sum is ``threshold`` below its peak.
    """

    def __init__(
        self, options: int, exploration: float, window: int, tolerance: float, threshold: float
    ) -> None:
        super().__init__(options, exploration)
        self.falls = [0.0] * options
        self._latest = [deque[float](maxlen=window) for _ in range(options)]
        self._tolerance = tolerance
        self._threshold = threshold

    def update(self, option: int, reward: float) -> None:
        self._latest[option].append(reward)
        credit = max(self._latest[option])
        super().update(option, credit)
        fall = self.falls[option] + self.means[option] - credit - self._tolerance
        self.falls[option] = max(fall, 0.0)
        if fall > self._threshold:
            options = len(self.uses)
            self.means, self.uses, self.falls = [0.0] * options, [0] * options, [0.0] * options


class SlidingWindowUcb(Selection):
    """`Ucb` on the last ``window`` selections alone."""

    def __init__(self, options: int, exploration: float, window: int) -> None:
        self.window = Window(options, window)
        self._exploration = exploration

    def qualities(self) -> list[float]:
        return self.window.means

    def select(self, rng: Generator) -> int:
        return highest(upper_bounds(self.qualities(), self.window.uses, self._exploration), rng)

    def update(self, option: int, reward: float) -> None:
        self.window.add(option, reward)


class Frrmab(SlidingWindowUcb):
    """The fitness-rate-rank bandit.

    An option's quality is its share of ``decay ** rank * summed rewards`` over the window, where
    the largest sum has the first rank.
    """

    def __init__(self, options: int, exploration: float, window: int, decay: float) -> None:
        super().__init__(options, exploration, window)
        self._factors = [decay**rank for rank in range(options)]
        self._ranked_sums: list[float] = []

    def qualities(self) -> list[float]:
        sums = self.window.sums
        if sums != self._ranked_sums:  # most moves earn nothing, and change no sum
            self._ranked_sums, ranked = sums.copy(), sorted(sums, reverse=True)
            decayed = [self._factors[ranked.index(s)] * s if s else 0.0 for s in sums]
            whole = fsum(decayed)
            self._qualities = [part / whole for part in decayed] if whole > 0 else decayed
        return self._qualities
