"""The budget and backend that runs were made on, which decide what they can be compared with."""

from typing import NamedTuple, Self

import pandas as pd

from hyflex_bridge.backends import TWINS
from hyflex_bridge.bench.budget import CHESC_BUDGET
from hyflex_bridge.catalog import in_order

_SIMULATED = "simulated "


class StatedTerms(NamedTuple):
    """A budget and a backend. The budget is text, as a CSV file may state any."""

    budget: str
    backend: str

    def __str__(self) -> str:
        return f"{self.budget} on {self.backend}"

    @classmethod
    def of(cls, budget: str, backend: str) -> Self:
        """From two cells of a table. An empty one stands for what is usual."""
        budget = (budget or str(CHESC_BUDGET)).casefold()
        return cls(budget, backend.casefold() or ("python" if _SIMULATED in budget else "java"))

    @property
    def simulated(self) -> bool:
        return self.backend == "python" and _SIMULATED in self.budget

    def as_if_real(self) -> StatedTerms:
        """Simulated runs stand for the JAR's with the same budget, and compare with those."""
        return StatedTerms(self.budget.replace(_SIMULATED, ""), "java") if self.simulated else self


CHESC_TERMS = StatedTerms(str(CHESC_BUDGET), "java")


def all_terms(runs: pd.DataFrame) -> list[StatedTerms]:
    """The different terms among the runs: none, if they do not say."""
    if "budget" not in runs and "backend" not in runs:
        return []
    stated = runs.reindex(columns=["domain", "budget", "backend"], fill_value="").drop_duplicates()
    if (stated["backend"] != "own").any():  # a user's domain goes with any backend
        beside = stated["backend"][stated["backend"] != "own"].iloc[0]
        stated = stated.replace({"backend": {"own": beside}})
    rows = [(domain, StatedTerms.of(*cells)) for domain, *cells in stated.itertuples(index=False)]
    # In a simulated experiment, a domain with no twin has the real clock.
    simulated = {
        terms.as_if_real()._replace(backend=backend): terms
        for _, terms in rows
        if terms.simulated
        for backend in ("java", "python")
    }
    return list(dict.fromkeys(t if d in TWINS else simulated.get(t, t) for d, t in rows))


def terms_of(runs: pd.DataFrame) -> StatedTerms | None:
    """The terms of runs that share them, if they say."""
    return next(iter(all_terms(runs)), None)


def simulation_note(runs: pd.DataFrame) -> str | None:
    """What must be said wherever results of the simulated clock are shown."""
    if (terms := terms_of(runs)) is None or not terms.simulated:
        return None
    real = in_order(set(runs["domain"]) - TWINS.keys())
    return "Simulated: the twins were charged the time that the JARs would have taken." + (
        f" {', '.join(real)} ran under the real clock." if real else ""
    )
