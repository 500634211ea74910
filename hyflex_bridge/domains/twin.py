"""What every twin shares: its random stream, its slots, and the JAR's number format."""

from abc import abstractmethod
from collections import defaultdict
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from hyflex_bridge.domains.java_random import java_random
from hyflex_bridge.engine import Engine
from hyflex_bridge.instances.reading import read_instance


class Twin[S](Engine):
    """An engine whose slots hold solutions of type ``S``, made on first use.

    Attributes
    ----------
    missed
        By heuristic, the calls that the JAR's own counter would have missed.
    counters
        The names of the kinds of the JAR's work that vary from call to call.
    work
        How much of each the JAR would have done since the simulated clock last took the counts.
        A twin only ever adds to it, and counts what it skips too.
    """

    counters: ClassVar[tuple[str, ...]] = ()

    def __init__(self, seed: int) -> None:
        self.rng = java_random(seed)
        self.work = np.zeros(len(self.counters), np.int64)
        self.slots: defaultdict[int, S] = defaultdict(self.blank)
        self.missed = [0] * self.info.heuristics.count
        self.set_intensity(self.intensity)
        self.set_depth(self.depth)

    def load_file(self, path: Path, pick: str | None) -> None:
        self.use(read_instance(self.info.name, path, pick))

    @abstractmethod
    def use(self, instance: Any) -> None:
        """Take the domain's ``Instance``, and compile the kernels for it."""

    @abstractmethod
    def blank(self) -> S:
        """Room for one solution of the loaded instance."""

    def sizes(self) -> dict[str, int]:
        """Amounts of work that the instance fixes, which a call can pay for without counting."""
        return {}

    def call_record(self, calls: list[int]) -> list[int]:
        return [made - missed for made, missed in zip(calls, self.missed, strict=True)]


def java_double(value: float) -> str:
    """A number as Java prints it."""
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    digits, _, exponent = np.format_float_scientific(value, trim="0").partition("e")
    return f"{digits}E{int(exponent)}"
