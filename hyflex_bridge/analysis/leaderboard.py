"""Who is ranked against whom, on which instances, and what a reader must be told about it."""

from dataclasses import dataclass

import pandas as pd

from hyflex_bridge.analysis.published import STUDY_CAVEAT, chesc_medians, from_study
from hyflex_bridge.analysis.scoring import POINTS, medians, standings
from hyflex_bridge.analysis.terms import CHESC_TERMS, simulation_note, terms_of
from hyflex_bridge.catalog import SUITES, in_order
from hyflex_bridge.errors import SetupError, UsageError
from hyflex_bridge.wording import counted

CHESC_RUNS = 31
_COMPETITION = set(SUITES["chesc2011"])


@dataclass(frozen=True)
class Leaderboard:
    """CHeSC points.

    Attributes
    ----------
    table
        `standings`, best first, with a ``source`` column: ``yours``, ``published`` or ``2011``.
    against_2011
        Whether each agent was scored as a 21st entrant, and not against the other agents.
    notes
        Sentences on what the points cover.
    simulated
        Whether the user's runs had the simulated clock.
    """

    table: pd.DataFrame
    against_2011: bool
    notes: tuple[str, ...] = ()
    simulated: bool = False

    @property
    def domains(self) -> list[str]:
        return in_order(set(self.table.columns) - {"agent", "rank", "total", "instances", "source"})


def leaderboard(
    runs: pd.DataFrame | None = None,
    published: pd.DataFrame | None = None,
    *,
    against_2011: bool | None = None,
    tolerance: float = 0.0,
) -> Leaderboard:
    """Score a user's runs, and any published runs beside them.

    By default, runs on the competition's terms are scored against the entrants of 2011, and any
    others against each other. With no runs at all, this is the official leaderboard.
    """
    notes = []
    terms = None if runs is None else terms_of(runs)
    unlike = terms is not None and terms.as_if_real() != CHESC_TERMS
    field, sources = _field(runs, published)
    if against_2011 is None and runs is not None:
        if unlike:
            notes.append(
                f"These runs had {terms}, not {CHESC_TERMS}, so they are not ranked against 2011."
            )
        against_2011 = None if not unlike and _in_competition(medians(runs)).size else False
    if unlike and (against_2011 or published is not None):
        notes.append(f"NOT COMPARABLE: your runs had {terms}, and the others {CHESC_TERMS}.")
    if published is not None and from_study(published).any():
        notes.append(STUDY_CAVEAT)
    if against_2011 is not False:
        try:
            entrants = medians(chesc_medians())
        except SetupError as error:
            if against_2011 or runs is None:
                raise
            notes.append(f"Not ranked against 2011. {error}")
        else:
            if runs is not None and terms is None:
                notes.append(f"The file states no budget; it is taken to be {CHESC_TERMS}.")
            table = _as_newcomers(field, entrants, sources, tolerance, notes)
            return _finished(table, True, runs, notes)
    table = _among_themselves(field, tolerance, notes).assign(source=sources)
    return _finished(table, False, runs, notes)


def _field(
    runs: pd.DataFrame | None, published: pd.DataFrame | None
) -> tuple[pd.DataFrame, list[str]]:
    """The medians of everyone but the entrants, on the user's instances, and who they are."""
    given = {"yours": runs, "published": published}
    tables = {source: medians(frame) for source, frame in given.items() if frame is not None}
    if not tables:
        return pd.DataFrame(), []
    instances = next(iter(tables.values())).index if runs is not None else None
    field = pd.concat(tables.values(), axis="columns")
    sources = [source for source, table in tables.items() for _ in table.columns]
    return field if instances is None else field.loc[instances], sources


def _in_competition(table: pd.DataFrame) -> pd.DataFrame:
    return table[[target in _COMPETITION for target in table.index]]


def _as_newcomers(
    field: pd.DataFrame,
    entrants: pd.DataFrame,
    sources: list[str],
    tolerance: float,
    notes: list[str],
) -> pd.DataFrame:
    if not sources:
        return standings(entrants, tolerance).assign(source="2011")
    covered = _in_competition(field)
    rows = []
    for position, source in enumerate(sources):
        own = covered.iloc[:, [position]].dropna()
        if own.empty:
            notes.append(f"{own.columns[0]} has no run on a competition instance.")
            continue
        contest = standings(pd.concat([entrants.loc[own.index], own], axis="columns"), tolerance)
        rows.append(contest.tail(1).assign(source=source))
        if len(own) < len(_COMPETITION) and source == "yours":
            notes.append(
                f"Partial: {own.columns[0]} covers {len(own)} of the {len(_COMPETITION)} "
                f"competition instances, where the most is {POINTS[0] * len(own)} points."
            )
    if not rows:
        raise UsageError(
            "None of the runs is on a competition instance; 'hyflex domains' has them."
        )
    if len(rows) == 1:
        others = contest.iloc[:-1]
    else:
        others = standings(entrants.loc[covered.index], tolerance)
        notes.append(
            "Each agent is scored and ranked on its own as a 21st entrant. "
            "The entrants of 2011 show their points without it."
        )
    return pd.concat([others.assign(source="2011"), *rows], ignore_index=True)


def _among_themselves(field: pd.DataFrame, tolerance: float, notes: list[str]) -> pd.DataFrame:
    shared = field.dropna()
    if shared.empty:
        raise UsageError("The agents have no instance in common to be ranked on.")
    notes.append(
        f"The agents are ranked against each other on {counted(len(shared), 'instance')}."
        if shared.shape[1] > 1
        else "With no other agent to rank it against, the agent takes every point."
    )
    if len(shared) < len(field):
        notes.append(f"Partial: {len(field) - len(shared)} instances lack some agent's runs.")
    return standings(shared, tolerance)


def _finished(
    table: pd.DataFrame, against_2011: bool, runs: pd.DataFrame | None, notes: list[str]
) -> Leaderboard:
    simulation = None if runs is None else simulation_note(runs)
    if simulation:
        notes.insert(0, simulation)
    if runs is not None:
        fewest = runs.groupby(["agent", "domain", "instance"]).size().min()
        if fewest < CHESC_RUNS:
            notes.append(
                f"Partial: some medians are of {counted(fewest, 'run')} only, "
                f"where CHeSC had {CHESC_RUNS}."
            )
    table = table.sort_values("total", ascending=False, kind="stable", ignore_index=True)
    return Leaderboard(table, against_2011, tuple(notes), simulated=bool(simulation))
