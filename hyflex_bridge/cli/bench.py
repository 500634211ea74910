"""``hyflex bench``"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from hyflex_bridge.cli import options
from hyflex_bridge.cli.workers import Place, place_options, unsimulated
from hyflex_bridge.errors import UsageError
from hyflex_bridge.wording import counted
lazy from hyflex_bridge.bench.budget import CHESC_SECONDS, Budget
lazy from hyflex_bridge.bench.calibration import cached_calibration
lazy from hyflex_bridge.bench.experiment import Experiment
lazy from hyflex_bridge.bench.spec import Spec
lazy from hyflex_bridge.bench.store import Store
lazy from hyflex_bridge.cli.experiment_progress import conduct
lazy from hyflex_bridge.cli.terminal import waiting

_SIMULATED_SHARE = 1 / 25
"""Of the JAR's time, with start-up: a round figure from docs/simulation.md."""


def _shard(ctx: click.Context, param: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError(f"A shard is K/N with K from 1 to N, such as 1/4, not {text!r}.")
    return int(match[1]), int(match[2])


def _domains(ctx: click.Context, param: click.Parameter, words: tuple[str, ...]) -> list[str]:
    return [
        name
        for word in words
        for name in ([word] if ":" in word else word.split(","))
        if name.strip()
    ]


def spec_options(command: options.Command) -> options.Command:
    """Adds the options that override a spec's keys of the same names, agents aside."""
    added: list[options.Command] = [
        click.option("--suite", help="chesc2011, training, extended or all."),
        click.option(
            "--domain", "domains", multiple=True, callback=_domains, help="Only these domains."
        ),
        click.option("--instance", "instances", type=int, multiple=True, help="Only these ids."),
        click.option(
            "--instance-file",
            "instance_files",
            multiple=True,
            metavar="FILE[#PICK]",
            help="Your own instances of one domain.",
        ),
        click.option("--runs", type=int, help="On each instance.  [default: 31]"),
        click.option("--seed", type=int, help="The experiment's.  [default: 0]"),
        options.budget_options,
        click.option("--backend", metavar="[java|python]", help="[default: java]"),
        click.option("--clock", metavar="[real|simulated]", help=options.CLOCK_HELP),
    ]
    for option in reversed(added):
        command = option(command)
    return command


@click.command(cls=options.ListingCommand)
@click.argument(
    "file",
    metavar="[SPEC.toml]",
    required=False,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option("--agent", "agents", multiple=True, metavar="AGENT...", help=options.AGENT_HELP)
@click.option("--name", "names", multiple=True, help="A name for each --agent in the results.")
@options.params_options
@spec_options
@place_options
@click.option("--shard", default="1/1", callback=_shard, metavar="K/N", help="Make one part of N.")
@click.option(
    "--hang-timeout",
    type=click.FloatRange(0, min_open=True),
    default=60.0,
    show_default=True,
    help="Seconds that an agent's own code may make no progress.",
)
@options.dry_run_option
@options.out_option()
def bench(
    file: Path | None,
    agents: tuple[str, ...],
    names: tuple[str, ...],
    params: dict[str, Any],
    place: Place,
    shard: tuple[int, int],
    hang_timeout: float,
    dry_run: bool,
    out: Path | None,
    **flags: Any,
) -> None:
    """Run an experiment. The same command resumes it.

    The default is the CHeSC protocol: 31 runs of 600 reference seconds on each of 30 instances.
    """
    if names and len(names) != len(agents):
        raise UsageError(f"Give one --name for each --agent: {len(agents)}, not {len(names)}.")
    if params and not agents:
        raise UsageError("--set and --params go with --agent; a spec's agents have their params.")
    listed = [
        {"agent": agent, "name": name, "params": params}
        for agent, name in zip(agents, names or [None] * len(agents), strict=True)
    ]
    with waiting("Checking the agents and instances"):
        experiment = Experiment(Spec.build(file, agents=listed, **flags), shard, hang_timeout)
    if dry_run:
        estimate(experiment, out, place)
    elif out is None:
        raise UsageError("Give --out, the folder for the results.")
    else:
        conduct(experiment, out, place)


def estimate(experiment: Experiment, out: Path | None, place: Place) -> None:
    """Say what an experiment still has to run, and what that costs. It writes nothing."""
    runs = Counter(key.domain for key in experiment.keys())  # noqa: SIM118
    total, spec = runs.total(), experiment.spec
    if out and Store.exists(out):
        with Store.reading(out) as store:
            runs = Counter(key.domain for key in experiment.pending(store))
    click.echo(
        f"{counted(len(spec.agents), 'agent')} x {counted(len(experiment.targets), 'instance')} x "
        f"{counted(spec.runs, 'run')}, of {experiment.terms}.\n"
        f"{counted(runs.total(), 'run')} to make; {total - runs.total():,} already stored."
    )
    describe_cost(spec.budget, runs, place)


def describe_cost(budget: Budget, runs: Mapping[str, int], place: Place) -> None:
    """Say what this many runs on each domain cost."""
    if budget.unit == "steps":
        click.echo("The CPU hours of a step budget depend on the agent and the instance.")
        return
    real, total = replace(budget, simulated=False), sum(runs.values())
    workers = place.workers or 1
    if not place.scheduler:
        workers = place.local_workers(budget.on(*runs), total)
    limit, basis = _known_limit(place, workers) if real.calibrated else (None, "")
    timed = sum(count for domain, count in runs.items() if budget.on(domain).timed)
    hours = (timed + (total - timed) * _SIMULATED_SHARE) * real.seconds(limit) / 3600
    if sentence := unsimulated(budget, runs):
        click.echo(sentence)
    click.echo(
        f"That costs {'about ' * budget.simulated}{hours:,.2f} CPU hours{basis}: "
        f"{hours / workers:,.2f} hours with {workers} at once."
    )


def _known_limit(place: Place, workers: int) -> tuple[float, str]:
    if place.chesc_limit:
        return place.chesc_limit, ""
    if not place.scheduler and (known := cached_calibration(workers) or cached_calibration(1)):
        return known.limit_seconds, ""
    return CHESC_SECONDS, " of the 2011 machine ('hyflex calibrate' gives this one's, often half)"
