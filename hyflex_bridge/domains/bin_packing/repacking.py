"""The heuristics that place loose pieces: construction, ruin and recreate, and the crossover."""

import numpy as np

from hyflex_bridge.domains.bin_packing.packing import (
    NONE,
    Model,
    Packing,
    append,
    count_fuller,
    exchange,
    in_use,
    open_bin,
    settle,
    turn_ties,
)
from hyflex_bridge.domains.bin_packing.work import (
    LOOKUPS,
    count_copies,
    count_reads,
    count_reversals,
    count_sorts,
    finish,
)
from hyflex_bridge.domains.java_random import shuffle
from hyflex_bridge.lean import copy_items, inlined, inner, lean

_SHUFFLED_SORT = 6
"""About how many comparisons a bin takes part in when all are out of order."""


@lean
def first_fit(model: Model, packing: Packing) -> float:
    """Shuffle the deck, and put each piece into the first bin that has room."""
    deck, lowest, first = model.deck, model.sums, model.marks
    shuffle(model.rng, deck)
    for i in range(len(deck) // 2):
        deck[i], deck[-1 - i] = deck[-1 - i], deck[i]
    # A binary tree over the bins, in which each node holds the lowest fullness beneath it.
    leaves = len(lowest) // 2
    lowest.fill(0.0)
    packing.summary[0].used = 0
    tried = weighed = 0
    for placed, piece in enumerate(deck):
        node = 1
        while node < leaves:
            node = 2 * node + (model.sizes[piece] > model.capacity - lowest[2 * node])
        if lowest[node] == 0:
            open_bin(packing)
        tried += node - leaves + 1
        weighed += (node - leaves + 1) * placed // packing.summary[0].used
        append(packing, node - leaves, piece)
        lowest[node] += model.sizes[piece]
        while node > 1:
            node >>= 1
            lowest[node] = min(lowest[2 * node], lowest[2 * node + 1])
    used = packing.summary[0].used
    for position in range(used):
        first[position] = packing.bins[position].first
    packing.summary[0].used = 0
    for position in range(used):
        packing.bins[open_bin(packing)].first = first[position]
        settle(model.sizes, packing, position, False)
    count_reads(model.work, tried, weighed)
    count_sorts(model.work, packing, _SHUFFLED_SORT, 0)
    return finish(model, packing)


@inlined
def _loosen(model: Model, count: int, piece: int) -> int:
    """Add a piece to the ``count`` loose ones, which stay stably sorted, largest first."""
    loose, low, high = model.loose, 0, count
    while low < high:
        middle = (low + high) >> 1
        ahead = model.sizes[loose[middle]] >= model.sizes[piece]
        low, high = (middle + 1, high) if ahead else (low, middle)
    copy_items(loose[low:count], loose[low + 1 :])
    loose[low] = piece
    return count + 1


@inner
def _best_fit(model: Model, packing: Packing, count: int) -> None:
    """Put each loose piece into the fullest bin that has room.

    The JAR sorts only afterwards, so equally full bins rank as they stood at the start.
    """
    bins, rank = packing.bins, model.marks
    for position in range(packing.summary[0].used):
        rank[bins[position].first] = position
    count_reads(model.work, 0, count * len(model.sizes) - count * (count + 1) // 2)
    for piece in model.loose[:count]:
        count_reads(model.work, packing.summary[0].used + 1, 0)
        position = count_fuller(in_use(packing), model.capacity - model.sizes[piece], False)
        if position == packing.summary[0].used:
            rank[piece] = open_bin(packing)
        append(packing, position, piece)
        position = settle(model.sizes, packing, position, False)
        while (
            position > 0
            and bins[position - 1].fullness == bins[position].fullness
            and rank[bins[position - 1].first] > rank[bins[position].first]
        ):
            exchange(bins, position - 1, position)
            position -= 1


@inner
def repack(model: Model, packing: Packing, ruined: int, fullest: bool) -> None:
    """Empty some of the fullest or of the emptiest bins, and place their pieces by best fit."""
    bins = in_use(packing)
    ruined = min(ruined, len(bins))
    if not fullest:
        count_sorts(model.work, packing, 1, 0)
        count_reversals(model.work, packing, 1)
    count = 0
    for i in range(ruined):
        piece = bins[i if fullest else len(bins) - 1 - i].first
        while piece != NONE:
            count = _loosen(model, count, piece)
            piece = packing.links[piece].next
    packing.summary[0].used -= ruined
    if fullest:
        copy_items(bins[ruined:], bins)
    else:
        turn_ties(in_use(packing))
    _best_fit(model, packing, count)


@inlined
def _inherit(model: Model, parent: Packing, position: int, child: Packing, packed: int) -> int:
    """Give the child a parent's bin, unless it has one of its pieces. Return how many it has.

    A packed piece is marked with its place in line. The JAR seeks each in the bin, in that order.
    """
    piece, earliest = parent.bins[position].first, packed + 1
    while piece != NONE:
        if model.marks[piece]:
            earliest = min(earliest, model.marks[piece])
        piece = parent.links[piece].next
    count_reads(model.work, earliest, earliest * parent.bins[position].pieces)
    if earliest <= packed:
        return packed
    child.bins[open_bin(child)] = parent.bins[position]
    piece = parent.bins[position].first
    while piece != NONE:
        model.marks[piece] = packed = packed + 1
        child.links[piece] = parent.links[piece]
        piece = parent.links[piece].next
    return packed


@lean
def exon_shuffle(model: Model, first: Packing, second: Packing, child: Packing) -> float:
    """Take the parents' bins, fullest first, that share no piece; place the rest by best fit."""
    model.marks.fill(0)
    child.summary[0].used, child.summary[0].objective = 0, np.nan
    ones, others = in_use(first), in_use(second)
    count = packed = lookups = 0
    for inheriting in (True, False):
        i = j = 0
        while i < len(ones) or j < len(others):
            if j == len(others) or (i < len(ones) and ones[i].fullness >= others[j].fullness):
                parent, position, i = first, i, i + 1
            else:
                parent, position, j = second, j, j + 1
            if inheriting:
                packed = _inherit(model, parent, position, child, packed)
                continue
            piece = parent.bins[position].first
            while piece != NONE:
                if not model.marks[piece]:
                    model.marks[piece] = packed + count + 1
                    count = _loosen(model, count, piece)
                lookups += model.marks[piece]
                piece = parent.links[piece].next
    _best_fit(model, child, count)
    model.work[LOOKUPS] += lookups
    for parent in (first, second):
        count_copies(model.work, parent, 1)
        count_sorts(model.work, parent, 2, 0)  # one pass finds its run, and one merges the two
    count_sorts(model.work, child, 1, 0)
    return finish(model, child)
