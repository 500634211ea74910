"""A truth assignment that knows what each flip would cost, and which clauses are broken."""

from functools import reduce
from operator import xor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.java_random import JavaRandom, next_boolean, next_int
from hyflex_bridge.domains.sat.instance import Instance
from hyflex_bridge.domains.sat.work import Effort, Reading, Tally, count_call
from hyflex_bridge.lean import inlined, inner, lean, view

Indices = NDArray[np.uint32]
Numbers = NDArray[np.int32]


class Lists(NamedTuple):
    """Many lists in one array: list ``i`` is ``items[starts[i] : starts[i + 1]]``."""

    starts: Indices
    items: Indices

    @classmethod
    def of(cls, lists: list[list[int]]) -> Lists:
        items = np.array([*row for row in lists], dtype=np.uint32)
        return cls(np.cumsum([0, *map(len, lists)], dtype=np.uint32), items)


class Formula(NamedTuple):
    """An instance, indexed for flips.

    Attributes
    ----------
    written
        By clause, its variables as the file gives them, repeats included. Draws choose from these.
    distinct
        By clause, its variables once each.
    satisfies
        At ``2 * variable + value``, the clauses which that value satisfies. Clauses with both
        x and not-x are left out, as no flip breaks them.
    reading
        What the JAR would read to evaluate it.
    """

    written: Lists
    distinct: Lists
    satisfies: Lists
    reading: Reading


class Assignment(NamedTuple):
    """One solution. The other fields are views of ``memory``, so one move copies them all.

    Attributes
    ----------
    objective
        One number: the count of broken clauses.
    steps
        One number: the sum of the true variables' slopes in `Reading`.
    value, age, cost
        By variable: 0 or 1; the heuristic calls since its last flip; and what a flip would add
        to the objective.
    support, supporter
        By clause: how many variables satisfy it, and their XOR, which names a lone one.
    broken
        One bit for each clause. It keeps them in file order, which draws depend on.
    """

    memory: Numbers
    broken: NDArray[np.uint64]
    objective: Numbers
    steps: Numbers
    value: Numbers
    age: Numbers
    cost: Numbers
    support: Numbers
    supporter: Indices


def index(instance: Instance) -> tuple[Formula, Assignment]:
    """The indexed formula, and the assignment in which every variable is false."""
    clauses = instance.clauses()
    written = [[abs(literal) - 1 for literal in clause] for clause in clauses]
    distinct = [sorted(set(variables)) for variables in written]
    satisfies: list[list[int]] = [[] for _ in range(2 * instance.variables)]
    falsehood = blank(instance)
    for number, clause in enumerate(clauses):
        literals = set(clause)
        if len(literals) == len(distinct[number]):
            for literal in literals:
                satisfies[2 * (abs(literal) - 1) + (literal > 0)].append(number)
            _enter(falsehood, number, distinct[number], [-x - 1 for x in literals if x < 0])
    lists = Lists.of(written), Lists.of(distinct), Lists.of(satisfies)
    return Formula(*lists, Reading.of(instance)), falsehood


def _enter(state: Assignment, clause: int, variables: list[int], supporters: list[int]) -> None:
    state.support[clause] = len(supporters)
    state.supporter[clause] = reduce(xor, supporters, 0)
    if len(supporters) == 1:
        state.cost[supporters[0]] += 1
    elif not supporters:
        state.broken[clause // 64] |= np.uint64(1 << clause % 64)
        state.objective[0] += 1
        state.cost[variables] -= 1


def blank(instance: Instance) -> Assignment:
    variables, clauses = instance.variables, len(instance.starts) - 1
    ends = np.cumsum([2 * (clauses // 64 + 1), 1, 1, *[variables] * 3, clauses, clauses])
    memory = np.zeros(ends[-1], dtype=np.int32)
    broken, objective, steps, value, age, cost, support, supporter = np.split(memory, ends[:-1])
    bits, names = broken.view(np.uint64), supporter.view(np.uint32)
    return Assignment(memory, bits, objective, steps, value, age, cost, support, names)


@view
def row(lists: Lists, number: int) -> Indices:
    return lists.items[lists.starts[number] : lists.starts[number + 1]]


@inlined
def _toggle(formula: Formula, state: Assignment, clause: int, change: int) -> None:
    """Note that the clause broke (``change`` is 1) or was mended (-1)."""
    state.broken[clause >> 6] ^= np.uint64(1) << np.uint64(clause & 63)
    for variable in row(formula.distinct, clause):
        state.cost[variable] -= change


@inner
def flip(formula: Formula, state: Assignment, variable: int) -> None:
    """Flip a variable, and reset its age."""
    old, cost = state.value[variable], state.cost[variable]
    for clause in row(formula.satisfies, 2 * variable + 1 - old):
        support = state.support[clause]
        if support == 0:
            _toggle(formula, state, clause, -1)
        _charge(state, clause, support, -1)
        state.support[clause] = support + 1
        state.supporter[clause] ^= variable
    for clause in row(formula.satisfies, 2 * variable + old):
        support = state.support[clause] - 1
        state.support[clause] = support
        state.supporter[clause] ^= variable
        _charge(state, clause, support, 1)
        if support == 0:
            _toggle(formula, state, clause, 1)
    state.value[variable] = 1 - old
    state.age[variable] = 0
    state.cost[variable] = -cost
    state.objective[0] += cost
    state.steps[0] += (1 - 2 * old) * formula.reading.slopes[variable]


@inlined
def _charge(state: Assignment, clause: int, support: int, change: int) -> None:
    """Change the cost of a lone supporter. A branch here would be mispredicted half the time."""
    lone = support == 1
    state.cost[state.supporter[clause] * lone] += change * lone


@inlined
def _ones(word: np.uint64) -> int:
    """Count the set bits. LLVM knows this loop, and makes it one instruction."""
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count


@inlined
def draw_broken(state: Assignment, rng: JavaRandom) -> int:
    """A random broken clause. There must be one."""
    skip = next_int(rng, np.int64(state.objective[0]))  # type: ignore[arg-type]
    block = 0
    while skip >= _ones(state.broken[block]):
        skip -= _ones(state.broken[block])
        block += 1
    word = state.broken[block]
    for _ in range(skip):
        word &= word - np.uint64(1)
    return 64 * block + _ones(~word & (word - np.uint64(1)))


@inlined
def breaks(formula: Formula, state: Assignment, variable: int) -> int:
    """How many satisfied clauses a flip of the variable would break."""
    count = 0
    for clause in row(formula.satisfies, 2 * variable + state.value[variable]):
        count += state.support[clause] == 1
    return count


@inlined
def settle(formula: Formula, state: Assignment, tally: Tally, effort: Effort) -> float:
    """Count the JAR's work in the call that made this solution, and return its objective."""
    count_call(tally, formula.reading, effort, state.value, state.steps[0], state.objective[0])
    return float(state.objective[0])


@lean
def randomise(formula: Formula, state: Assignment, rng: JavaRandom, tally: Tally) -> float:
    """Give each variable of the all-false assignment a random value."""
    for variable in range(len(state.value)):
        if next_boolean(rng):
            flip(formula, state, variable)
    # The JAR evaluates it once, and the bridge asks for its value.
    return settle(formula, state, tally, Effort((2, 0, 0), 0, 3))
