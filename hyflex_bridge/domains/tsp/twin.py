"""The twin of ``travelingSalesmanProblem.TSP``."""

from bisect import bisect

from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains import permutation_moves as moves
from hyflex_bridge.domains.java_random import next_int
from hyflex_bridge.domains.permutation_moves import Order, mutate, ruin
from hyflex_bridge.domains.permutation_twin import Permutation, PermutationTwin
from hyflex_bridge.domains.tsp import work
from hyflex_bridge.domains.tsp.construction import insert_rest, make_atlas, nearest_neighbour
from hyflex_bridge.domains.tsp.instance import Instance, load_instance
from hyflex_bridge.domains.tsp.local_search import THREE_OPT, search
from hyflex_bridge.domains.tsp.plane import tour_length
from hyflex_bridge.domains.tsp.three_opt import make_bounds
from hyflex_bridge.domains.tsp.tour import make_tour
from hyflex_bridge.domains.tsp.trials import count_quiet_pass
from hyflex_bridge.domains.twin import java_double
from hyflex_bridge.lean import specialised

GREEDY, SEARCHES, CROSSOVERS = 5, 6, 9
"""The first heuristic of each kind after the shared moves (0-4)."""

_THRESHOLDS = (0.2, 0.4, 0.6, 0.8)
_SHARE_REMOVED = (0.1, 0.2, 0.3, 0.4, 0.5)
_PASSES = (10, 20, 30, 40, 50)


class TspTwin(PermutationTwin):
    """As in the JAR, a local search on up to 5000 cities also rearranges its source.

    That slot keeps its old objective, and so does the best solution if it is the slot's.
    """

    info = DOMAINS["TSP"]
    label = "Cost"
    counters = work.COUNTERS
    crossovers = {  # noqa: RUF012
        9: moves.ORDER,
        10: moves.PARTIALLY_MAPPED,
        11: moves.PRECEDENCE,
        12: moves.ONE_POINT,
    }

    def load(self, instance: int) -> None:
        self.use(load_instance(instance))

    def use(self, instance: Instance) -> None:
        """Take an instance, and compile the kernels for it."""
        self._coordinates = instance.coordinates
        self._atlas = make_atlas(instance.coordinates)
        self._points = self._atlas.points
        self._tour = make_tour(instance, self._points, self.work)
        self.make_room(len(instance.coordinates))
        self._bounds = make_bounds(instance)
        order = self.child.order
        self._run_search = specialised(search, 0, self._tour, self._bounds, order, order, 0)
        self._count_quiet_pass = specialised(count_quiet_pass, self._tour, order)
        large = self.size > work.ARRAY_LIMIT
        self._scanned = work.LARGE_SCANNED if large else work.SCANNED
        self._visits = work.LIST_VISITS if large else work.VISITS
        self.compile_kernels()

    def sizes(self) -> dict[str, int]:
        return {"cities": self.size}

    def title(self) -> str:
        rows = self._coordinates.tolist()
        return "".join(f"{java_double(x)} {java_double(y)}\n" for x, y in rows)

    def evaluate(self, order: Order) -> float:
        return tour_length(self._points, order)

    def initialise(self, slot: int) -> float:
        nearest_neighbour(self._atlas, next_int(self.rng, self.size), self.child.order)
        self.work[self._scanned] += self.size * (self.size - 1)
        return self.deliver(slot, self.evaluate(self.child.order))

    def apply(self, heuristic: int, source: int, target: int) -> float:
        parent, child = self.slots[source], self.child.order
        if heuristic < GREEDY:
            mutate(heuristic, self.rng, parent.order, child, self.intensity)
            if heuristic == moves.SHUFFLE_SOME:
                self._count_draws(moves.places_shuffled(self.size, self.intensity))
        elif heuristic == GREEDY:
            share = _SHARE_REMOVED[bisect(_THRESHOLDS, self.intensity)]
            count = min(int(share * (self.size - 1)) + 1, self.size - 1)
            ruin(self.rng, parent.order, child, count)
            insert_rest(self._atlas, child, self.size - count)
            self.work[self._scanned] += count * (2 * self.size - count) // 2
        elif heuristic < CROSSOVERS:
            return self._search(heuristic - SEARCHES, parent, target)
        else:
            return self.deliver_copy(parent, target)
        return self.deliver(target, tour_length(self._points, child))

    def _count_draws(self, count: int) -> None:
        """Each draw scans half the places. With a share ``f`` taken, ``f (1 - f)`` are mixed."""
        self.work[self._scanned] += count * self.size // 2
        self.work[work.MIXED] += count * count * (3 * self.size - 2 * count) // (12 * self.size)

    def _search(self, kind: int, parent: Permutation, target: int) -> float:
        neighbourhood = 2 if kind == THREE_OPT else 1
        if parent.settled & neighbourhood:
            self.work[self._visits] += self.size
            if kind == THREE_OPT:
                self._count_quiet_pass(self._tour, parent.order)
            return self.deliver_copy(parent, target)
        passes = _PASSES[bisect(_THRESHOLDS, self.depth)]
        value, moved, settled = self._run_search(
            kind, self._tour, self._bounds, parent.order, self.child.order, passes
        )
        if moved:
            parent.settled = 0
        return self.deliver(target, value, parent.settled | (neighbourhood if settled else 0))
