"""Sharing time among options, by the records that each has set in its time."""

from dataclasses import dataclass
from itertools import accumulate
from math import fsum

from numpy.random import Generator

from hyflex_agents.selection.roulette import spin

_PRIOR_TURNS = 0.3
_LONGEST_WAIT = 50


@dataclass(slots=True)
class Account:
    """What an option has done.

    Attributes
    ----------
    turns
        How often it was drawn. One turn can make several tries.
    close
        The tries whose result was not far above the current solution.
    """

    spent: float = 0.0
    turns: float = 0.0
    records: float = 0.0
    tries: int = 0
    close: int = 0

    def add(self, other: Account) -> None:
        self.spent += other.spent
        self.turns += other.turns
        self.records += other.records
        self.tries += other.tries
        self.close += other.close


class Ledger:
    """Gives an option a share of time in proportion to ``((records + hope) / spent) ** focus``.

    ``hope = (close + 1) / (tries + 1)`` stands in for the records that a good option has yet to
    set, and soon drops one whose results are all far off. Each starts with 0.3 of a turn of the
    mean duration. The weights are renewed after every quarter more draws, or after 50.
    """

    def __init__(self, options: int, focus: float) -> None:
        self.accounts = [Account() for _ in range(options)]
        self._focus = focus
        self._draws = self._due = 0

    def select(self, rng: Generator) -> int:
        if self._draws >= self._due:
            self._edges = list(accumulate(self.weights()))
            self._due = self._draws + min(self._draws // 4, _LONGEST_WAIT)
        self._draws += 1
        return spin(self._edges, rng)

    def fade(self, factor: float) -> None:
        for account in self.accounts:
            account.spent *= factor
            account.turns *= factor
            account.records *= factor

    def weights(self) -> list[float]:
        """For the next draw: each option's share of time, over the duration of its turns."""
        total = fsum(account.spent for account in self.accounts)
        if not total:
            return [1.0] * len(self.accounts)
        prior = _PRIOR_TURNS / fsum(account.turns for account in self.accounts)
        weights = []
        for account in self.accounts:
            time = account.spent / total + prior
            pay = account.records + (account.close + 1) / (account.tries + 1)
            weights.append((pay / time) ** self._focus * (account.turns + _PRIOR_TURNS) / time)
        return weights
