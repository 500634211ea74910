"""What each heuristic has done."""

from dataclasses import astuple, dataclass
from enum import IntEnum
from operator import sub

_LEAST_TIME = 1.0  # milliseconds


class Kind(IntEnum):
    """How a heuristic has behaved, whatever type its domain gives it."""

    ONLY_IMPROVING = 0
    MOSTLY_IMPROVING = 1
    MOSTLY_WORSENING = 2
    NEVER_IMPROVING = 3


@dataclass(slots=True)
class Record:
    """One heuristic's totals over some stretch of a run. ``spent`` is in milliseconds."""

    moves: int = 0
    bests: int = 0
    gained: float = 0.0
    lost: float = 0.0
    spent: float = 0.0

    def add(self, gain: float, new_best: bool, spent: float) -> None:
        self.moves += 1
        self.bests += new_best
        self.spent += spent
        if gain > 0:
            self.gained += gain
        else:
            self.lost -= gain

    def since(self, earlier: Record) -> Record:
        return Record(*map(sub, astuple(self), astuple(earlier), strict=True))

    @property
    def time(self) -> float:
        """The time spent, as a safe divisor."""
        return max(self.spent, _LEAST_TIME)

    @property
    def kind(self) -> Kind:
        if not self.gained:
            return Kind.NEVER_IMPROVING
        if not self.lost:
            return Kind.ONLY_IMPROVING
        return Kind.MOSTLY_IMPROVING if self.gained >= self.lost else Kind.MOSTLY_WORSENING
