"""The record of one line of search, and the features that describe it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.heuristics import DEFAULT_LEVEL
from hyflex_bridge.lean import inner
from hyflex_bridge.search.actions import KINDS, LOCAL_SEARCH
from hyflex_bridge.search.features import FEATURES
from hyflex_bridge.search.params import MAX_HORIZON

type Record = Any
"""An element of a structured array, as a kernel sees it."""

type Vector = NDArray[np.float32]

ANY_KIND = KINDS
_HUGE = 1e150

STATE = np.dtype(
    [
        # Settings.
        ("budget", "f8"),
        ("actions", "i8"),
        ("horizon", "i8"),
        ("reward", "i8"),
        ("fixed_length", "i8"),
        ("luby_cap", "i8"),
        ("luby_rewind", "i8"),
        ("stretch", "i8"),
        ("extension", "i8"),
        ("resets", "i8"),
        ("restart", "f8"),
        ("reset_wait", "f8"),
        # Kept over resets.
        ("successes", "i8"),
        ("longest_success", "i8"),
        ("success_steps", "i8", KINDS),
        ("finishing", "i8"),
        # Objectives: at the reset, the best since then, and of the solution in hand.
        ("initial", "f8"),
        ("incumbent", "f8"),
        ("value", "f8"),
        # The last step.
        ("action", "i8"),
        ("kind", "i8"),
        ("intensity", "f8"),
        ("depth", "f8"),
        ("change", "f8"),
        ("duration", "f8"),
        ("time", "f8"),
        # Since the reset. Arrays by kind end with an entry for ANY_KIND.
        ("reset_time", "f8"),
        ("improving", "i8"),
        ("neutral", "i8"),
        ("since_improvement", "i8"),
        ("since_best", "i8"),
        ("shakes", "i8"),
        ("failed", "i8"),
        ("most_failed", "i8"),
        ("luby_index", "i8"),
        ("steps", "i8", KINDS + 1),
        ("spent", "f8", KINDS + 1),
        # The chain.
        ("length", "i8"),
        ("chain_steps", "i8", KINDS + 1),
        ("features", "f8", len(FEATURES)),
        ("changes", "f8", (KINDS + 1, MAX_HORIZON)),
    ],
    align=True,
)

(
    TIME_TOTAL,
    TIME_DELTA,
    CHANGE_SIGN,
    CHANGE,
    SINCE_IMPROVEMENT,
    SINCE_BEST,
    TO_INITIAL,
    TO_BEST,
    IMPROVING,
    NEUTRAL,
    LAST_ACTION,
    LAST_KIND,
    LAST_INTENSITY,
    LAST_DEPTH,
    PROGRESS,
    RECENT_CHANGE,
    RECENT_IMPROVING,
    RECENT_NEUTRAL,
    TIME_BY_KIND,
) = range(19)
SHARE_BY_KIND = TIME_BY_KIND + KINDS
CHANGE_BY_KIND = SHARE_BY_KIND + KINDS


@inner
def magnitude(x: float) -> float:
    return math.copysign(math.log1p(abs(x)), x)


@inner
def finite(value: float) -> float:
    """An objective that is safe to subtract. NaN counts as the worst."""
    return max(value, -_HUGE) if value < _HUGE else _HUGE


@inner
def size(reference: float, other: float) -> float:
    """A positive scale: that of the reference, or of the other objective if it is zero."""
    return abs(reference) if reference != 0 else max(abs(other), 1.0)


@inner
def forget(s: Record, value: float, now: float) -> None:
    """Start anew from a solution with this objective."""
    s.initial = s.incumbent = s.value = value
    s.reset_time = now
    s.action = s.kind = -1
    s.intensity = s.depth = DEFAULT_LEVEL
    s.change = s.duration = 0.0
    s.improving = s.neutral = s.since_improvement = s.since_best = s.shakes = 0
    s.failed = s.most_failed = s.luby_index = 0
    for kind in range(KINDS + 1):
        s.steps[kind] = 0
        s.spent[kind] = 0.0
    for feature in range(len(s.features)):
        s.features[feature] = 0.0


@inner
def note_step(s: Record, value: float, now: float) -> None:
    """Count the step of kind ``s.kind`` that gave this objective. The incumbent stays."""
    s.change = value - s.value
    s.value = value
    s.duration = now - s.time
    s.time = now
    s.improving += s.change < 0
    s.neutral += s.change == 0
    s.since_improvement = 0 if s.change < 0 else s.since_improvement + 1
    s.since_best = 0 if value < s.incumbent else s.since_best + 1
    if s.kind != LOCAL_SEARCH:
        s.shakes += 1
    elif s.change >= 0:
        s.shakes = 0
    s.features[CHANGE_BY_KIND + s.kind] = _count(s, s.kind)
    s.features[RECENT_CHANGE] = _count(s, ANY_KIND)
    s.features[TIME_BY_KIND + s.kind] = s.spent[s.kind] / s.steps[s.kind]


@inner
def _count(s: Record, kind: int) -> float:
    """Add the last step to a kind's totals, and return the magnitude of its recent mean change."""
    s.changes[kind, s.steps[kind] % s.horizon] = s.change
    s.steps[kind] += 1
    s.chain_steps[kind] += 1
    s.spent[kind] += s.duration
    # Summed afresh: a running total would keep the rounding error of one huge change for ever.
    recent = min(s.steps[kind], s.horizon)
    total = 0.0
    for i in range(recent):
        total += s.changes[kind, i]
    return magnitude(total / recent)


@inner
def describe(s: Record) -> None:
    """Bring up to date the features that `note_step` leaves."""
    out = s.features
    steps = max(s.steps[ANY_KIND], 1)
    out[TIME_TOTAL] = s.time - s.reset_time
    out[TIME_DELTA] = s.duration
    out[CHANGE_SIGN] = int(s.change > 0) - int(s.change < 0)
    out[CHANGE] = magnitude(s.change)
    out[SINCE_IMPROVEMENT] = magnitude(float(s.since_improvement))
    out[SINCE_BEST] = magnitude(float(s.since_best))
    # 1 + (a - b) / |b| is a / b for a positive b, and still grows with a for any other.
    out[TO_INITIAL] = magnitude(1 + (s.value - s.initial) / size(s.initial, s.incumbent))
    out[TO_BEST] = magnitude(1 + (s.value - s.incumbent) / size(s.incumbent, 1.0))
    out[IMPROVING] = s.improving / steps
    out[NEUTRAL] = s.neutral / steps
    out[LAST_ACTION] = s.action
    out[LAST_KIND] = s.kind
    out[LAST_INTENSITY] = s.intensity
    out[LAST_DEPTH] = s.depth
    out[PROGRESS] = s.chain_steps[ANY_KIND] / s.length
    improving = neutral = 0
    for i in range(min(s.steps[ANY_KIND], s.horizon)):
        improving += s.changes[ANY_KIND, i] < 0
        neutral += s.changes[ANY_KIND, i] == 0
    out[RECENT_IMPROVING] = improving / min(steps, s.horizon)
    out[RECENT_NEUTRAL] = neutral / min(steps, s.horizon)
    for kind in range(KINDS):
        out[SHARE_BY_KIND + kind] = s.chain_steps[kind] / max(s.chain_steps[ANY_KIND], 1)
