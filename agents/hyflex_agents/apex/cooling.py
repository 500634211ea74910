"""Apex's acceptance rule."""

import math

from numpy.random import Generator

from hyflex_agents.acceptance.rule import Acceptance

_POWER = 0.75
_MOST_REJECTIONS = 100


class Cooling(Acceptance):
    """Metropolis at ``heat * scale``, where the agent sets `heat` as the run goes.

    Attributes
    ----------
    scale
        The power mean of the steps by which the best objective has fallen. A power of 3/4 lets a
        few great steps count without their swamping the rest. If the best has not fallen by
        the hundredth worsening, the least of them stands in, so that the search can move on.
    """

    def __init__(self) -> None:
        self.heat = self.scale = self._mean = 0.0
        self._gains = self._worsenings = 0
        self._least = math.inf

    def note_gain(self, gain: float) -> None:
        self._gains += 1
        self._mean += (gain**_POWER - self._mean) / self._gains
        self.scale = self._mean ** (1 / _POWER)

    def accept(self, new: float, current: float, rng: Generator) -> bool:
        if new <= current:
            return True
        if not self._gains:
            self._worsenings += 1
            self._least = min(self._least, new - current)
            self.scale = self._least if self._worsenings >= _MOST_REJECTIONS else 0.0
        return new - current < -self.heat * self.scale * math.log(1 - rng.random())
