"""The work that the JAR does in MAX-SAT, counted for the simulated clock.

The JAR keeps no running costs. It evaluates the whole formula for each flip that it tries, and
reads each clause up to its first true literal. The first evaluations of a call take several times
as long as later ones, by when the processor has learnt where each clause stops.

``steps``
    Clauses visited and literals read, over all evaluations.
``guesses``
    Literals read before the processor has learnt them.
``surprises``
    The same, times a share that grows with how much this call and the last changed the solution.
``disturbed``
    Clauses that hold a variable on trial, and so may stop somewhere new.
``searched``
    Items passed in linear searches: WalkSAT looks each clause up among the broken ones, and a
    reinitialisation looks each variable up among those drawn before.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.sat.instance import Instance
from hyflex_bridge.lean import inlined

COUNTERS = ("steps", "guesses", "surprises", "disturbed", "searched")
STEPS, GUESSES, SURPRISES, DISTURBED, SEARCHED = range(len(COUNTERS))

_UNIT = 16
"""Expected numbers of literals are kept in sixteenths."""

_LEARNING = 8
"""After this many evaluations, half of all the guessing in a call is done."""

_MEMORY = 1024
"""With this many literals to learn, the processor keeps half of them from call to call."""

_UPSET = 32
"""Changing one variable in this many makes half of what was learnt useless."""


class Reading(NamedTuple):
    """What one evaluation reads.

    Attributes
    ----------
    base, slopes
        The steps with every variable false, and what making each one true adds, in sixteenths.
        This is the expected number to first order, which a flip can update in one addition.
    unknown
        The literals whose values the processor cannot predict when a call starts.
    occurrences
        The mean number of literals for a variable.
    """

    base: int
    slopes: NDArray[np.int64]
    unknown: int
    occurrences: int

    @classmethod
    def of(cls, instance: Instance) -> "Reading":
        literals, starts = instance.literals, instance.starts
        lengths = np.diff(starts)
        before = np.arange(len(literals)) - np.repeat(starts[:-1], lengths)
        after = np.repeat(lengths, lengths) - before - 1
        # A true literal saves reading the rest, if it is reached at all.
        savings = np.sign(literals) * (_expected_reads(after) >> before)
        slopes = np.zeros(instance.variables, np.int64)
        np.subtract.at(slopes, np.abs(literals) - 1, savings)
        base = (_UNIT + _expected_reads(lengths)).sum() + savings.sum() // 2
        return cls(int(base), slopes, _unknown(instance), len(literals) // instance.variables)


def _unknown(instance: Instance) -> int:
    """A literal counts by its chance of being read, unless the clause before had its variable."""
    count, known = 0, set[int]()
    for clause in instance.clauses():
        variables = [abs(literal) for literal in clause]
        count += sum(_UNIT >> place for place, x in enumerate(variables) if x not in known)
        known = set(variables)
    count //= _UNIT
    return count * count // (count + _MEMORY)


def _expected_reads(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many of some random literals are read, in sixteenths: 1 + 1/2 + 1/4 + ..."""
    return 2 * _UNIT - (2 * _UNIT >> lengths)


@inlined
def count_evaluations(
    work: NDArray[np.int64], reading: Reading, count: int, steps: int, changed: int
) -> None:
    """Count a call's evaluations, of a solution in which ``changed`` variables are new.

    ``steps`` is the sum of the true variables' slopes.
    """
    guesses = reading.unknown * count * _LEARNING // (count + _LEARNING)
    work[STEPS] += count * (reading.base + steps) // _UNIT
    work[GUESSES] += guesses
    work[SURPRISES] += guesses * changed * _UPSET // (changed * _UPSET + len(reading.slopes))
    work[DISTURBED] += max(count - 2, 0) * reading.occurrences
