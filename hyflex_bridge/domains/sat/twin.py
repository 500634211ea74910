"""The engine of the MAX-SAT twin."""

from bisect import bisect_left

import numpy as np

from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains.repeats import mutation_repeats, search_repeats
from hyflex_bridge.domains.sat.assignment import Assignment, blank, index, randomise
from hyflex_bridge.domains.sat.heuristics import (
    REINITIALISE,
    TWO_POINT,
    Search,
    mutate,
    recombine,
)
from hyflex_bridge.domains.sat.instance import Instance, load_instance
from hyflex_bridge.domains.sat.work import COPY_STEPS, COUNTERS, STEPS, Tally
from hyflex_bridge.domains.twin import Twin, java_double
from hyflex_bridge.engine import BEST_SLOT
from hyflex_bridge.lean import specialised

_WORDS = ("false", "true")


class SatTwin(Twin[Assignment]):
    """MAX-SAT, with the cost of every flip kept up to date in each slot."""

    info = DOMAINS["SAT"]
    counters = COUNTERS

    def load(self, instance: int) -> None:
        self.use(load_instance(instance))

    def use(self, instance: Instance) -> None:
        self.instance = instance
        self._formula, self._falsehood = formula, state = index(instance)
        room = np.diff(instance.starts).max(initial=instance.variables)
        tally = Tally.of(instance, self.work)
        self._search = Search(self.rng, np.zeros(room, np.int32), np.zeros(room, np.int32), tally)
        self._spare = self.blank()
        self._randomise = specialised(randomise, formula, state, self.rng, tally)
        self._mutate = specialised(mutate, formula, self._search, 0, 0, state.memory, state)
        self._recombine = specialised(
            recombine, formula, self._search, 0, state.memory, state, state
        )

    def blank(self) -> Assignment:
        return blank(self.instance)

    def set_intensity(self, value: float) -> None:
        self.intensity, self._mutations = value, mutation_repeats(value)
        self._share = (0.2, 0.4, 0.6, 0.8)[bisect_left((0.25, 0.49, 0.75), value)]

    def set_depth(self, value: float) -> None:
        self.depth, self._searches = value, search_repeats(value)

    def initialise(self, slot: int) -> float:
        state = self.slots[slot]
        state.memory[:] = self._falsehood.memory
        return self._randomise(self._formula, state, self.rng, self._search.tally)

    def apply(self, heuristic: int, source: int, target: int) -> float:
        parent = self.slots[source]
        if heuristic >= TWO_POINT or not parent.objective[0]:
            self.missed[heuristic] += 1
        return self._apply(heuristic, parent, self.slots[target])

    def cross(self, heuristic: int, first: int, second: int, target: int) -> float:
        slots = self.slots
        if heuristic < TWO_POINT:
            return self._apply(heuristic, slots[first], slots[target])
        child = self._spare
        value = self._recombine(
            self._formula, self._search, heuristic, slots[first].memory, slots[second], child
        )
        self._spare, slots[target] = slots[target], child
        return value

    def _apply(self, heuristic: int, parent: Assignment, child: Assignment) -> float:
        if heuristic == REINITIALISE:
            amount = int(self.instance.variables * self._share)
        else:
            amount = self._mutations if heuristic < REINITIALISE else self._searches
        return self._mutate(self._formula, self._search, heuristic, amount, parent.memory, child)

    def copy(self, source: int, target: int) -> None:
        self.slots[target].memory[:] = self.slots[source].memory
        self.work[STEPS] += COPY_STEPS * self.instance.variables

    def equal(self, first: int, second: int) -> bool:
        self.work[STEPS] += self.instance.variables
        return self.slots[first].value.tobytes() == self.slots[second].value.tobytes()

    def text(self, slot: int) -> str:
        values = self.slots[slot].value.tolist()
        return "".join(f"{variable}:{_WORDS[value]} " for variable, value in enumerate(values))

    def best_text(self) -> str:
        best = self.slots[BEST_SLOT]
        values = best.value.tolist()
        variables = [f"{variable}:{_WORDS[value]}  \t" for variable, value in enumerate(values)]
        clauses = [_clause_text(clause, values) for clause in self.instance.clauses()]
        return (
            f"Best solution Found\nObjective function value: {java_double(best.objective[0])}\n"
            f"Variables:{_lines(variables, 5)}\nClauses:{_lines(clauses, 3)}"
        )

    def title(self) -> str:
        return "SAT"


def _clause_text(clause: list[int], values: list[int]) -> str:
    words = (
        f"{'-' * (literal < 0)}{abs(literal) - 1}:"
        f"{_WORDS[values[abs(literal) - 1] == (literal > 0)]}"
        for literal in clause
    )
    return f"( {' '.join(words)} )"


def _lines(items: list[str], width: int) -> str:
    return "".join("\n" + "".join(items[i : i + width]) for i in range(0, len(items), width))
