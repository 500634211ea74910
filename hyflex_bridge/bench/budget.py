"""A budget as the user asked for it, before any calibration."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

from hyflex_bridge.backends import TWINS
from hyflex_bridge.clock import Clock, CpuClock, StepClock
from hyflex_bridge.errors import UsageError
lazy from hyflex_bridge.simulation.clock import SimulatedClock

Unit = Literal["seconds", "reference_seconds", "steps"]

CHESC_SECONDS = 600.0
"""The reference seconds of one run in CHeSC 2011."""


@dataclass(frozen=True)
class Budget:
    """An amount of CPU seconds, of reference seconds, or of calls of ``applyHeuristic``.

    Attributes
    ----------
    simulated
        Whether the reference seconds are charged by the simulated clock, and not measured.
    """

    unit: Unit
    amount: float
    simulated: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.amount < 1e15:
            raise UsageError(
                f"A budget in {self.unit.replace('_', ' ')} is a positive number below 1e15, "
                f"not {self.amount}."
            )
        if self.simulated and self.unit != "reference_seconds":
            raise UsageError(
                f"The simulated clock counts reference seconds, not {self.unit}; "
                "give --reference-seconds."
            )

    def __str__(self) -> str:
        return f"{self.amount:.15g} {'simulated ' * self.simulated}{self.unit.replace('_', ' ')}"

    @classmethod
    def one_of(
        cls, seconds: float | None, reference_seconds: float | None, steps: int | None
    ) -> Self | None:
        """The one budget that is given, if any is."""
        amounts: dict[Unit, float | None] = {
            "seconds": seconds,
            "reference_seconds": reference_seconds,
            "steps": steps,
        }
        given = [cls(unit, float(n)) for unit, n in amounts.items() if n is not None]
        if len(given) > 1:
            raise UsageError(f"Give one budget, not {' and '.join(map(str, given))}.")
        return given[0] if given else None

    def under(self, clock: str, backend: str) -> Self:
        """This budget under the clock that the user named, ``real`` or ``simulated``."""
        if clock == "simulated" and backend != "python":
            raise UsageError("The simulated clock runs on the twins; give --backend python too.")
        return replace(self, simulated=clock == "simulated")

    def on(self, *domains: str) -> Self:
        """This budget, but under the real clock if any of the domains has no twin."""
        return self if TWINS.keys() >= set(domains) else replace(self, simulated=False)

    def backend_on(self, domain: str, asked: str) -> str:
        """Only in a simulated experiment does the JAR stand in for a missing twin."""
        return "java" if self.simulated and domain not in TWINS else asked

    @property
    def timed(self) -> bool:
        """Whether it is measured on this machine, so that no run repeats exactly."""
        return self.unit != "steps" and not self.simulated

    @property
    def calibrated(self) -> bool:
        return self.unit == "reference_seconds" and not self.simulated

    def seconds(self, chesc_limit: float | None) -> float:
        """The CPU seconds of one run, on a machine that needs `chesc_limit` for a CHeSC run."""
        if not self.calibrated:
            return self.amount if self.timed else math.nan
        assert chesc_limit is not None, "a budget in reference seconds needs a calibration"
        return self.amount * chesc_limit / CHESC_SECONDS

    def clock(self, chesc_limit: float | None = None, step_cost: float | None = None) -> Clock:
        if self.simulated:
            return SimulatedClock(1000 * self.amount, step_cost)
        return CpuClock(1000 * self.seconds(chesc_limit)) if self.timed else StepClock(self.amount)


CHESC_BUDGET = Budget("reference_seconds", CHESC_SECONDS)
