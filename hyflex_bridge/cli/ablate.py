"""``hyflex ablate``"""

from pathlib import Path
from typing import Any

import click

from hyflex_bridge.cli import options
from hyflex_bridge.cli.bench import estimate
from hyflex_bridge.cli.study import study_options
from hyflex_bridge.cli.workers import Place
lazy from hyflex_bridge.bench.experiment import Experiment
lazy from hyflex_bridge.cli.captioned import print_captioned
lazy from hyflex_bridge.cli.experiment_progress import conduct
lazy from hyflex_bridge.cli.terminal import waiting
lazy from hyflex_bridge.tuning.ablation import AblationSpec, findings


@click.command(cls=options.ListingCommand)
@click.option("--add", multiple=True, metavar="GROUP...", help="Add each feature group in turn.")
@click.option("--remove", multiple=True, metavar="GROUP...", help="Remove each in turn.")
@click.option("--vary", metavar="KEY=A,B,...", help="Give one parameter each of these values.")
@study_options
def ablate(file: Path | None, place: Place, out: Path | None, dry_run: bool, **flags: Any) -> None:
    """Run variants of an agent, and test which are better. The same command resumes.

    The feature groups are Ti, Va, He, Ep and Ho, and --set features=raw chooses the set to start
    from. By default it runs on every instance that was not in the competition.
    """
    with waiting("Planning"):
        experiment = Experiment(AblationSpec.build(file, **flags).expanded())
    if dry_run or out is None:
        click.echo(f"Variants: {', '.join(entrant.name for entrant in experiment.entrants)}.")
        estimate(experiment, out, place)
        return
    conduct(experiment, out, place)
    with waiting("Testing"):
        tables, conclusion = findings(experiment, out)
    click.echo()
    print_captioned(*tables)
    click.echo(conclusion)
