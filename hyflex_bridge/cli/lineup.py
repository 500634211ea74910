"""``hyflex lineup``"""

from pathlib import Path

import click
lazy import pandas as pd

from hyflex_bridge.analysis.lineup_criteria import (
    LEAST_INSIDE,
    PERCENTILES,
    PUBLISHED,
    Standing,
    Verdict,
)
from hyflex_bridge.cli import options
from hyflex_bridge.cli.workers import Place, place_options
from hyflex_bridge.errors import RunError
lazy from hyflex_bridge.analysis import lineup as lining_up
lazy from hyflex_bridge.analysis.published import published_runs
lazy from hyflex_bridge.analysis.tables import objective
lazy from hyflex_bridge.bench.experiment import Experiment
lazy from hyflex_bridge.bench.spec import Spec
lazy from hyflex_bridge.bench.workloads import WORKLOADS
lazy from hyflex_bridge.cli.bench import estimate
lazy from hyflex_bridge.cli.experiment_progress import conduct
lazy from hyflex_bridge.cli.terminal import print_table

_QUICK = ("SAT", "BP", "FS", "TSP")
"""The quick form takes the instance that the calibration uses in each of these."""

_QUICK_MARGIN = 20  # chance alone moves the mean of four percentiles by about 15


@click.command(cls=options.ListingCommand)
@click.option(
    "--agent",
    "agents",
    type=click.Choice(PUBLISHED, case_sensitive=False),
    multiple=True,
    help="Any whose runs are published.  [default: ts-ils and fs-ils]",
)
@click.option("--quick", is_flag=True, help="Only ts-ils on four instances: a rough check.")
@click.option("--domain", "domains", multiple=True, help="Only these domains.")
@click.option("--runs", type=int, default=1, show_default=True, help="On each instance.")
@options.clock_option
@place_options
@options.dry_run_option
@options.out_option(required=True)
def lineup(
    agents: tuple[str, ...],
    quick: bool,
    domains: tuple[str, ...],
    runs: int,
    clock: str,
    place: Place,
    dry_run: bool,
    out: Path,
) -> None:
    """Check that this machine's results line up with published ones.

    It makes full CHeSC runs of agents whose own runs are published, and exits with 1 if ours do
    not look like those. The same command resumes.
    """
    agents = agents or (("ts-ils",) if quick else ("ts-ils", "fs-ils"))
    spec = Spec.build(
        agents=[{"agent": agent} for agent in agents],
        domains=domains or (_QUICK if quick else ()),
        suite="chesc2011",
        runs=runs,
        clock=clock,
        backend="python" if clock == "simulated" else "java",
    )
    experiment = Experiment(spec)
    if quick:
        experiment.keep_only({(workload.domain, workload.instance) for workload in WORKLOADS})
    if dry_run:
        estimate(experiment, out, place)
        return
    published_runs(agents)  # fail before the runs
    conduct(experiment, out, place)
    if not _show(lining_up.place(experiment.results(out)), _QUICK_MARGIN * quick):
        raise RunError("These runs do not line up; docs/timing.md lists the usual causes.")


def _show(placed: pd.DataFrame, margin: float) -> bool:
    print_table(
        ["agent", "domain", "instance", "ours", "published from", "to", "percentile"],
        [
            [row["agent"], row["domain"], row["instance"]]
            + [objective(row[name]).text for name in ("median", "lowest", "highest")]
            + [f"{row['percentile']:.0f}"]
            for row in placed.to_dict("records")
        ],
        numbers=5,
    )
    sound = True
    for agent, own in placed.groupby("agent", sort=False):
        standing, means = Standing.of(own), own.groupby("domain", sort=False)["percentile"].mean()
        verdict = standing.verdict(str(agent), margin)
        sound &= verdict is not Verdict.OFF
        click.echo(
            f"{agent} {verdict}: {standing.inside} of "
            f"{standing.instances} are inside the published range or below it, at a mean "
            f"percentile of {standing.percentile:.0f} "
            f"({', '.join(f'{domain} {mean:.0f}' for domain, mean in means.items())})."
        )
    click.echo(
        f"To line up, {LEAST_INSIDE:.0%} must be, at a mean of "
        f"{PERCENTILES[0] - margin:g} to {PERCENTILES[1] + margin:g}. Lower is better."
    )
    return sound
