"""The twin of ``FlowShop.FlowShop``."""

import numpy as np

from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains import permutation_moves as moves
from hyflex_bridge.domains.flow_shop.construction import complete
from hyflex_bridge.domains.flow_shop.instance import Instance, load_instance
from hyflex_bridge.domains.flow_shop.local_search import search
from hyflex_bridge.domains.flow_shop.schedule import LANES, make_schedules, makespan, sided_times
from hyflex_bridge.domains.flow_shop.work import (
    CELLS,
    COPIED,
    COUNTERS,
    DRAWS,
    PLACES,
    SCANNED,
    insertion_places,
)
from hyflex_bridge.domains.lanes import aligned_zeros
from hyflex_bridge.domains.permutation_moves import Order, mutate, ruin
from hyflex_bridge.domains.permutation_twin import Permutation, PermutationTwin

NEH, GREEDY, BEAM, DESCENT, FIRST_DESCENT, SAMPLE, FIRST_SAMPLE = range(4, 11)
"""The heuristics between the shared moves (0-3) and the crossovers."""


class FlowShopTwin(PermutationTwin):
    info = DOMAINS["FS"]
    label = "Cmax"
    counters = COUNTERS
    crossovers = {  # noqa: RUF012
        11: moves.ORDER,
        12: moves.PRECEDENCE,
        13: moves.PARTIALLY_MAPPED,
        14: moves.ONE_POINT,
    }

    def load(self, instance: int) -> None:
        self.use(load_instance(instance))

    def use(self, instance: Instance) -> None:
        """Take an instance, and compile the kernels for it."""
        jobs, machines = instance.times.shape
        self._machines = machines
        self._times = sided_times(instance.times)
        self._schedules = make_schedules(self._times, 1)
        self._table = self._schedules.tables[0]
        self._scratch = aligned_zeros((2, machines, LANES), self._times.dtype)
        self._identity = np.arange(jobs, dtype=np.uint32)
        self._shuffled = self._identity.copy()
        self.make_room(jobs)
        self.compile_kernels()

    def title(self) -> str:
        return "FlowShop"

    def evaluate(self, order: Order) -> float:
        self._count_places(self.size)
        return makespan(self._times, order)

    def initialise(self, slot: int) -> float:
        mutate(moves.SHUFFLE, self.rng, self._identity, self.child.order, 0.0)
        return self._complete(slot, 0, 1)

    def apply(self, heuristic: int, source: int, target: int) -> float:
        parent, child = self.slots[source], self.child.order
        if heuristic < NEH:
            if heuristic == moves.SHUFFLE_SOME:
                count = moves.places_shuffled(self.size, self.intensity)
                self.work[DRAWS] += count
                self.work[SCANNED] += count * self.size // 2
            mutate(heuristic, self.rng, parent.order, child, self.intensity)
            return self.deliver(target, self.evaluate(child))
        if heuristic == NEH:
            child[:] = parent.order
            return self._complete(target, 0, 1)
        if heuristic <= BEAM:
            count = int(self.intensity * (self.size - 1) * 0.5) + 1
            width = int(self.depth * (count - 1)) + 1 if heuristic == BEAM else 1
            ruin(self.rng, parent.order, child, count)
            return self._complete(target, self.size - count, width)
        if heuristic <= FIRST_SAMPLE:
            return self._search(heuristic, parent, target)
        self.work[COPIED] += self.size
        return self.deliver_copy(parent, target)

    def cross(self, heuristic: int, first: int, second: int, target: int) -> float:
        if heuristic == FIRST_SAMPLE:  # a slip in the JAR
            heuristic = FIRST_DESCENT
        return super().cross(heuristic, first, second, target)

    def copy(self, source: int, target: int) -> None:
        self.work[COPIED] += self.size
        super().copy(source, target)

    def _complete(self, target: int, placed: int, width: int) -> float:
        if width > len(self._schedules.orders):
            self._schedules = make_schedules(self._times, width)
        self._count_places(insertion_places(placed, self.size, width))
        value = complete(self._times, self._schedules, self.child.order, placed, width)
        return self.deliver(target, value)

    def _search(self, heuristic: int, parent: Permutation, target: int) -> float:
        descends = heuristic <= FIRST_DESCENT
        places = self._identity
        if not descends:
            mutate(moves.SHUFFLE, self.rng, places, self._shuffled, 0.0)
            places = self._shuffled[: int(self.depth * (self.size - 1)) + 1]
        if parent.settled:
            self._count_places(len(places) * self.size)
            return self.deliver_copy(parent, target)
        child = self.child.order
        child[:] = parent.order
        greedy = heuristic in (FIRST_DESCENT, FIRST_SAMPLE)
        value, tried = search(
            self._times, self._table, self._scratch, child, places, greedy, descends
        )
        self._count_places(tried * self.size)
        return self.deliver(target, value, descends)

    def _count_places(self, places: int) -> None:
        self.work[PLACES] += places
        self.work[CELLS] += places * self._machines
