"""The engine of the Max-Cut twin."""

import os

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains.extended import ExtendedTwin
from hyflex_bridge.domains.max_cut.heuristics import apply_heuristic
from hyflex_bridge.domains.max_cut.instance import Instance, load_instance
from hyflex_bridge.domains.max_cut.model import new_model
from hyflex_bridge.domains.max_cut.work import COUNTERS
from hyflex_bridge.domains.twin import java_double


class MaxCutTwin(ExtendedTwin):
    """The twin of ``MAC.MaxCut``. The objective is minus the weight of the cut."""

    info = DOMAINS["MAC"]
    counters = COUNTERS

    def load(self, instance: int) -> None:
        self.use(load_instance(instance))

    def use(self, instance: Instance) -> None:
        self.instance = instance
        self.bind(apply_heuristic, new_model(instance, self.rng, self.work))

    def sizes(self) -> dict[str, int]:
        return {"vertices": self.instance.vertices}

    def blank(self) -> NDArray[np.int32]:
        return np.zeros(2 * self.instance.vertices, dtype=np.int32)

    def text(self, slot: int) -> str:
        sides = self.slots[slot][: self.instance.vertices]
        tails, heads = sides[self.instance.edges.T]
        objective = java_double(-int(self.instance.weights[tails != heads].sum()))
        lines = [
            f"partition {number}: " + "".join(f"{v + 1} " for v in np.flatnonzero(sides == side))
            for number, side in ((1, 1), (2, -1))
        ]
        return os.linesep.join([*lines, f" ({objective})"])

    def title(self) -> str:
        return "Max-Cut Problem"
