"""The eleven MAX-SAT heuristics. Each draws its random numbers in the JAR's order."""

from typing import NamedTuple

import numpy as np

from hyflex_bridge.domains.java_random import JavaRandom, next_boolean, next_double, next_int
from hyflex_bridge.domains.sat.assignment import (
    Assignment,
    Formula,
    Indices,
    Numbers,
    breaks,
    draw_broken,
    flip,
    row,
    settle,
)
from hyflex_bridge.domains.sat.work import SEARCHED, Effort, Tally
from hyflex_bridge.lean import copy_items, inlined, inner, lean, signed

GSAT, HSAT, WALKSAT, RANDOM_WALK, RANDOM_FLIP, NOVELTY = range(6)
REINITIALISE, CLIMB_BROKEN, CLIMB_ANY, TWO_POINT, ONE_POINT = range(6, 11)

NOVELTY_NOISE = 0.7


class Search(NamedTuple):
    """The random stream, scratch room for any list of variables, and the twin's counts of work."""

    rng: JavaRandom
    scores: Numbers
    chosen: Numbers
    tally: Tally


@inlined
def _lowest(scores: Numbers) -> int:
    lowest: int = scores[0]
    for i in range(len(scores)):
        lowest = min(lowest, scores[i])
    return lowest


@inlined
def _count(scores: Numbers, score: int) -> int:
    count = 0
    for i in range(len(scores)):
        count += scores[i] == score
    return count


@inner
def _draw_among(rng: JavaRandom, scores: Numbers, score: int) -> int:
    """A random one of the positions that hold the score."""
    skip = next_int(rng, _count(scores, score))
    for position in range(len(scores)):
        if scores[position] == score:
            if skip == 0:
                break
            skip -= 1
    return position


@inlined
def _oldest_cheapest(state: Assignment) -> int:
    lowest, oldest, chosen = _lowest(state.cost), -1, 0
    for variable in range(len(state.cost)):
        if state.cost[variable] == lowest and state.age[variable] > oldest:
            oldest, chosen = state.age[variable], variable
    return chosen


@inlined
def _novelty(state: Assignment, search: Search, clause: Indices) -> int:
    """The position of the cheapest flip; but if that is the youngest, mostly the runner-up's."""
    rng, costs = search.rng, search.scores[: len(clause)]
    youngest = state.age[clause[0]]
    for position, variable in enumerate(clause):
        costs[position] = state.cost[variable]
        youngest = min(youngest, state.age[variable])
    lowest = _lowest(costs)
    best = _draw_among(rng, costs, lowest)
    if state.age[clause[best]] != youngest or next_double(rng) > NOVELTY_NOISE or len(clause) == 1:
        return best
    if _count(costs, lowest) == 1:
        costs[best] = np.iinfo(np.int32).max
        lowest = _lowest(costs)
    other = best
    while other == best:
        other = _draw_among(rng, costs, lowest)
    return other


@inlined
def _choose_in_broken(
    formula: Formula, state: Assignment, search: Search, heuristic: int
) -> tuple[int, int]:
    """A variable of a random broken clause, and how many flips the JAR scores to choose it."""
    clause = row(formula.written, draw_broken(state, search.rng))
    if heuristic == WALKSAT:
        damage = search.scores[: len(clause)]
        for i, variable in enumerate(clause):
            damage[i] = breaks(formula, state, variable)
        position = _draw_among(search.rng, damage, _lowest(damage))
        scored = len(clause)
        search.tally.work[SEARCHED] += len(clause) * len(state.support) * (state.objective[0] + 1)
    elif heuristic == NOVELTY:
        position, scored = _novelty(state, search, clause), len(clause)
    else:
        position, scored = next_int(search.rng, len(clause)), 0
    return signed(clause[position]), scored


@inlined
def _flip_repeatedly(
    formula: Formula, state: Assignment, search: Search, heuristic: int, repeats: int
) -> Effort:
    """Make the flips, and return what the JAR would do in the whole call.

    The mutations keep each flip that they choose, and the climbers each that does no harm.
    """
    climbs = signed(heuristic >= CLIMB_BROKEN)
    listings = scored = tested = 0
    for _ in range(repeats):
        scored += len(state.value) if heuristic <= HSAT else 0
        if heuristic == GSAT:
            variable = _draw_among(search.rng, state.cost, _lowest(state.cost))
        elif heuristic == HSAT:
            variable = _oldest_cheapest(state)
        elif heuristic in (RANDOM_FLIP, CLIMB_ANY):
            variable = next_int(search.rng, len(state.value))
        elif state.objective[0]:
            variable, candidates = _choose_in_broken(formula, state, search, heuristic)
            listings, scored = listings + 1, scored + candidates
        else:
            listings += 1
            break
        tested += climbs
        if not climbs or state.cost[variable] <= 0:
            flip(formula, state, variable)
    scorings = 2 * scored if heuristic == WALKSAT else scored  # before the flip, and after
    return Effort((2 + climbs + tested, listings, scorings), scored + tested, 2)


@inlined
def _reinitialise(formula: Formula, state: Assignment, search: Search, count: int) -> None:
    """Draw some distinct variables, and then toss a coin for each."""
    taken, chosen = search.scores, search.chosen
    for variable in range(len(state.value)):
        taken[variable] = 0
    found = searched = 0
    while found < count:
        variable = chosen[found] = next_int(search.rng, len(state.value))
        searched += found >> taken[variable]  # a repeat turns up half way, on average
        found += 1 - taken[variable]
        taken[variable] = 1
    search.tally.work[SEARCHED] += searched
    for i in range(count):
        if next_boolean(search.rng):
            flip(formula, state, np.int64(chosen[i]))  # type: ignore[arg-type]


@inlined
def _finish(formula: Formula, state: Assignment, search: Search, effort: Effort) -> float:
    """Age the variables, and count the JAR's work."""
    for variable in range(len(state.age)):
        state.age[variable] += 1
    return settle(formula, state, search.tally, effort)


@lean
def mutate(
    formula: Formula,
    search: Search,
    heuristic: int,
    amount: int,
    parent: Numbers,
    state: Assignment,
) -> float:
    """Copy the parent's memory into ``state``, apply a heuristic, and return the objective.

    ``amount`` is the number of repeats, or of variables to reinitialise. A solution that
    breaks no clause only grows older, as does any under a crossover.
    """
    copy_items(parent, state.memory)
    # A test for 0 comes first, and the result last. A crossover makes a copy in place of the test.
    effort = Effort((2, 0, 0), 0, 2) if heuristic < TWO_POINT else Effort((1, 0, 0), 0, 3)
    if state.objective[0]:
        if heuristic == REINITIALISE:
            _reinitialise(formula, state, search, amount)
        elif heuristic < TWO_POINT:
            effort = _flip_repeatedly(formula, state, search, heuristic, amount)
    return _finish(formula, state, search, effort)


@lean
def recombine(
    formula: Formula,
    search: Search,
    heuristic: int,
    parent: Numbers,
    donor: Assignment,
    child: Assignment,
) -> float:
    """Copy the parent's memory, and take a stretch of values and ages from the donor."""
    copy_items(parent, child.memory)
    size = len(child.value)
    one = next_int(search.rng, size)
    other = next_int(search.rng, size) if heuristic == TWO_POINT else size
    for variable in range(min(one, other), max(one, other)):
        if child.value[variable] != donor.value[variable]:
            flip(formula, child, variable)
        child.age[variable] = donor.age[variable]
    return _finish(formula, child, search, Effort((1, 0, 0), 0, 3))
