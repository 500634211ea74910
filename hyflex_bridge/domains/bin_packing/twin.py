"""The engine of the Bin Packing twin."""

import numpy as np

from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains.bin_packing.heuristics import CLIMB, DRAIN_LOWEST, EXON_SHUFFLE, mutate
from hyflex_bridge.domains.bin_packing.instance import SCALE, Instance, load_instance
from hyflex_bridge.domains.bin_packing.packing import NONE, Model, Packing, blank
from hyflex_bridge.domains.bin_packing.repacking import exon_shuffle, first_fit
from hyflex_bridge.domains.bin_packing.work import COUNTERS, counted_comparison, counted_copy
from hyflex_bridge.domains.repeats import mutation_repeats, search_repeats
from hyflex_bridge.domains.twin import Twin, java_double
from hyflex_bridge.engine import BEST_SLOT
from hyflex_bridge.lean import specialised

_EMPTY = (0.0, NONE, 0)


class BinPackingTwin(Twin[Packing]):
    """Bin Packing, with the bins of each slot kept in order."""

    info = DOMAINS["BP"]
    counters = COUNTERS

    def load(self, instance: int) -> None:
        self.use(load_instance(instance))

    def use(self, instance: Instance) -> None:
        self.instance = instance
        sizes = instance.sizes.astype(np.float64) * SCALE
        self._model = model = Model(
            capacity=instance.capacity * SCALE,
            sizes=sizes,
            varied=bool(sizes.min() < sizes.max()),
            rng=self.rng,
            deck=np.arange(len(sizes), dtype=np.int32),
            loose=np.zeros(len(sizes), dtype=np.int32),
            marks=np.zeros(len(sizes), dtype=np.int32),
            sums=np.zeros(2 << len(sizes).bit_length()),
            work=self.work,
            record=np.full(1, np.inf),
        )
        self._spare = packing = self.blank()
        self._first_fit = specialised(first_fit, model, packing)
        self._mutate = specialised(mutate, model, 0, 0, packing, packing)
        self._exon_shuffle = specialised(exon_shuffle, model, packing, packing, packing)
        self._copy = specialised(counted_copy, self.work, packing, packing)
        self._same = specialised(counted_comparison, self.work, sizes, packing, packing)

    def blank(self) -> Packing:
        return blank(len(self.instance.sizes))

    def set_intensity(self, value: float) -> None:
        self.intensity, self._mutations = value, mutation_repeats(value)

    def set_depth(self, value: float) -> None:
        self.depth, self._searches = value, search_repeats(value)

    def initialise(self, slot: int) -> float:
        return self._first_fit(self._model, self.slots[slot])

    def apply(self, heuristic: int, source: int, target: int) -> float:
        if heuristic == EXON_SHUFFLE:
            self.missed[heuristic] += 1
        repeats = self._searches if heuristic in (DRAIN_LOWEST, CLIMB) else self._mutations
        return self._mutate(self._model, heuristic, repeats, self.slots[source], self.slots[target])

    def cross(self, heuristic: int, first: int, second: int, target: int) -> float:
        if heuristic != EXON_SHUFFLE:
            self._copy(self.work, self.slots[second], self._spare)  # as the JAR does, for nothing
            return self.apply(heuristic, first, target)
        self.missed[heuristic] += 1
        slots, child = self.slots, self._spare
        value = self._exon_shuffle(self._model, slots[first], slots[second], child)
        self._spare, slots[target] = slots[target], child
        return value

    def copy(self, source: int, target: int) -> None:
        self._copy(self.work, self.slots[source], self.slots[target])

    def equal(self, first: int, second: int) -> bool:
        return self._same(self.work, self._model.sizes, self.slots[first], self.slots[second])

    def text(self, slot: int) -> str:
        return "".join(f"{number} {line}" for number, line in enumerate(self._lines(slot)))

    def best_text(self) -> str:
        lines = self._lines(BEST_SLOT)
        used = java_double(len(lines) - 1)
        return f"Best Solution Found:\n{''.join(lines)}Objective Function Value: {used}\n"

    def title(self) -> str:
        return "BinPacking"

    def _lines(self, slot: int) -> list[str]:
        """A line for each bin, the empty one included."""
        packing, sizes = self.slots[slot], self._model.sizes.tolist()
        following = packing.links["next"].tolist()
        lines = []
        for fullness, piece, _ in [*packing.bins[: packing.summary["used"][0]].tolist(), _EMPTY]:
            contents = ""
            while piece != NONE:
                contents += f"{java_double(sizes[piece])}, "
                piece = following[piece]
            lines.append(f"[{java_double(fullness)}]  [{contents}] \n")
        return lines
