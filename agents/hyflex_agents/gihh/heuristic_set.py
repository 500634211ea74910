"""Which heuristics take part, and how one of them is chosen."""

import math
from dataclasses import replace
from itertools import accumulate
from statistics import fmean

from numpy.random import Generator

from hyflex_agents.gihh.record import Record
from hyflex_agents.selection.roulette import spin

_MOVES_A_TENURE = 500
_LEAST_MOVES_EACH = 50
_PHASES = 100
_SLOW = 5
_DRIFT = 0.005


class HeuristicSet:
    """Roulette on ``((1 + new bests) / time spent) ** (1 + 3 * share of the budget left ** 3)``.

    To save time, the wheel is rebuilt only once one of its ratios has moved by half a percent.

    Attributes
    ----------
    records
        Each heuristic's totals over the whole run.
    phase_length
        The iterations in a phase.
    """

    def __init__(self, count: int) -> None:
        self.records = [Record() for _ in range(count)]
        self.phase_length = _MOVES_A_TENURE * _tenure(count)
        self._active = list(range(count))
        self._yields = [1.0] * count
        self._wheel: list[float] = []

    def select(self, left: float, rng: Generator) -> int:
        if not self._wheel:
            power, yields = 1 + 3 * left**3, self._yields
            self._wheel = list(accumulate([yields[h] ** power for h in self._active]))
        return self._active[spin(self._wheel, rng)]

    def update(self, heuristic: int, gain: float, new_best: bool, spent: float) -> None:
        record = self.records[heuristic]
        record.add(gain, new_best, spent)
        ratio = (1 + record.bests) / record.time
        if abs(ratio - self._yields[heuristic]) > _DRIFT * ratio:
            self._yields[heuristic], self._wheel = ratio, []


class DynamicSet(HeuristicSet):
    """A `HeuristicSet` that rests its weak and its slow heuristics after each phase.

    A rest lasts ``round(sqrt(2 * count))`` phases, and one more each time that a heuristic fails
    again on its return. At twice that length, a slow heuristic is dropped for good.

    Attributes
    ----------
    resting
        For each heuristic, the phases until it returns.
    """

    def __init__(self, count: int, limit: float) -> None:
        super().__init__(count)
        self.phase_length = max(self.phase_length, _LEAST_MOVES_EACH * count)
        self.resting = [0.0] * count
        self._limit = limit
        self._before = [Record() for _ in range(count)]
        self._shortest = _tenure(count)
        self._tenures = [self._shortest] * count
        self._returned: set[int] = set()

    def slowness(self) -> list[int]:
        """How many whole moves the fastest heuristic makes in the time of one of each."""
        speeds = [record.moves / record.time for record in self.records]
        return [int(max(speeds) / speed) if speed else 1 for speed in speeds]

    def end_phase(self, left: float) -> None:
        self._phase = list(map(Record.since, self.records, self._before, strict=True))
        self._before = [replace(record) for record in self.records]
        slowness, on_trial = self.slowness(), self._returned
        weak = self._weak(left)
        self._returned = {h for h, phases in enumerate(self.resting) if phases == 1}
        self.resting = [max(phases - 1, 0) for phases in self.resting]
        for h in self._active:
            again = h in weak and h in on_trial
            longer = min(self._tenures[h] + 1, 2 * self._shortest)
            self._tenures[h] = longer if again else self._shortest
            if h in weak:
                hopeless = self._tenures[h] == 2 * self._shortest and slowness[h] > _SLOW
                self.resting[h] = math.inf if hopeless else self._tenures[h]
        self._rest_the_slow(slowness, spared=on_trial | self._returned)
        self._active, self._wheel = self._awake(), []
        self.phase_length = self._next_length()

    def _awake(self) -> list[int]:
        return [h for h, phases in enumerate(self.resting) if not phases]

    def _weak(self, left: float) -> set[int]:
        """Those below the mean rank. A resting or idle heuristic has the lowest rank, 1."""
        remaining = left * self._limit if any(record.bests for record in self._phase) else 0.0
        scores = {h: _score(self._phase[h], self.records[h], remaining) for h in self._active}
        ranks = [1] * len(self.records)
        for h, score in scores.items():
            if score:
                ranks[h] += sum(other < score for other in scores.values())
        return {h for h in scores if ranks[h] < sum(ranks) // len(ranks)}

    def _rest_the_slow(self, slowness: list[int], spared: set[int]) -> None:
        """Rest the outliers that found no new best, while two others that once did are left."""
        awake = self._awake()
        mean = fmean(slowness[h] for h in awake)
        if math.hypot(*(slowness[h] - mean for h in awake)) <= 2:
            return
        finders = {h for h in awake if self.records[h].bests}
        for h in awake:
            idle = h not in spared and not self._phase[h].bests
            if idle and slowness[h] > 2 * mean and len(finders) > 1:
                finders.discard(h)
                self.resting[h] = self._tenures[h]

    def _next_length(self) -> int:
        """A hundredth of the budget, within bounds that follow the number of heuristics."""
        records = [self.records[h] for h in self._active]
        a_move = fmean(r.time / r.moves if r.moves else math.inf for r in records)
        moves = min(int(self._limit / _PHASES / a_move), _MOVES_A_TENURE * _tenure(len(records)))
        return max(moves, _LEAST_MOVES_EACH * len(records))


def _tenure(count: int) -> int:
    return round(math.sqrt(2 * count))


def _score(phase: Record, run: Record, remaining: float) -> float:
    """New bests first, then the phase's gains and losses, then the run's, all by time."""
    if not phase.moves:
        return 0.0
    return (
        1e8 * (1 + phase.bests) ** 2 * remaining / phase.time
        + (1e8 * phase.gained - 0.1 * phase.lost) / phase.time
        + (1e-3 * run.gained - 1e-6 * run.lost) / run.time
    )
