"""The instance as kernels read it, and the JAR's arithmetic for distances and times."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.domains.java_random import JavaRandom
from hyflex_bridge.domains.vrp.instance import ROUTE_COST, Instance
from hyflex_bridge.domains.work import Work
from hyflex_bridge.lean import inlined

Records = NDArray[np.void]
Customers = NDArray[np.uint32]

DEPOT = 0

BLOCK = 64
"""Arrays that vector loops read are padded to a multiple of this, to leave no scalar remainder."""

_COLUMNS = ("x", "y", "demand", "ready", "due", "service")
SITE = np.dtype([(name, "f8") for name in (*_COLUMNS, "window", "home")], align=True)

_MEASURES = ("load", "length", "leg", "departure", "latest")
CUT = np.dtype(
    [("before", "u4"), ("after", "u4"), ("late", "?"), *((name, "f8") for name in _MEASURES)],
    align=True,
)
"""An edge of a route: its ends and ``leg``, whether the site after it is reached ``late``, the
``load`` and ``length`` up to it, the ``departure`` along it, and the ``latest`` time to arrive."""


class Model(NamedTuple):
    """The instance, and what the slots share.

    Attributes
    ----------
    sites
        The instance's columns, with ``due - ready`` and the distance to the depot.
    points
        The rows x and y, in single precision.
    fine, coarse
        Bounds on the rounding error of an estimate in double and in single precision. Estimates
        only rule moves out: whatever lies within the bound is worked out as the JAR does it.
    queue, marks, weights
        Scratch room: customers or routes to handle, and a mark and a number for each.
    cuts, keys, flags
        More of it: the edges of two routes, and an estimate and a flag for each place.
    flag_words
        The flags again, eight to a number, to skip quickly over those not set.
    work, record
        The counts of the JAR's work, and the lowest objective so far, on which they depend.
    """

    sites: Records
    points: NDArray[np.float32]
    capacity: float
    fine: float
    coarse: float
    rng: JavaRandom
    queue: Customers
    marks: NDArray[np.bool_]
    weights: NDArray[np.float64]
    cuts: Records
    keys: NDArray[np.float32]
    flags: NDArray[np.uint8]
    flag_words: NDArray[np.int64]
    work: Work
    record: NDArray[np.float64]


def padded(sites: int) -> int:
    return -(-sites // BLOCK) * BLOCK


def build_model(instance: Instance, rng: JavaRandom, work: Work) -> Model:
    size = len(instance.x)
    sites = np.zeros(size, SITE)
    for name in _COLUMNS:
        sites[name] = getattr(instance, name)
    sites["window"] = sites["due"] - sites["ready"]
    sites["home"] = instance.home
    scale = sum(float(np.abs(sites[name]).max()) for name in (*_COLUMNS[:2], *_COLUMNS[3:])) + 1
    longest = size * (ROUTE_COST + 2 * float(sites["home"].max()))  # no objective is higher
    points = np.zeros((2, padded(size)), np.float32)
    points[:, :size] = sites["x"], sites["y"]
    flags = np.zeros(padded(size), np.uint8)
    return Model(
        sites=sites,
        points=points,
        capacity=float(instance.capacity),
        fine=(size + 16) * (longest + scale) * 2.0**-50,
        coarse=scale * 2.0**-19,
        rng=rng,
        queue=np.zeros(size + 4, np.uint32),  # all routes, and four customers of one
        marks=np.zeros(size, np.bool_),
        weights=np.zeros(size),
        cuts=np.zeros(size + 2, CUT),
        keys=np.zeros(padded(size), np.float32),
        flags=flags,
        flag_words=flags.view(np.int64),
        work=work,
        record=np.full(1, np.inf),
    )


@inlined
def distance(sites: Records, one: int, other: int) -> float:
    """Worked out each time: that is quicker than a miss in a matrix, and needs no memory."""
    across, up = sites[one].x - sites[other].x, sites[one].y - sites[other].y
    return math.sqrt(across * across + up * up)


@inlined
def slack(sites: Records, site: int, departure: float, leg: float) -> float:
    """How long before the site's due date a vehicle gets there. Negative means late."""
    return sites[site].due - (departure + leg)  # type: ignore[no-any-return]


@inlined
def wait(sites: Records, site: int, departure: float, leg: float) -> float:
    """How long it waits first. The JAR derives this from the due date, which fixes the last bit."""
    early: float = slack(sites, site, departure, leg) - sites[site].window
    return early if early > 0.0 else 0.0


@inlined
def arrival(sites: Records, site: int, departure: float, leg: float) -> float:
    """When service starts there."""
    return departure + wait(sites, site, departure, leg) + leg
