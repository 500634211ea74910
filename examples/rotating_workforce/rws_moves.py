"""The penalty of a schedule and the moves that lower it, compiled with Numba.

A schedule is one cycle of days, each 0 for a day off or the number of a shift. Every move
exchanges days that fall on the same weekday, so the staffing requirements always hold.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from rws_instance import OFF, Instance

from hyflex_bridge.kernel import kernel

type Days = NDArray[np.uint8]
type Numbers = NDArray[np.int64]

_TRIES_PER_SCAN = 200


class Rules(NamedTuple):
    """An instance as arrays.

    Attributes
    ----------
    limits
        The least and most days in a block: for days off, for each shift, and last for work.
    forbidden
        For any three days in a row, the forbidden sequences that end on the third.
    reach
        How many days before it a day's penalty can depend on.
    """

    week: int
    limits: Numbers
    forbidden: Numbers
    reach: int


def rules_of(instance: Instance) -> Rules:
    names = [OFF, *(shift.name for shift in instance.shifts)]
    blocks = [instance.off_block, *(shift.block for shift in instance.shifts), instance.work_block]
    limits = np.array(blocks, np.int64)
    limits[:, 1] = np.minimum(limits[:, 1], instance.week * instance.employees)
    forbidden = np.zeros((len(names),) * 3, np.int64)
    for sequence in instance.forbidden:
        forbidden[(..., *map(names.index, sequence))] += 1
    return Rules(instance.week, limits, forbidden, max(int(limits[:, 1].max()), 2))


@kernel
def penalty(days: Days, rules: Rules, first: int, count: int) -> int:
    """The violations charged to ``count`` days from ``first``.

    A day is charged for a forbidden sequence that ends on it, for making a block too long, and
    for the days missing from a block that ended the day before.
    """
    _, limits, forbidden, reach = rules
    total = run = working = earlier = last = 0
    i = (first - reach) % len(days)
    for step in range(-reach, count):
        today = int(days[i])
        charge = forbidden[earlier, last, today]
        if today != last:
            charge += max(limits[last, 0] - run, 0)
            run = 0
            if today == 0:
                charge += max(limits[-1, 0] - working, 0)
        run += 1
        working = working + 1 if today else 0
        if step >= 0:
            total += charge + (run > limits[today, 1]) + (working > limits[-1, 1])
        earlier, last = last, today
        i = i + 1 if i + 1 < len(days) else 0
    return total


@kernel
def conflicts(days: Days, rules: Rules) -> Numbers:
    """The days that are charged for a violation."""
    found = np.empty(len(days), np.int64)
    count = 0
    for monday in range(0, len(days), rules.week):
        if penalty(days, rules, monday, rules.week):
            for day in range(monday, monday + rules.week):
                found[count] = day
                count += penalty(days, rules, day, 1) > 0
    return found[:count]


@kernel
def exchange(days: Days, a: int, b: int, length: int) -> None:
    """Swap two stretches of at most a week. The same call undoes it."""
    for step in range(length):
        i, j = (a + step) % len(days), (b + step) % len(days)
        days[i], days[j] = days[j], days[i]


@kernel
def _around(days: Days, rules: Rules, a: int, b: int, length: int) -> int:
    """The part of the penalty that an exchange can alter, with no day counted twice."""
    span, gap = length + rules.reach, (b - a) % len(days)
    return penalty(days, rules, a, min(span, gap)) + penalty(
        days, rules, b, min(span, len(days) - gap)
    )


@kernel
def anneal(days: Days, rules: Rules, rng: Generator, tries: int, temperature: float) -> int:
    """Try random exchanges at violations, keep the best schedule met, and return its penalty.

    At temperature 0 it takes only the exchanges that do no harm.
    """
    week, weeks = rules.week, len(days) // rules.week
    walk = days.copy()
    value = best = penalty(days, rules, 0, len(days))
    spots = conflicts(walk, rules)
    for attempt in range(1, tries + 1):
        if value == 0 or weeks == 1:
            break
        if attempt % _TRIES_PER_SCAN == 0:
            spots = conflicts(walk, rules)
        length = 1 + int(rng.random() * week)
        if rng.random() < 0.7:
            a = spots[int(rng.random() * len(spots))] + 1 - int(rng.random() * (length + 4))
        else:  # a move elsewhere can make room for a repair
            a = int(rng.random() * len(days))
        b = a + week * (1 + int(rng.random() * (weeks - 1)))
        change = -_around(walk, rules, a, b, length)
        exchange(walk, a, b, length)
        change += _around(walk, rules, a, b, length)
        if change > 0 and (temperature == 0 or rng.random() > math.exp(-change / temperature)):
            exchange(walk, a, b, length)
            continue
        value += change
        if value <= best:
            best = value
            for day in range(len(days)):
                days[day] = walk[day]
    return best


@kernel
def rebuild(days: Days, rules: Rules, weeks: Numbers) -> None:
    """Deal these weeks' shifts out again: weekday by weekday, each takes the best one left."""
    for weekday in range(rules.week):
        for turn in range(len(weeks)):
            here = weeks[turn] * rules.week + weekday
            chosen, lowest, tried = here, 1 << 62, 0
            for other in range(turn, len(weeks)):
                there = weeks[other] * rules.week + weekday
                if not tried >> days[there] & 1:
                    tried |= 1 << days[there]
                    exchange(days, here, there, 1)
                    charge = penalty(days, rules, here, 1)
                    exchange(days, here, there, 1)
                    if charge < lowest:
                        chosen, lowest = there, charge
            exchange(days, here, chosen, 1)
