"""Choosing the heuristics of a turn, and their intensity and depth."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from numpy.random import Generator

from hyflex_agents.apex.ledger import Account, Ledger
from hyflex_agents.apex.params import ApexParams
from hyflex_bridge.heuristics import DEFAULT_LEVEL, Heuristics

INTENSITIES = (0.005, 0.025, 0.07, 0.15, 0.3, 0.55, 0.95)
DEPTHS = (0.05, 0.15, 0.45, 0.95)


class Step(NamedTuple):
    """A heuristic with its levels. ``None`` is for a level that it does not read."""

    heuristic: int
    intensity: float | None
    depth: float | None


class Planner:
    """Draws each choice from a ledger of its own, and credits them all alike.

    Different heuristics mend different things, so the first is chosen with less focus than all
    that follows from it.
    """

    def __init__(self, heuristics: Heuristics, params: ApexParams, rng: Generator) -> None:
        self._heuristics, self._params, self._rng = heuristics, params, rng
        self.kicks = (*heuristics.mutation, *heuristics.ruin_recreate, *(heuristics.other or ()))
        # With nothing else to apply, a crossover with one parent at least spends the budget.
        self._singles = (*self.kicks, *heuristics.local_search) or heuristics.crossover
        self._intensities = INTENSITIES if params.levels else (DEFAULT_LEVEL,)
        self._depths = DEPTHS if params.levels else (DEFAULT_LEVEL,)
        self._ledgers: dict[Hashable, Ledger] = {}
        self._drawn: list[Account] = []

    def kick(self) -> list[Step]:
        """One or two perturbations, for a descent to follow."""
        first = self._choose("kick", self.kicks, sharpness=1)
        return self._followed(first, "kick", self.kicks)

    def steps(self) -> list[Step]:
        """A local search, or a perturbation and perhaps any second heuristic that suits it."""
        first = self._choose("step", self._singles, sharpness=1)
        if first not in self.kicks:
            return [self._with_levels(first)]
        return self._followed(first, first, self._singles)

    def credit(self, turn: Account) -> None:
        """Enter a turn under every choice that went into its plan."""
        for account in self._drawn:
            account.add(turn)
        self._drawn.clear()

    def fade(self, factor: float) -> None:
        for ledger in self._ledgers.values():
            ledger.fade(factor)

    def _followed(self, first: int, context: Hashable, seconds: Sequence[int]) -> list[Step]:
        plan = [self._with_levels(first)]
        if self._params.pairs and self._choose(("pair", context), (False, True)):
            plan.append(self._with_levels(self._choose(("second", context), seconds)))
        return plan

    def _with_levels(self, heuristic: int) -> Step:
        kinds, intensity, depth = self._heuristics, None, None
        if heuristic in kinds.use_intensity:
            intensity = self._choose(("intensity", heuristic), self._intensities)
        if heuristic in kinds.use_depth:
            depth = self._choose(("depth", heuristic), self._depths)
        return Step(heuristic, intensity, depth)

    def _choose[T](self, question: Hashable, options: Sequence[T], sharpness: int = 2) -> T:
        if (ledger := self._ledgers.get(question)) is None:
            ledger = self._ledgers[question] = Ledger(len(options), sharpness * self._params.focus)
        option = ledger.select(self._rng)
        self._drawn.append(ledger.accounts[option])
        return options[option]
