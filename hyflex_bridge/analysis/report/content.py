"""What a report says, section by section."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

import pandas as pd
from matplotlib.figure import Figure

from hyflex_bridge.analysis.bootstrap import RESAMPLES, point_intervals
from hyflex_bridge.analysis.contest import Contest
from hyflex_bridge.analysis.leaderboard import Leaderboard, leaderboard
from hyflex_bridge.analysis.points_table import points_table
from hyflex_bridge.analysis.published import STUDY_CAVEAT, chesc_medians, from_study, published_runs
from hyflex_bridge.analysis.ranks import INSTANCE, domains_of
from hyflex_bridge.analysis.report import listings
from hyflex_bridge.analysis.report.boxes import box_plots
from hyflex_bridge.analysis.report.canvas import COLOURS, Legend, Picture
from hyflex_bridge.analysis.report.critical_difference import critical_difference
from hyflex_bridge.analysis.report.over_time import convergence, heuristic_use
from hyflex_bridge.analysis.runs import read_runs
from hyflex_bridge.analysis.scoring import medians
from hyflex_bridge.analysis.tables import Table
from hyflex_bridge.analysis.terms import simulation_note, terms_of
from hyflex_bridge.bench.results import load_failures
from hyflex_bridge.bench.store import Store
from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.digests import sha256_of
from hyflex_bridge.errors import UsageError
from hyflex_bridge.wording import counted

MAX_AGENTS = 500
MAX_DRAWN = 40

_CREDITS = {
    "entrants": "Medians of the entrants: CHeSC 2011, ASAP group, University of Nottingham.",
    "TS-ILS": "Runs of TS-ILS: Adubi, Oladipupo and Olugbara, CEC 2021.",
    "study": "Published runs other than TS-ILS's: Adriaensen, Ochoa and Nowé, CEC 2015.",
}
_NOTCHES = (
    "Notches that do not overlap suggest different medians; "
    "with few runs they reach past their box."
)


@dataclass(frozen=True)
class Code:
    caption: str
    text: str


Block = str | Table | Picture | Code


@dataclass
class Report:
    """Sections of sentences, tables and figures, under what a reader must know first."""

    source: Path
    summary: str
    warnings: list[str] = field(default_factory=list)
    sections: dict[str, list[Block]] = field(default_factory=dict)


def build_report(
    source: Path,
    published: tuple[str, ...] = (),
    *,
    against_2011: bool | None = None,
    tolerance: float = 0.0,
) -> Report:
    """The report on a store or a CSV file, with the runs of any `published` agents beside it."""
    own = read_runs(source, curves=True)
    if (count := own["agent"].nunique()) > MAX_AGENTS:
        raise UsageError(f"A report has at most {MAX_AGENTS} agents, and {source} has {count:,}.")
    report = Report(source, _summary(own), _gaps_in(own))
    later = _published_beside(own, published, report.warnings)
    runs = pd.concat([own[["agent", *INSTANCE, "best"]], later], ignore_index=True)
    contest = Contest(runs)
    ranked = list(dict.fromkeys([*contest.agents, *runs["agent"].unique()]))
    legend = Legend(ranked[:MAX_DRAWN])
    if len(ranked) > MAX_DRAWN:
        report.warnings.append(f"The figures show the best {MAX_DRAWN} agents; tables have all.")

    scores: list[Block]
    entrants = None
    try:
        board = leaderboard(own, later, against_2011=against_2011, tolerance=tolerance)
    except UsageError as error:
        if against_2011:
            raise
        scores = [f"There are no points yet. {error}"]
    else:
        entrants = medians(chesc_medians()) if board.against_2011 else None
        report.warnings += [note for note in board.notes if note.startswith("NOT COMPARABLE")]
        scores = _scores(board, point_intervals(runs, entrants, tolerance))
    report.sections = {
        "Leaderboard": scores,
        "Tests": _tests(contest, legend, set(own["agent"])),
        "Medians": [listings.medians_table(runs, ranked, entrants)],
        "Distributions": _distributions(runs[runs["agent"].isin(legend.agents)], legend),
    }
    if "trace" in own:
        report.sections |= _over_time(own[own["agent"].isin(legend.agents)], legend)
        report.sections["Failed runs"] = _failures(source, own, report.warnings)
    credited = ["entrants"] * (entrants is not None)
    if later is not None:
        credited += ["study" if study else "TS-ILS" for study in set(from_study(later))]
    credits = [credit for name, credit in _CREDITS.items() if name in credited]
    report.sections["Provenance"] = [*_provenance(source, own), *credits]
    if simulation := simulation_note(own):
        report.warnings.insert(0, simulation)
        for blocks in report.sections.values():
            blocks[:] = [_labelled(block, simulation) for block in blocks]
    return report


def _labelled(block: Block, label: str) -> Block:
    """A table that is copied into a paper takes the label along."""
    if not isinstance(block, Table):
        return block
    return replace(block, caption=f"{block.caption} {label}")


def _summary(runs: pd.DataFrame) -> str:
    terms = terms_of(runs)
    return (
        f"{counted(len(runs), 'run')} of {counted(runs['agent'].nunique(), 'agent')} on "
        f"{counted(runs.groupby(INSTANCE).ngroups, 'instance')} of {', '.join(domains_of(runs))}"
    ) + (f", with {terms}." if terms else ".")


def _gaps_in(runs: pd.DataFrame) -> list[str]:
    sizes = runs.groupby([*INSTANCE, "agent"]).size().unstack("agent", fill_value=0).to_numpy()
    if sizes.min() == sizes.max():
        return []
    return [
        f"Unfinished or uneven: the agents have from {sizes.min()} to {sizes.max()} runs on an "
        f"instance, which leaves {(sizes.max() - sizes).sum():,} to make."
    ]


def _published_beside(
    own: pd.DataFrame, agents: tuple[str, ...], warnings: list[str]
) -> pd.DataFrame | None:
    if not agents:
        return None
    runs = published_runs(agents)
    here = runs.merge(own[INSTANCE].drop_duplicates())
    if absent := sorted(set(runs["agent"]) - set(here["agent"])):
        warnings.append(f"No run on these instances is published of {', '.join(absent)}.")
    if from_study(here).any():
        warnings.append(STUDY_CAVEAT)
    here["agent"] += " (published)"
    if taken := sorted(set(here["agent"]) & set(own["agent"])):
        raise UsageError(f"One of your agents is already named {taken[0]}; rename it.")
    return here if len(here) else None


def _scores(board: Leaderboard, intervals: dict[str, tuple[float, float]]) -> list[Block]:
    method = (
        f"An interval comes from {RESAMPLES:,} resamples of the runs on each instance. "
        if intervals
        else ""
    )
    if (board.table["source"] != "2011").sum() > len(intervals):
        method += "An agent with a single run on some instance has no interval."
    return [points_table(board, intervals), " ".join([*board.notes, method]).strip()]


def _tests(contest: Contest, legend: Legend, own: set[str]) -> list[Block]:
    if len(legend.agents) == 1:
        return ["There is one agent, and so nothing to test it against."]
    if contest.medians.empty:
        return ["The agents have no instance in common yet, and so cannot be tested."]
    blocks: list[Block] = [
        f"This section covers the {counted(len(contest.medians), 'instance')} on which every "
        f"agent has runs. {contest.conclusion()}"
    ]
    if contest.friedman and len(contest.agents) <= MAX_DRAWN:
        caption = "Mean ranks. Agents that a bar joins do not differ significantly (Nemenyi, 5%)."
        draw = partial(critical_difference, contest.mean_ranks, contest.critical_distance, legend)
        blocks.append(Picture("critical-difference", caption, draw))
    return [
        *blocks,
        contest.records(next(agent for agent in contest.agents if agent in own)),
        Picture(
            "ranks",
            f"The rank of each run within its instance, from 0 (best) to 1. {_NOTCHES}",
            partial(box_plots, contest.rank_samples, legend, unit_axis=True),
        ),
        contest.ranks(),
        contest.best_counts(),
        contest.normalised(),
        contest.kruskal_wallis(),
        contest.pairs(),
    ]


def _distributions(runs: pd.DataFrame, legend: Legend) -> list[Block]:
    blocks: list[Block] = [f"The objective of each run. Lower is better. {_NOTCHES}"]
    for domain in domains_of(runs):
        samples = {
            f"{domain} {instance}": {
                str(agent): best.to_numpy(float) for agent, best in here.groupby("agent")["best"]
            }
            for instance, here in runs[runs["domain"] == domain].groupby("instance")
        }
        draw = partial(box_plots, samples, legend)
        blocks.append(_of_domain("boxes", domain, draw))
    return blocks


def _of_domain(kind: str, domain: str, draw: Callable[[], Figure]) -> Picture:
    """A user's domain may have any name, and the picture's becomes a file's."""
    caption = DOMAINS[domain].long_name if domain in DOMAINS else domain
    return Picture(f"{kind}-{quote(domain, safe='')}", f"{caption}.", draw)


def _over_time(runs: pd.DataFrame, legend: Legend) -> dict[str, list[Block]]:
    if runs.empty:
        return {}
    caption = (
        "The median best value over the budget, averaged over each domain's instances. "
        "0 is the best result on an instance, and 1 the worst median on the way to it."
    )
    if len(legend.agents) > len(COLOURS):
        caption += f" Agents after the best {len(COLOURS)} are grey."
    return {
        "Convergence": [Picture("convergence", caption, partial(convergence, runs, legend))],
        "Heuristics": [
            "Each cell is one heuristic's share of an agent's calls, from the start of the budget "
            "on the left to its end on the right.",
            *(
                _of_domain(
                    "heuristics",
                    domain,
                    partial(heuristic_use, runs[runs["domain"] == domain], domain, legend),
                )
                for domain in domains_of(runs)
            ),
        ],
    }


def _failures(source: Path, runs: pd.DataFrame, warnings: list[str]) -> list[Block]:
    failures = load_failures(source)
    missing = failures[~failures["resolved"]].drop_duplicates(["agent", *INSTANCE, "run"])
    if len(missing):
        warnings.append(f"No result yet from {counted(len(missing), 'failed run')}.")
    blocks: list[Block] = [listings.failures_table(failures) if len(failures) else "No run failed."]
    if late := int(runs["overran"].sum()):
        blocks.append(
            f"Stopped well after the budget, with the best in time: {late:,} of the runs."
        )
    return blocks


def _provenance(source: Path, runs: pd.DataFrame) -> list[Block]:
    if "trace" not in runs:
        digest = sha256_of(source)
        return [
            listings.runs_table(runs),
            f"From {source.name}, whose SHA-256 is {digest}. Only final values are read from a CSV "
            "file, so convergence, heuristics and failed runs need a folder of 'hyflex bench'.",
        ]
    with Store.reading(source) as store:
        terms, own_domains, files = store.terms(), store.own_domains(), store.instance_files()
    assert terms is not None, "a store with runs has terms"
    caption = "These commands repeat the experiment."
    if own_domains:
        caption += " Put the paths of your own domains in place of their names."
    return [
        listings.runs_table(runs),
        listings.environment_table(runs, terms, own_domains),
        listings.agents_table(runs),
        Code(caption, listings.commands(runs, terms, files)),
    ]
