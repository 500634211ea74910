"""What the twins of KP, QAP and MAC share: one array a slot, and one entry kernel."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.twin import Twin
from hyflex_bridge.lean import inner, specialised

CONSTRUCT = -1
"""The number by which an entry kernel is asked for a new solution."""


class ExtendedTwin(Twin[NDArray[Any]]):
    """A twin whose heuristics are all reached through one kernel.

    That kernel takes ``(model, heuristic, intensity, depth, first, second, child)`` and returns
    the child's objective. The child is never a parent: it is a spare array, which then changes
    places with the target's. As in the JAR, a crossover given one parent crosses it with itself,
    and any other heuristic ignores a second parent.
    """

    def bind(self, entry: Callable[..., float], model: tuple[Any, ...]) -> None:
        """Compile the entry kernel for the model, which holds the instance and the work space."""
        self._model = model
        self._spare = spare = self.blank()
        self._entry = specialised(entry, model, CONSTRUCT, 0.0, 0.0, spare, spare, spare)

    def initialise(self, slot: int) -> float:
        return self.cross(CONSTRUCT, slot, slot, slot)

    def apply(self, heuristic: int, source: int, target: int) -> float:
        return self.cross(heuristic, source, source, target)

    def cross(self, heuristic: int, first: int, second: int, target: int) -> float:
        slots, child = self.slots, self._spare
        value = self._entry(
            self._model, heuristic, self.intensity, self.depth, slots[first], slots[second], child
        )
        self._spare, slots[target] = slots[target], child
        return value

    def copy(self, source: int, target: int) -> None:
        self.slots[target][...] = self.slots[source]

    def equal(self, first: int, second: int) -> bool:
        return self.slots[first].tobytes() == self.slots[second].tobytes()


@inner
def repeats(parameter: float, most: int) -> int:
    """How often to repeat a move: the parameter's share of ``most``, rounded up, at least once."""
    return max(int(np.ceil(parameter * most)), 1)
