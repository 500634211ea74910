"""Choosing an action from its values. Each function takes one uniform number from [0, 1)."""

import math

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.lean import inner, lean


@lean
def argmax(values: NDArray[np.float32], allowed: NDArray[np.bool_], uniform: float) -> int:
    """The allowed action of the highest value. Ties are broken at random."""
    highest = _highest(values, allowed)
    ties = 0
    for action in range(len(values)):
        ties += allowed[action] and not values[action] < highest
    rank = int(uniform * ties)
    for action in range(len(values)):
        rank -= allowed[action] and not values[action] < highest
        if rank < 0:
            break
    return action


@lean
def first_highest(values: NDArray[np.float32], allowed: NDArray[np.bool_], uniform: float) -> int:
    """`argmax`, with ties going to the lowest action."""
    return argmax(values, allowed, 0.0)


@lean
def softmax(values: NDArray[np.float32], allowed: NDArray[np.bool_], uniform: float) -> int:
    """An allowed action, drawn with probability in proportion to exp(value)."""
    highest = _highest(values, allowed)
    total, chosen = 0.0, -1
    # One pass: each action takes over with its share of the weight so far, and the uniform
    # number is stretched back to [0, 1) for the next.
    for action in range(len(values)):
        if allowed[action]:
            weight = math.exp(values[action] - highest)
            total += weight
            share = weight / total if total > 0 else 1.0
            if uniform < share or chosen < 0:
                chosen, uniform = action, uniform / share
            else:
                uniform = (uniform - share) / (1 - share)
    return chosen


@inner
def _highest(values: NDArray[np.float32], allowed: NDArray[np.bool_]) -> np.float32:
    highest = np.float32(-np.inf)
    for action in range(len(values)):
        if allowed[action] and values[action] > highest:
            highest = values[action]
    return highest


RULES = {"argmax": argmax, "first": first_highest, "softmax": softmax}
