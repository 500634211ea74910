"""The Bin Packing heuristics that swap and split, and the kernel that applies any to one parent."""

import numpy as np

from hyflex_bridge.domains.bin_packing.packing import (
    NONE,
    Model,
    Packing,
    append,
    copy_packing,
    count_fuller,
    fullness_around,
    in_use,
    open_bin,
    position_of,
    remove,
    settle,
    settle_both,
    turn_ties,
)
from hyflex_bridge.domains.bin_packing.repacking import repack
from hyflex_bridge.domains.bin_packing.work import (
    count_copies,
    count_passes,
    count_reversals,
    count_sorts,
    finish,
)
from hyflex_bridge.domains.java_random import next_double, next_int
from hyflex_bridge.lean import inlined, lean

SWAP, REPACK_FULLEST, REPACK_EMPTIEST, REPACK_LOWEST, DRAIN_LOWEST, SPLIT, CLIMB = range(7)
EXON_SHUFFLE = 7

BINS_PER_REPEAT = 3


@inlined
def _draw_pair(model: Model) -> tuple[int, int]:
    """Two pieces of different sizes."""
    one = other = model.deck[next_int(model.rng, len(model.deck))]
    while model.sizes[one] == model.sizes[other]:
        other = model.deck[next_int(model.rng, len(model.deck))]
    return one, other


@inlined
def _swap(model: Model, packing: Packing, climbing: bool) -> None:
    """Swap two random pieces. One that does not fit into the other's bin gets a new bin.

    When ``climbing``, both must fit, and the larger must go to a bin at least as full.
    """
    sizes = model.sizes
    one, other = _draw_pair(model)
    small, large = (one, other) if sizes[one] < sizes[other] else (other, one)
    gainer_full = fullness_around(model, packing, small)
    fits = gainer_full - sizes[small] + sizes[large] <= model.capacity
    if climbing and not fits:
        return
    loser_full = fullness_around(model, packing, large)
    if climbing and gainer_full < loser_full:
        return
    gainer, loser = (
        position_of(packing, small, gainer_full),
        position_of(packing, large, loser_full),
    )
    remove(packing, gainer, small)
    remove(packing, loser, large)
    if gainer == loser and large == other:  # the JAR then places it last, with the room for it
        append(packing, loser, small)
        append(packing, gainer, large)
        fits = True
    else:
        if fits:
            append(packing, gainer, large)
        append(packing, loser, small)
    settle_both(sizes, packing, gainer, loser, False)
    if not fits:
        fresh = open_bin(packing)
        append(packing, fresh, large)
        settle(sizes, packing, fresh, False)


@inlined
def _trade(model: Model, packing: Packing, position: int, size: float) -> tuple[int, int]:
    """What a bin gives for a piece of this size: one smaller piece, or else two, or nothing.

    Of single pieces the first largest that makes room wins; of pairs, the last that does.
    """
    sizes, links = model.sizes, packing.links
    first, fullness = packing.bins[position].first, packing.bins[position].fullness
    one = other = np.int32(NONE)
    largest, piece = 0.0, first
    while piece != NONE:
        if largest < sizes[piece] < size and fullness - sizes[piece] + size <= model.capacity:
            largest, one = sizes[piece], piece
        piece = links[piece].next
    piece = first
    while piece != NONE and largest == 0:
        partner = first
        while partner != piece:
            if (
                sizes[piece] + sizes[partner] < size
                and fullness - sizes[piece] - sizes[partner] + size <= model.capacity
            ):
                one, other = piece, partner
            partner = links[partner].next
        piece = links[piece].next
    return one, other  # type: ignore[return-value]


@inlined
def _stored_at(packing: Packing, position: int, turned: bool) -> int:
    """Where the bin of this position is stored, if runs of equally full bins are ``turned``."""
    if not turned:
        return position
    bins, fullness = in_use(packing), packing.bins[position].fullness
    return count_fuller(bins, fullness, False) + count_fuller(bins, fullness, True) - 1 - position


@inlined
def _drain_lowest(model: Model, packing: Packing, turned: bool) -> None:
    """Trade the largest piece of the lowest bin for less, with a random bin."""
    used = packing.summary[0].used
    lowest = _stored_at(packing, used - 1, turned)
    largest = piece = packing.bins[lowest].first
    while piece != NONE:
        if model.sizes[piece] > model.sizes[largest]:
            largest = piece
        piece = packing.links[piece].next
    remove(packing, lowest, largest)
    drawn = 0
    while drawn == 0:
        drawn = next_int(model.rng, used + 1)  # counts from the lowest bin; the last is empty
    if drawn < used and packing.bins[used - 1 - drawn].fullness != model.capacity:
        partner = _stored_at(packing, used - 1 - drawn, turned)
        one, other = _trade(model, packing, partner, model.sizes[largest])
        if one != NONE:
            for piece in (one, other):
                if piece != NONE:
                    remove(packing, partner, piece)
                    append(packing, lowest, piece)
            append(packing, partner, largest)
            settle_both(model.sizes, packing, lowest, partner, turned)
            return
    append(packing, lowest, largest)
    settle(model.sizes, packing, lowest, turned)


@inlined
def _split(model: Model, packing: Packing) -> None:
    """Halve a bin that has at least the mean number of pieces, chosen by its free room."""
    bins, room = in_use(packing), model.sums
    if len(bins) == len(model.sizes):
        return
    many = -(-len(model.sizes) // len(bins))
    total = 0.0
    full = count_fuller(bins, model.capacity, True)
    for position in range(full, len(bins)):
        total += (model.capacity - bins[position].fullness) * (bins[position].pieces >= many)
        room[position] = total
    spin = next_double(model.rng) * total
    chosen = full if spin else 0
    while (spin and room[chosen] < spin) or bins[chosen].pieces < many:
        chosen += 1
    pieces, fresh = bins[chosen].pieces, open_bin(packing)
    for moved in range(pieces // 2):
        piece = bins[chosen].first
        for _ in range(next_int(model.rng, pieces - moved)):
            piece = packing.links[piece].next
        remove(packing, chosen, piece)
        append(packing, fresh, piece)
    settle(model.sizes, packing, chosen, False)
    settle(model.sizes, packing, fresh, False)


@lean
def mutate(model: Model, heuristic: int, repeats: int, parent: Packing, packing: Packing) -> float:
    """Copy the parent into ``packing``, apply a heuristic, and return the objective."""
    work = model.work
    count_copies(work, parent, 1 + (heuristic == EXON_SHUFFLE))
    copy_packing(parent, packing)
    if heuristic in (REPACK_FULLEST, REPACK_EMPTIEST):
        repack(model, packing, BINS_PER_REPEAT * repeats, heuristic == REPACK_FULLEST)
        count_sorts(work, packing, 0, BINS_PER_REPEAT * repeats)
    elif heuristic == DRAIN_LOWEST:
        repeats *= packing.summary[0].used > 1  # or else there is no bin to trade with
        # Each repeat of the JAR's turns every tie over. Only the parity of that matters.
        for repeat in range(repeats):
            _drain_lowest(model, packing, repeat % 2 == 1)
        if repeats % 2:
            turn_ties(in_use(packing))
        count_reversals(work, packing, repeats)
    else:
        for _ in range(repeats):
            if heuristic == REPACK_LOWEST:
                repack(model, packing, 1, False)
            elif heuristic == SPLIT:
                _split(model, packing)
            elif heuristic in (SWAP, CLIMB) and model.varied:
                _swap(model, packing, heuristic == CLIMB)
        if heuristic != EXON_SHUFFLE:
            # Few of the climbing swaps are made. All but repacking first search the bins.
            count_sorts(work, packing, repeats, 0 if heuristic == CLIMB else 2 * repeats)
            count_passes(work, packing, 0 if heuristic == REPACK_LOWEST else repeats)
    count_sorts(work, packing, 1, 0)
    return finish(model, packing)
