"""The work that the JAR does in MAX-SAT, counted for the simulated clock.

The JAR keeps no running costs. It evaluates the whole formula for each flip that it tries, and
reads each clause up to its first true literal. Much of its time goes on mispredicted branches, so
it speeds up as the processor learns where each clause stops, and slows down when that changes.

``steps``
    The work that no learning saves: clauses visited, literals read, flips on trial and variables
    copied. It is one counter, as five formulas are too few to price each of these apart.
``guesses``
    Literals read before the processor has learnt them. What it has learnt lasts from call to call.
``searched``
    Items passed in linear searches: WalkSAT looks each clause up among the broken ones, and a
    reinitialisation looks each variable up among those drawn before.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.sat.instance import Instance
from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import inlined

COUNTERS = ("steps", "guesses", "searched")
STEPS, GUESSES, SEARCHED = range(len(COUNTERS))

COPY_STEPS = 16
"""Copying a variable allocates two objects."""

_BROKEN_STEPS = 8
"""A broken clause leaves its loop by the rare exit."""

_PLACE_STEPS = 200
"""A flip on trial throws the predictions off for a while, wherever the formula has the variable."""

_UNIT = 16
"""Expected numbers of literals and places are kept in sixteenths."""

_ECHO = 0.4
"""How hard a literal is to predict, against others, if the clause before had its variable."""

_LEARNING, _LITERALS_AN_EVALUATION = 1.5, 1024
"""Learning half of a formula takes 1.5 evaluations, and one more for every 1,024 hard literals."""

_UPSET = 1.75
"""A clause may stop somewhere new if any variable that it reads has changed: this many."""

_MEMORY = 240
"""Flips on trial in this many places crowd out half of what was learnt."""


class Reading(NamedTuple):
    """What one evaluation reads.

    Attributes
    ----------
    base, slopes
        The clauses and literals with every variable false, and what making each one true adds, in
        sixteenths. This is the expected number to first order, which a flip updates in one sum.
    hard
        The literals whose values the processor has to learn. Each costs a step even then.
    places
        The mean number of runs of consecutive clauses that hold a variable, in sixteenths.
    """

    base: int
    slopes: NDArray[np.int64]
    hard: int
    places: int

    @classmethod
    def of(cls, instance: Instance) -> Reading:
        literals, starts = instance.literals, instance.starts
        lengths = np.diff(starts)
        before = np.arange(len(literals)) - np.repeat(starts[:-1], lengths)
        after = np.repeat(lengths, lengths) - before - 1
        # A true literal saves reading the rest, if it is reached at all.
        savings = np.sign(literals) * (_expected_reads(after) >> before)
        slopes = np.zeros(instance.variables, np.int64)
        np.subtract.at(slopes, np.abs(literals) - 1, savings)
        base = (_UNIT + _expected_reads(lengths)).sum() + savings.sum() // 2
        chances, echoes = _UNIT >> before, _echoes(instance)
        hard = (chances[~echoes].sum() + _ECHO * chances[echoes].sum()) / _UNIT
        places = _UNIT * int(np.count_nonzero(~echoes)) // instance.variables
        return cls(int(base), slopes, int(hard), places)


def _echoes(instance: Instance) -> NDArray[np.bool_]:
    """By literal, whether the clause before has its variable."""
    lengths = np.diff(instance.starts)
    keys = np.repeat(np.arange(len(lengths)), lengths) * instance.variables + abs(instance.literals)
    return np.isin(keys - instance.variables, keys)


def _expected_reads(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many of some random literals are read, in sixteenths: 1 + 1/2 + 1/4 + ..."""
    return 2 * _UNIT - (2 * _UNIT >> lengths)


class Tally(NamedTuple):
    """The counts, and what the processor remembers of the calls so far.

    Attributes
    ----------
    work
        The twin's counts.
    seen
        By variable, its value in the solution evaluated last.
    learnt
        By loop of `Effort`, the share of the hard literals that are predicted in that solution.
    """

    work: Work
    seen: NDArray[np.int32]
    learnt: NDArray[np.float64]

    @classmethod
    def of(cls, instance: Instance, work: Work) -> Tally:
        return cls(work, np.zeros(instance.variables, np.int32), np.zeros(3))


class Effort(NamedTuple):
    """What the JAR does in one call.

    Attributes
    ----------
    evaluations
        Those in each of three loops, which the processor learns apart: for a solution's objective,
        to list its broken clauses, and to score a flip before choosing one.
    trials, copies
        Flips that it makes and takes back, and solutions that it copies.
    """

    evaluations: tuple[int, int, int]
    trials: int
    copies: int


@inlined
def count_call(
    tally: Tally,
    reading: Reading,
    effort: Effort,
    values: NDArray[np.int32],
    steps: int,
    broken: int,
) -> None:
    """Count a call that ends at ``values``. ``steps`` is the sum of the true variables' slopes."""
    evaluations, trials, copies = effort
    size, changed = len(values), 0
    for variable in range(size):
        changed += values[variable] ^ tally.seen[variable]
        tally.seen[variable] = values[variable]
    patience = _LEARNING + reading.hard / _LITERALS_AN_EVALUATION
    places = trials * reading.places // _UNIT
    valid, kept = size / (size + _UPSET * changed), _MEMORY / (_MEMORY + places)
    gained = 0.0
    for loop, count in enumerate(evaluations):
        learnt = tally.learnt[loop] * valid
        gain = (1 - learnt) * count / (count + patience)
        tally.learnt[loop] = (learnt + gain) * kept
        gained += gain
    each = (reading.base + steps) // _UNIT + reading.hard + _BROKEN_STEPS * broken
    tally.work[STEPS] += (
        sum(evaluations) * each + _PLACE_STEPS * places + COPY_STEPS * copies * size
    )
    tally.work[GUESSES] += int(gained * patience * reading.hard)
