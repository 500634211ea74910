"""Local search by reinsertion. Many jobs are screened at once, one in each lane."""

import numpy as np

from hyflex_bridge.domains.flow_shop.construction import best_place
from hyflex_bridge.domains.flow_shop.schedule import (
    DONE,
    LANES,
    ORIGIN,
    Times,
    build,
    insert,
    insertion_spans,
    remove,
    span_of,
)
from hyflex_bridge.domains.lanes import (
    first_lane,
    load,
    lowest,
    maximum,
    put,
    select,
    spread,
    store,
)
from hyflex_bridge.domains.permutation_moves import Order
from hyflex_bridge.lean import inlined, inner, lean, signed

_OWN, _HEAD = range(2)
"""The scratch rows of `_screen`: the lanes' own jobs, and the schedules without them."""


@lean
def search(
    times: Times,
    table: Times,
    scratch: Times,
    order: Order,
    places: Order,
    greedy: bool,
    restart: bool,
) -> tuple[float, int]:
    """Reinsert the job at each of the places in turn, if that improves.

    Parameters
    ----------
    scratch
        Of shape ``(2, machines, LANES)``.
    greedy
        Take the first place that improves, not the best.
    restart
        Go back to the first of the places after each improvement.

    Returns
    -------
    The makespan, and how many reinsertions a search that takes one job at a time would try.
    """
    build(times, table, order, len(order))
    turn, tried = 0, len(places)
    while turn < len(places):
        batch = places[turn : turn + LANES]
        improving = _screen(times, table, scratch, order, batch)
        if not improving:
            turn += LANES
            continue
        turn += first_lane(improving)
        _reinsert(times, table, order, signed(places[turn]), greedy)
        tried += turn + 1 if restart else 0
        turn = 0 if restart else turn + 1
        # Improvements come in streaks, and one job is tried sooner than a batch.
        while not restart and turn < len(places):
            turn += 1
            if not _reinsert(times, table, order, signed(places[turn - 1]), greedy):
                break
    return float(span_of(table, len(order))), tried


@inner
def _reinsert(times: Times, table: Times, order: Order, place: int, greedy: bool) -> bool:
    """Move the job at a place if that shortens the makespan, and say whether it did."""
    job, rest = signed(order[place]), len(order) - 1
    old = span_of(table, rest + 1)
    remove(times, table, order, rest + 1, place)
    if greedy:
        for start in range(0, rest + 1, LANES):
            improving = insertion_spans(times, table, rest, job, start) < old
            if improving:
                place = start + first_lane(improving)
                break
    else:
        best, span = best_place(times, table, rest, job)
        place = best if span < old else place
    insert(times, table, order, rest, job, place)
    return span_of(table, rest + 1) < old


@inner
def _screen(times: Times, table: Times, scratch: Times, order: Order, places: Order) -> int:
    """A mask whose first lane is the first of the places whose job can move with gain."""
    improving = 0
    for side in range(2):
        improving = _screen_side(times, table, scratch, order, places, side, improving)
    return improving


@inlined
def _screen_side(
    times: Times,
    table: Times,
    scratch: Times,
    order: Order,
    places: Order,
    side: int,
    improving: int,
) -> int:
    """Add to the mask the jobs that gain by a move towards the end of one side.

    Each lane schedules the jobs again without its own, and tries that one after each. The tails
    from there on are those of the table, and the same for all lanes.
    """
    jobs, machines = times.shape[1:]
    zeros = load(table, (0, DONE, 0, 0), LANES)
    taken = spread(jobs, zeros)
    for lane in range(first_lane(improving) if improving else len(places)):
        place = signed(places[lane])
        taken = put(taken, lane, jobs - 1 - place if side else place)
        for machine in range(machines):
            scratch[_OWN, machine, lane] = times[side, order[place], machine]
    first = signed(lowest(taken))
    for machine in range(machines):
        head = spread(table[side, DONE, machine + 1, ORIGIN + first], zeros)
        store(scratch, (_HEAD, machine, 0), head)
    old = span_of(table, jobs)
    for place in range(first, jobs):
        if improving & 1:
            break
        job = order[jobs - 1 - place if side else place]
        rest = np.uint32(ORIGIN + jobs - 1 - place)
        skipped = taken == place
        head = done = span = zeros
        for machine in range(machines):
            head = maximum(head, load(scratch, (_HEAD, machine, 0), LANES))
            head = select(skipped, head, head + times[side, job, machine])
            store(scratch, (_HEAD, machine, 0), head)
            done = maximum(done, head) + load(scratch, (_OWN, machine, 0), LANES)
            span = maximum(span, done + table[1 - side, DONE, np.uint32(machines - machine), rest])
        improving |= (span < old) & (taken < place)
    return improving
