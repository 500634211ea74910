"""``hyflex pretrain``"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from hyflex_bridge.cli import options
lazy from hyflex_bridge.bench.budget import Budget
lazy from hyflex_bridge.cli.calibrate import calibrated
lazy from hyflex_bridge.cli.terminal import note, number, progress_bar
lazy from hyflex_bridge.cli.workers import unsimulated, within_cores
lazy from hyflex_bridge.errors import UsageError
lazy from hyflex_bridge.pretraining.training import TRAINING_DOMAINS, Plan, Pretraining


@click.command()
@options.agent_option
@click.option("--out", type=options.OutputFile(), required=True, help="The weights file.")
@click.option(
    "--epochs",
    type=click.IntRange(1, 10_000),
    default=1,
    show_default=True,
    help="Passes over the five training instances of each domain.",
)
@click.option(
    "--domain",
    "domains",
    multiple=True,
    help="Train on these only, in this order. Default: all six.",
)
@click.option("--seed", type=int, default=1, show_default=True, help="Of the whole training.")
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    default=1,
    show_default=True,
    help="Processes that make each run at once. Their weights are averaged.",
)
@options.budget_options
@options.chesc_limit_option
@options.backend_option
@options.clock_option
@options.params_options
def pretrain(
    agent: str,
    out: Path,
    epochs: int,
    domains: tuple[str, ...],
    seed: int,
    workers: int,
    budget: Budget | None,
    chesc_limit: float | None,
    backend: str,
    clock: str,
    params: dict[str, Any],
) -> None:
    """Train an agent's weights on the training instances.

    The budget is that of each run. The file is saved after every run, and the same command goes
    on from there, also with more epochs. Use the result with --set weights=FILE.
    """
    if budget is None:
        raise UsageError("Give each run a budget: --seconds, --reference-seconds or --steps.")
    budget = budget.under(clock, backend)
    plan = Plan(agent, budget, params, domains or TRAINING_DOMAINS, seed, backend, workers)
    if budget.on(*(lesson.domain for lesson in plan.lessons(1))).timed:
        plan = replace(plan, workers=within_cores(workers))
    training = Pretraining(plan, epochs, out)
    total = len(training.lessons)
    if 0 < training.finished < total:
        note(f"Going on after run {training.finished} of {total}.")
    left = [lesson.domain for lesson in training.lessons[training.finished :]]
    if sentence := unsimulated(budget, left):
        note(sentence)
    if left and budget.on(*left).calibrated and chesc_limit is None:
        chesc_limit = calibrated(plan.workers).limit_seconds
    with progress_bar() as bar:
        task = bar.add_task("Training", total=total, completed=training.finished, detail="")
        for lesson, best in training.train(chesc_limit):
            bar.advance(task)
            note(
                f"{training.finished}/{total}  epoch {lesson.epoch + 1}  "
                f"{lesson.domain} {lesson.instance}  best {number(best)}"
            )
    click.echo(f"{out} holds the weights of {training.finished} runs.")
