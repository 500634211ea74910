"""Apex: annealed iterated local search that pays each choice for records and for moves."""

import math
from typing import Any, TypeVar

from numpy.random import Generator
from pydantic import Field

from hyflex_agents.acceptance.metropolis import Annealing
from hyflex_agents.acceptance.rule import Acceptance
from hyflex_agents.ils import IteratedLocalSearch
from hyflex_agents.selection.ledger import MOVES, RECORDS, Ledger
from hyflex_bridge import Params, tuned

T = TypeVar("T")

LEVELS = (0.05, 0.15, 0.3, 0.5, 0.7, 0.95)
ONCE, WHILE_IT_GAINS, ALL_IN_TURN = range(3)

_ROUNDING = 1e-11
_RECENT_GAINS = 30
_BEST_SLOT = 2
_EVERY_SEARCH = -1


class ApexParams(Params):
    temperature: float = tuned(
        0.7, 0.1, 3.0, log=True, ge=0, description="At the start, in mean improvements."
    )
    roaming: float = tuned(
        0.5, 0.0, 1.0, ge=0, le=1, description="The share of time that is spent for moves."
    )
    thrift: float = tuned(0.4, 0.0, 1.0, ge=0, le=4, description="How much cheap choices gain.")
    greed: float = tuned(
        0.4, 0.0, 1.0, ge=0, le=2, description="The power of a record's size in its pay."
    )
    period: float = tuned(
        0.01, 0.002, 0.1, log=True, gt=0, le=1, description="The share of time that a record lasts."
    )
    memory: float = tuned(
        0.4, 0.05, 2.0, log=True, ge=0.01, description="The time in which pay fades to 1/e."
    )
    finish: float = tuned(
        0.07, 0.0, 0.3, ge=0, le=1, description="The last share, which starts from the best."
    )
    pairs: bool = Field(True, description="Whether a second perturbation may follow the first.")


class _Cooling(Annealing):
    """`Annealing` that takes a difference of rounding for none, so as not to cool on it."""

    def accept(self, new: float, current: float, rng: Generator) -> bool:
        return math.isclose(new, current, rel_tol=_ROUNDING) or super().accept(new, current, rng)


class Apex(IteratedLocalSearch):
    """Annealed iterated local search that pays each choice for records and for moves.

    An iteration chooses up to two perturbations, a way to search locally, and a level for each. All
    its choices are charged its whole time. They earn a *move* if the result is accepted, and a
    *record* if it is the best of the present period. Half of the time, a `Ledger` chooses by
    records, which find what gains now; in the other half by moves, which find what roams.
    """

    Params = ApexParams
    params: ApexParams

    def first_acceptance(self) -> Acceptance:
        return _Cooling(self.params.temperature, self.clock)

    def start(self) -> None:
        super().start()
        self.problem.setMemorySize(_BEST_SLOT + 1)
        self.problem.copySolution(self.current_slot, _BEST_SLOT)
        kinds, shakes, searches = self.problem.heuristics, self.perturbations, self.local_searches
        self.ledgers: list[Ledger[Any]] = []
        firsts = [*shakes, *[None] * bool(searches)]
        ways = [(way, h) for way in (ONCE, WHILE_IT_GAINS) for h in searches]
        self.first = self.ledger(firsts)
        self.count = self.ledger([1, 2] if self.params.pairs else [1])
        self.second = {h: self.ledger(shakes) for h in shakes}
        self.way = {h: self.ledger([*ways, (ALL_IN_TURN, _EVERY_SEARCH)]) for h in firsts}
        self.intensity = {h: self.ledger(LEVELS) for h in kinds.use_intensity}
        self.depth = {h: self.ledger(LEVELS) for h in (*kinds.use_depth, _EVERY_SEARCH)}
        self.record, self.mean_gain, self.gains = self.current, 0.0, 0
        self.period_ends = self.roamed = 0.0
        self.finish_starts = (1 - self.params.finish) * self.clock.limit

    def perturb(self) -> float:
        self.currency = MOVES if self.roamed < 0 else RECORDS
        self.choices: list[tuple[Ledger[Any], int]] = []
        self.opening = first = self.choose(self.first)
        if first is None:
            self.problem.copySolution(self.current_slot, self.proposal_slot)
            return self.current
        value = self.apply(self.with_levels(first), self.current_slot)
        if self.choose(self.count) == 2:
            value = self.apply(
                self.with_levels(self.choose(self.second[first])), self.proposal_slot
            )
        return value

    def improve(self, value: float) -> float:
        way, search = self.choose(self.way[self.opening])
        self.with_levels(search)
        if way == ALL_IN_TURN:
            return super().improve(value)
        while (result := self.apply(search, self.proposal_slot)) < value and way != ONCE:
            value = result
        return result

    def learn(self, *, accepted: bool, new_best: bool, spent: float) -> None:
        pay = self.pay_for_record() if self.current < self.record else 0.0
        for ledger, option in self.choices:
            ledger.update(option, spent, pay, accepted)
        self.roamed += spent * ((self.currency == MOVES) - self.params.roaming)
        if new_best:
            self.problem.copySolution(self.current_slot, _BEST_SLOT)
        if self.trace.now >= self.period_ends:
            self.begin_period()

    def pay_for_record(self) -> float:
        if math.isclose(self.current, self.record, rel_tol=_ROUNDING):
            return 0.0
        gain, self.record = self.record - self.current, self.current
        self.gains = min(self.gains + 1, _RECENT_GAINS)
        self.mean_gain += (gain - self.mean_gain) / self.gains
        return float((gain / self.mean_gain) ** self.params.greed)

    def begin_period(self) -> None:
        """Forget the record and some of the pay, so that both follow the search as it cools."""
        params, now = self.params, self.trace.now
        if now >= self.finish_starts:
            self.problem.copySolution(_BEST_SLOT, self.current_slot)
            self.current, self.finish_starts = self.run_best, math.inf
        self.record = self.current
        self.period_ends = now + params.period * self.clock.limit
        for ledger in self.ledgers:
            ledger.fade(math.exp(-params.period / params.memory))

    def ledger(self, options: list[T] | tuple[T, ...]) -> Ledger[T]:
        self.ledgers.append(ledger := Ledger(options, self.params.thrift))
        return ledger

    def choose(self, ledger: Ledger[T]) -> T:
        option = ledger.select(self.currency, self.rng)
        self.choices.append((ledger, option))
        return ledger.options[option]

    def with_levels(self, heuristic: int) -> int:
        if heuristic in self.intensity:
            self.problem.setIntensityOfMutation(self.choose(self.intensity[heuristic]))
        if heuristic in self.depth:
            self.problem.setDepthOfSearch(self.choose(self.depth[heuristic]))
        return heuristic
