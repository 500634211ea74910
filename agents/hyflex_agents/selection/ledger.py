"""Roulette on what each option has earned for its time, in either of two currencies."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from numpy.random import Generator

from hyflex_agents.selection.roulette import spin

T = TypeVar("T")

RECORDS, MOVES = range(2)

_PRIOR_USES = 0.3
_LONGEST_WAIT = 200


class Ledger(Generic[T]):
    """Option ``i`` weighs ``(1 + earned[i]) / spent[i] * (uses[i] / spent[i]) ** thrift``.

    Each option starts with 0.3 of a use of the mean duration, so an untried one is likely to come
    soon. The weights are renewed after every quarter more draws, or after 200.

    Parameters
    ----------
    thrift
        At 0, options that succeed as often get the same time, as in `FairShare`. At 1, so do those
        that earn as much in a second.
    """

    def __init__(self, options: Sequence[T], thrift: float) -> None:
        self.options = options
        self._thrift = thrift
        self.uses, self.spent, *self.earned = ([0.0] * len(options) for _ in range(4))
        self._draws = self._due = 0

    def select(self, currency: int, rng: Generator) -> int:
        if self._draws >= self._due:
            self._edges = [list(accumulate(self.weights(c))) for c in (RECORDS, MOVES)]
            self._due = self._draws + min(self._draws // 4, _LONGEST_WAIT)
        self._draws += 1
        return spin(self._edges[currency], rng)

    def update(self, option: int, spent: float, record: float, moved: bool) -> None:
        self.uses[option] += 1
        self.spent[option] += spent
        if moved:
            self.earned[RECORDS][option] += record
            self.earned[MOVES][option] += 1

    def fade(self, factor: float) -> None:
        for column in (self.uses, self.spent, *self.earned):
            column[:] = [factor * entry for entry in column]

    def weights(self, currency: int) -> list[float]:
        total = sum(self.spent)
        prior = _PRIOR_USES * (total / sum(self.uses) if total else 1.0)
        times = [spent + prior for spent in self.spent]
        return [
            (1 + earned) / time * ((uses + _PRIOR_USES) / time) ** self._thrift
            for earned, uses, time in zip(self.earned[currency], self.uses, times, strict=True)
        ]
