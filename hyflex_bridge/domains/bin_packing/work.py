"""The work that the Bin Packing JAR would do, for the simulated clock.

``bins_copied``, ``pieces_copied``
    Deep copies: of each parent, of the result, and of the result again if it is a new best.
``bins_read``, ``pieces_read``
    Passes over one bin's pieces, to weigh it or to seek a piece. The JAR stores no weights, so
    each comparison of a sort weighs both bins twice.
``lookups``
    Entries of the crossover's list of packed pieces that are compared with a piece.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import NDArray

from hyflex_bridge.domains.bin_packing.packing import (
    Model,
    Packing,
    alike_bins,
    copy_packing,
    count_fuller,
    in_use,
    score,
)
from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import inlined, inner, lean, signed

COUNTERS = ("bins_copied", "pieces_copied", "bins_read", "pieces_read", "lookups")
BINS_COPIED, PIECES_COPIED, BINS_READ, PIECES_READ, LOOKUPS = range(len(COUNTERS))

READS_PER_COMPARISON = 4

_MIN_MERGE = 32
"""Java's TimSort halves the length until it is below this, and pads shorter runs to the result."""

_MERGE_COMPARISONS = 24
"""About what it takes to merge two runs that hardly overlap: seven single steps, then gallops."""

_SHIFTS_PER_READ = 64
"""How many entries of a list Java moves in the time that it reads a piece.

The JAR reverses its bins by removal and insertion, which moves their number squared. The training
instances have too few bins to price that, so it was measured on one of them repeated four times.
"""


@inlined
def count_reads(work: Work, bins: int, pieces: int) -> None:
    work[BINS_READ] += bins
    work[PIECES_READ] += pieces


@inlined
def count_passes(work: Work, packing: Packing, passes: int) -> None:
    """Each bin is read this often."""
    count_reads(work, passes * (packing.summary[0].used + 1), passes * len(packing.links))


@inlined
def count_copies(work: Work, packing: Packing, copies: int) -> None:
    work[BINS_COPIED] += copies * (packing.summary[0].used + 1)
    work[PIECES_COPIED] += copies * len(packing.links)


@inlined
def count_sorts(work: Work, packing: Packing, sorts: int, changed: int) -> None:
    """Sorts of bins that were in order, but for the ``changed`` ones, each of which ends a run."""
    count_passes(work, packing, READS_PER_COMPARISON * sorts)
    reads = READS_PER_COMPARISON * _MERGE_COMPARISONS * changed
    count_reads(work, reads, reads * len(packing.links) // packing.summary[0].used)


@inlined
def _insertions(length: int) -> int:
    """The comparisons of a binary insertion sort in which each item goes to the front."""
    bits = 64 - signed(leading_zeros(np.int64(length)))
    return length * bits - (1 << bits) + 1


@inner
def count_reversals(work: Work, packing: Packing, reversals: int) -> None:
    """The bins are reversed and sorted again, at a cost that falls as ties grow longer."""
    bins = in_use(packing)
    shortest, odd = len(bins) + 1, 0
    while shortest >= _MIN_MERGE:
        shortest, odd = shortest >> 1, odd | (shortest & 1)
    comparisons = pieces = 0
    end = len(bins)
    while end > 1:
        start = end - 2
        if bins[start].fullness == bins[end - 1].fullness:
            start = count_fuller(bins[:start], bins[start].fullness, False)
        else:
            while start and bins[start - 1].fullness != bins[start].fullness:
                start -= 1
        run = end - start
        padded = max(run, min(end, shortest + odd))
        extra = _insertions(padded) - _insertions(run) - (padded - run) + _MERGE_COMPARISONS
        comparisons += extra
        pieces += extra * bins[end - 1 - padded // 2].pieces
        end -= padded
    reads = READS_PER_COMPARISON * reversals
    count_passes(work, packing, reads)
    count_reads(work, reads * comparisons, reads * pieces)
    count_reads(work, reversals * 2 * len(bins), reversals * len(bins) ** 2 // _SHIFTS_PER_READ)


@inlined
def finish(model: Model, packing: Packing) -> float:
    """Return the objective of a result, which the JAR checks, evaluates and stores."""
    objective = score(model.capacity, packing)
    count_passes(model.work, packing, 5)
    count_copies(model.work, packing, 1 + (objective < model.record[0]))
    model.record[0] = min(model.record[0], objective)
    return objective


@lean
def counted_copy(work: Work, source: Packing, target: Packing) -> None:
    count_copies(work, source, 1)
    copy_packing(source, target)


@lean
def counted_comparison(
    work: Work, sizes: NDArray[np.float64], one: Packing, other: Packing
) -> bool:
    """Whether the same sizes lie in the same places. The JAR stops at the first difference."""
    used = len(in_use(one))
    if used != len(in_use(other)):
        return False
    alike = alike_bins(sizes, one, other)
    reads = (READS_PER_COMPARISON + 2) * min(alike + 1, used)
    count_reads(work, reads, reads * len(sizes) // used)
    return alike == used
