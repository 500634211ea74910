"""The engine of the 0-1 Knapsack twin."""

import numpy as np

from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains.extended import ExtendedTwin
from hyflex_bridge.domains.knapsack.heuristics import apply_heuristic
from hyflex_bridge.domains.knapsack.instance import Instance, load_instance
from hyflex_bridge.domains.knapsack.model import Packing, new_model
from hyflex_bridge.domains.knapsack.work import COUNTERS
from hyflex_bridge.domains.twin import java_double


class KnapsackTwin(ExtendedTwin):
    """The twin of ``KP.KnapsackProblem``. The objective is minus the profit."""

    info = DOMAINS["KP"]
    counters = COUNTERS

    def load(self, instance: int) -> None:
        self.use(load_instance(instance))

    def use(self, instance: Instance) -> None:
        self.instance = instance
        self.bind(apply_heuristic, new_model(instance, self.rng, self.work))

    def blank(self) -> Packing:
        return np.zeros(len(self.instance.profits), dtype=np.uint8)

    def text(self, slot: int) -> str:
        items = np.flatnonzero(self.slots[slot])
        objective = java_double(-int(self.instance.profits[items].sum()))
        return f"knapsack: {''.join(f'{item + 1} ' for item in items)} ({objective})"

    def title(self) -> str:
        return "0-1 Knapsack Problem"
