"""The table of runs that every analysis starts from, out of a store or a CSV file."""

from pathlib import Path

import pandas as pd

from hyflex_bridge.analysis.csv_runs import read_csv_runs
from hyflex_bridge.backends import TWINS
from hyflex_bridge.bench.budget import CHESC_BUDGET
from hyflex_bridge.bench.results import load_results
from hyflex_bridge.bench.store import FILE
from hyflex_bridge.catalog import in_order
from hyflex_bridge.errors import UsageError

CHESC_TERMS = f"{CHESC_BUDGET} on java"
_SIMULATED = "simulated reference seconds on python"


def read_runs(path: Path, *, curves: bool = False) -> pd.DataFrame:
    """A row a run, with at least ``agent, domain, instance, best``, and all on the same terms."""
    if path.is_dir() or path.name == FILE:
        runs = load_results(path, curves=curves)
        if runs.empty:
            raise UsageError(f"{path} has no finished run yet.")
        return runs
    runs = read_csv_runs(path)
    if len(terms := _all_terms(runs)) > 1:
        raise UsageError(
            f"{path} mixes runs of {terms[0]} with runs of {terms[1]}; keep one kind in a file."
        )
    return runs


def terms_of(runs: pd.DataFrame) -> str | None:
    """The budget and backend of the runs, such as `CHESC_TERMS`, if they say."""
    terms = _all_terms(runs)
    return terms[0] if terms else None


def as_if_real(terms: str | None) -> str | None:
    """Simulated runs stand for the JAR's with the same budget, and compare with those."""
    return terms and terms.replace(_SIMULATED, "reference seconds on java")


def simulation_note(runs: pd.DataFrame) -> str | None:
    """What must be said wherever results of the simulated clock are shown."""
    if not (terms_of(runs) or "").endswith(_SIMULATED):
        return None
    real = in_order(set(runs["domain"]) - TWINS.keys())
    return "Simulated: the twins were charged the time that the JARs would have taken." + (
        f" {', '.join(real)} ran under the real clock." if real else ""
    )


def _all_terms(runs: pd.DataFrame) -> list[str]:
    if "budget" not in runs and "backend" not in runs:
        return []
    columns = ["domain", "budget", "backend"]
    stated = runs.reindex(columns=columns, fill_value="").drop_duplicates()
    if (stated["backend"] != "own").any():  # a user's domain goes with any backend
        beside = stated["backend"][stated["backend"] != "own"].iloc[0]
        stated = stated.replace({"backend": {"own": beside}})
    terms = [
        (domain, f"{budget or CHESC_BUDGET} on {backend or _usual(budget)}".casefold())
        for domain, budget, backend in stated.itertuples(index=False)
    ]
    # In a simulated experiment, a domain with no twin has the real clock.
    simulated = {as_if_real(t): t for _, t in terms if t.endswith(_SIMULATED)}
    simulated |= {t.replace(" simulated", ""): t for t in simulated.values()}
    return list(dict.fromkeys(t if d in TWINS else simulated.get(t, t) for d, t in terms))


def _usual(budget: str) -> str:
    return "python" if "simulated" in budget.casefold() else "java"
