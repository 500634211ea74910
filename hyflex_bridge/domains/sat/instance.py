"""A MAX-SAT instance, and the twelve in the JAR."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains.bundled import jar_source
from hyflex_bridge.errors import UsageError
from hyflex_bridge.instances.dimacs import read_dimacs

_HIDDEN = "sat07/crafted/Hard/contest03/looksrandom/hidden-k3-s0-r5-n700"
_FILES = (
    "sat07/crafted/Difficult/contest-02-03-04/contest02-Mat26.sat05-457.reshuffled-07",
    f"{_HIDDEN}-01-S2069048075.sat05-488.reshuffled-07",
    f"{_HIDDEN}-02-S350203913.sat05-486.reshuffled-07",
    "sat09/crafted/parity-games/instance_n3_i3_pp",
    "sat09/crafted/parity-games/instance_n3_i3_pp_ci_ce",
    "sat09/crafted/parity-games/instance_n3_i4_pp_ci_ce",
    "ms_random/highgirth/3SAT/HG-3SAT-V250-C1000-1",
    "ms_random/highgirth/3SAT/HG-3SAT-V250-C1000-2",
    "ms_random/highgirth/3SAT/HG-3SAT-V300-C1200-2",
    "ms_crafted/MAXCUT/SPINGLASS/t7pm3-9999.spn",
    "sat07/industrial/jarvisalo/eq.atree.braun.8.unsat",
    "ms_random/highgirth/3SAT/HG-3SAT-V300-C1200-4",
)


@dataclass(frozen=True, eq=False)
class Instance:
    """A formula in conjunctive normal form.

    Attributes
    ----------
    variables
        How many there are.
    literals
        The clauses, end to end. As in DIMACS, ``3`` is the third variable and ``-3`` its negation.
    starts
        Clause ``c`` is ``literals[starts[c] : starts[c + 1]]``.
    """

    variables: int
    literals: NDArray[np.int64]
    starts: NDArray[np.int64]

    def __post_init__(self) -> None:
        if self.variables < 1:
            raise UsageError(f"A formula has at least 1 variable, not {self.variables}.")
        bad = self.literals[(self.literals == 0) | (np.abs(self.literals) > self.variables)]
        if len(bad):
            raise UsageError(f"A literal is 1 to {self.variables} or minus that, not {bad[0]}.")
        if len(empty := np.flatnonzero(np.diff(self.starts) < 1)):
            raise UsageError(f"Clause {empty[0] + 1} is empty; each needs at least 1 literal.")

    @classmethod
    def of(cls, variables: int, clauses: list[list[int]]) -> Instance:
        literals = np.array([*clause for clause in clauses], dtype=np.int64)
        return cls(variables, literals, np.cumsum([0, *map(len, clauses)], dtype=np.int64))

    def clauses(self) -> list[list[int]]:
        literals, starts = self.literals.tolist(), self.starts.tolist()
        return [literals[start:end] for start, end in pairwise(starts)]


def load_instance(number: int) -> Instance:
    return Instance(*read_dimacs(jar_source(DOMAINS["SAT"], f"data/sat/{_FILES[number]}.txt")))
