"""The engine of the Quadratic Assignment twin."""

import os

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains.extended import ExtendedTwin
from hyflex_bridge.domains.qap.heuristics import apply_heuristic
from hyflex_bridge.domains.qap.instance import Instance, load_instance
from hyflex_bridge.domains.qap.model import new_model
from hyflex_bridge.domains.qap.work import COUNTERS
from hyflex_bridge.domains.twin import java_double


class QapTwin(ExtendedTwin):
    """The twin of ``QAP.QAP``."""

    info = DOMAINS["QAP"]
    counters = COUNTERS

    def load(self, instance: int) -> None:
        self.use(load_instance(instance))

    def use(self, instance: Instance) -> None:
        self.instance = instance
        self.bind(apply_heuristic, new_model(instance, self.rng, self.work))

    def blank(self) -> NDArray[np.int64]:
        return np.zeros(len(self.instance.flows) + 1, dtype=np.int64)

    def text(self, slot: int) -> str:
        *locations, cost = self.slots[slot].tolist()
        lines = [f"f{facility} -> l{location}" for facility, location in enumerate(locations)]
        return os.linesep.join([*lines, "", f" ({java_double(cost)})"])

    def title(self) -> str:
        return "Quadratic Assignment Problem"
