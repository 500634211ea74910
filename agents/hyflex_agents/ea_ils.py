"""Iterated local search with evolving perturbations."""

from collections import deque
from collections.abc import Sequence
from typing import ClassVar

from numpy.random import Generator

from hyflex_agents.acceptance.metropolis import Metropolis
from hyflex_agents.acceptance.rule import Acceptance
from hyflex_agents.markov_ils import MarkovIls
from hyflex_agents.selection.roulette import Choice, reinforce, uniform
from hyflex_bridge import Params, tuned

Recipe = tuple[int, ...]
"""One or two perturbations, by their places in the list of all."""

_INTENSITIES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
_DEPTHS = (0.5, 0.6, 0.7)
_TEMPERATURES = (0.38, 0.25, 0.15)
_WARMINGS = (0.1, 0.2, 0.3, 0.4, 0.5)
_KEPT_LEVELS, _KEPT_TEMPERATURES = 5, 7


def _any[T](items: Sequence[T], rng: Generator) -> T:
    return items[uniform(len(items), rng)]


class RecentLevels:
    """Draws from the last five levels that were accepted or, as often, from all."""

    def __init__(self, levels: Sequence[float], rng: Generator) -> None:
        self.accepted = deque[float](rng.permutation([*levels] * 2).tolist(), _KEPT_LEVELS)
        self._levels = levels

    def draw(self, rng: Generator) -> float:
        return _any(self.accepted if rng.random() < 0.5 else self._levels, rng)


def mutated(recipe: Recipe, options: int, wild: float, rng: Generator) -> Recipe:
    """A wholly new pair with chance ``wild``; otherwise one place is overwritten or removed."""
    new = uniform(options, rng)
    if rng.random() < wild:
        return new, uniform(options, rng)
    place = uniform(2, rng)
    before, after = recipe[:place], recipe[place + 1 :]
    return (*before, new, *after) if rng.random() < 0.5 else (before + after or (new,))


class EaIlsParams(Params):
    wild: float = tuned(0.5, 0, 1, ge=0, le=1, description="The chance of a wholly new recipe.")
    patience: int = tuned(
        15, 2, 100, log=True, ge=1, description="Iterations without a new best at one temperature."
    )
    novelty: float = tuned(0.3, 0, 1, ge=0, le=1, description="The chance of a new temperature.")


class EaIls(MarkovIls):
    """EA-ILS: the perturbations evolve (Adubi, Oladipupo and Olugbara 2022).

    A recipe of one or two perturbations is drawn from an archive and tried, and then a mutant of
    it. Each is repeated while it finds new bests, and enters the archive once for each. Local
    search is TS-ILS's. Acceptance is FS-ILS's, at a temperature that evolves in the same way.

    It departs from its authors' program in stopping at the limit, not at the iteration's end.
    """

    Params: ClassVar[type[Params]] = EaIlsParams
    acceptance: Metropolis

    def first_acceptance(self) -> Acceptance:
        return Metropolis(_any(_TEMPERATURES, self.rng))

    def start(self) -> None:
        super().start()
        rng, problem = self.rng, self.problem
        self._options = options = len(self.perturbations) or 1
        self.archive = deque[Recipe](maxlen=options)
        for first in range(options):
            self.archive.append((first, uniform(options, rng))[: 1 + uniform(2, rng)])
        self.intensities = RecentLevels(_INTENSITIES, rng)
        self.depths = RecentLevels(_DEPTHS, rng)
        self.temperatures = deque(_TEMPERATURES, _KEPT_TEMPERATURES)
        tunable = {
            *problem.getHeuristicsThatUseIntensityOfMutation(),
            *problem.getHeuristicsThatUseDepthOfSearch(),
        }
        self._tunable = [h in tunable for h in self.perturbations] or [False]
        self._waited, self._fruitful = 0, False
        self._take(_any(self.archive, rng), mutant=False)

    def perturb(self) -> float:
        self.choices = []
        self._depths: list[float] = []
        source = self.current_slot
        for option in self.recipe:
            value = self.shake(option, source)
            source = self.proposal_slot
        return value

    def draw_parameters(self, heuristic: int) -> list[Choice]:
        self._depths.append(self.depths.draw(self.rng))
        self.problem.setDepthOfSearch(self._depths[-1])
        return []

    def learn(self, *, accepted: bool, new_best: bool, spent: float) -> None:
        if accepted:
            self.intensities.accepted.extend(self._intensities)
            self.depths.accepted.extend(self._depths[:-1])  # the last search failed
        if new_best:
            reinforce(self.choices)
            self.archive.append(self.recipe)
            self._waited, self._fruitful = 0, True
            return
        self._waited += 1
        if self._waited == self.params.patience:
            self._change_temperature()
        if self._mutant:
            self._take(_any(self.archive, self.rng), mutant=False)
        else:
            self._take(mutated(self.recipe, self._options, self.params.wild, self.rng), mutant=True)

    def _take(self, recipe: Recipe, *, mutant: bool) -> None:
        self.recipe, self._mutant = recipe, mutant
        # As in the authors' program, a pair runs at the last intensity drawn, yet both earn credit.
        self._intensities = [self.intensities.draw(self.rng) for o in recipe if self._tunable[o]]
        if self._intensities:
            self.problem.setIntensityOfMutation(self._intensities[-1])

    def _change_temperature(self) -> None:
        temperature = _any(self.temperatures, self.rng)
        if self.rng.random() < self.params.novelty:
            temperature = round(temperature + _any(_WARMINGS, self.rng), 2)
            temperature -= temperature > 1
        if self._fruitful:
            self.temperatures.append(self.acceptance.temperature)
        self.acceptance.temperature = temperature
        self._waited, self._fruitful = 0, False
