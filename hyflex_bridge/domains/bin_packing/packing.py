"""A packing whose bins stay sorted, fullest first, so that a change moves only the changed bin.

The JAR sorts all bins after each move, and its sort is stable. So the order among equally full
bins is part of a solution: a bin that loses weight comes before its new equals, and one that
gains weight comes after them.

A bin's pieces form a linked list, and its first piece serves as the bin's name.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.java_random import JavaRandom
from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import copy_items, inlined, inner, view

Numbers = NDArray[np.int32]

NONE = -1

BIN = np.dtype([("fullness", "f8"), ("first", "i4"), ("pieces", "i4")], align=True)
LINK = np.dtype([("next", "i4"), ("first", "i4")], align=True)
SUMMARY = np.dtype([("used", "i8"), ("objective", "f8")], align=True)


class Packing(NamedTuple):
    """One solution.

    Attributes
    ----------
    summary
        One record: the bins in use, and the objective, which is NaN from a change until `score`.
    bins
        The bins in use, in order. The JAR's one empty bin, which follows them, is not stored.
    links
        By piece, the next piece and the first piece of its bin.
    """

    summary: NDArray[np.void]
    bins: NDArray[np.void]
    links: NDArray[np.void]


class Model(NamedTuple):
    """The instance, and what the slots share.

    Attributes
    ----------
    deck
        The pieces, as the constructions so far have shuffled them. Swaps draw from it.
    varied
        Whether any two sizes differ.
    loose, marks, sums
        Scratch room: pieces waiting for a bin, a number for each piece, and running totals.
    work, record
        The counts of the JAR's work, and the lowest objective so far, on which they depend.
    """

    capacity: float
    sizes: NDArray[np.float64]
    varied: bool
    rng: JavaRandom
    deck: Numbers
    loose: Numbers
    marks: Numbers
    sums: NDArray[np.float64]
    work: Work
    record: NDArray[np.float64]


def blank(pieces: int) -> Packing:
    return Packing(np.zeros(1, SUMMARY), np.zeros(pieces, BIN), np.zeros(pieces, LINK))


@view
def in_use(packing: Packing) -> NDArray[np.void]:
    return packing.bins[: packing.summary[0].used]


@inner
def copy_packing(source: Packing, target: Packing) -> None:
    copy_items(in_use(source), target.bins)
    copy_items(source.links, target.links)
    copy_items(source.summary, target.summary)


@inlined
def alike_bins(sizes: NDArray[np.float64], one: Packing, other: Packing) -> int:
    """How many of the first bins hold the same sizes in the same order, whichever the pieces."""
    for position in range(one.summary[0].used):
        if one.bins[position].pieces != other.bins[position].pieces:
            return position
        piece, counterpart = one.bins[position].first, other.bins[position].first
        while piece != NONE:
            if sizes[piece] != sizes[counterpart]:
                return position
            piece, counterpart = one.links[piece].next, other.links[counterpart].next
    return len(in_use(one))


@inner
def count_fuller(bins: NDArray[np.void], fullness: float, or_equal: bool) -> int:
    """How many of these sorted bins are fuller than that."""
    low, high = 0, len(bins)
    while low < high:
        middle = (low + high) >> 1
        ahead = (bins[middle].fullness > fullness) | (
            or_equal & (bins[middle].fullness == fullness)
        )
        low, high = (middle + 1, high) if ahead else (low, middle)
    return low


@inlined
def fullness_around(model: Model, packing: Packing, piece: int) -> float:
    """The fullness of the bin that holds the piece."""
    fullness = 0.0
    member = packing.links[piece].first
    while member != NONE:
        fullness += model.sizes[member]
        member = packing.links[member].next
    return fullness


@inlined
def position_of(packing: Packing, piece: int, fullness: float) -> int:
    """Where the bin is that holds the piece, given its fullness."""
    position = count_fuller(in_use(packing), fullness, False)
    while packing.bins[position].first != packing.links[piece].first:
        position += 1
    return position


@inner
def append(packing: Packing, position: int, piece: int) -> None:
    """Put a loose piece last in a bin, which must then `settle`."""
    links, last = packing.links, packing.bins[position].first
    links[piece].next = NONE
    if last == NONE:
        packing.bins[position].first = piece
        return
    while links[last].next != NONE:
        last = links[last].next
    links[last].next = piece


@inner
def remove(packing: Packing, position: int, piece: int) -> None:
    """Take a piece out of its bin, which must then `settle`."""
    links, before = packing.links, packing.bins[position].first
    if before == piece:
        packing.bins[position].first = links[piece].next
        return
    while links[before].next != piece:
        before = links[before].next
    links[before].next = links[piece].next


@inlined
def open_bin(packing: Packing) -> int:
    """Add an empty bin at the end, to be filled and settled. Return its position."""
    position: int = packing.summary[0].used
    packing.summary[0].used += 1
    packing.bins[position].fullness = 0.0
    packing.bins[position].first = NONE
    return position


@inner
def settle(sizes: NDArray[np.float64], packing: Packing, position: int, turned: bool) -> int:
    """Weigh a changed bin, move it to where a stable sort would, and return that position.

    If ``turned``, each run of equally full bins is stored backwards.
    """
    bins = in_use(packing)
    first = piece = bins[position].first
    fullness, pieces = 0.0, 0
    while piece != NONE:
        fullness += sizes[piece]
        pieces += 1
        packing.links[piece].first = first
        piece = packing.links[piece].next
    place = position
    if fullness != bins[position].fullness:
        packing.summary[0].objective = np.nan
    if fullness > bins[position].fullness:
        place = count_fuller(bins[:position], fullness, not turned)
        copy_items(bins[place:position], bins[place + 1 :])
    elif fullness < bins[position].fullness:
        place += count_fuller(bins[position + 1 :], fullness, turned)
        copy_items(bins[position + 1 :], bins[position:place])
    bins[place].fullness, bins[place].first, bins[place].pieces = fullness, first, pieces
    return place


@inner
def settle_both(
    sizes: NDArray[np.float64], packing: Packing, one: int, other: int, turned: bool
) -> None:
    """Settle two bins. The later goes first, so two that sink to one level keep their order."""
    early, late = min(one, other), max(one, other)
    place = settle(sizes, packing, late, turned)
    if early != late:
        settle(sizes, packing, early + (place <= early), turned)


@inlined
def exchange(bins: NDArray[np.void], one: int, other: int) -> None:
    """Swap two equally full bins."""
    bins[one].first, bins[other].first = bins[other].first, bins[one].first
    bins[one].pieces, bins[other].pieces = bins[other].pieces, bins[one].pieces


@inner
def turn_ties(bins: NDArray[np.void]) -> None:
    """Reverse each run of equally full bins, as reversing all and sorting them again does."""
    start = 0
    while start < len(bins):
        end = start + 1
        while end < len(bins) and bins[end].fullness == bins[start].fullness:
            end += 1
        for offset in range((end - start) >> 1):
            exchange(bins, start + offset, end - 1 - offset)
        start = end


@inner
def score(capacity: float, packing: Packing) -> float:
    """The objective, summed in bin order."""
    summary, bins = packing.summary[0], in_use(packing)
    if np.isnan(summary.objective):
        full = count_fuller(bins, capacity, True)
        total, fullness, square = float(full), capacity, 1.0
        for position in range(full, len(bins)):
            if bins[position].fullness != fullness:
                fullness = bins[position].fullness
                square = (fullness / capacity) * (fullness / capacity)
            total += square
        summary.objective = 1.0 - total / len(bins)
    return summary.objective  # type: ignore[no-any-return]
