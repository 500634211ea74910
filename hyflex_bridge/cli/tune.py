"""``hyflex tune``"""

import shlex
from collections import Counter
from pathlib import Path
from typing import Any

import click

from hyflex_bridge.cli import options
from hyflex_bridge.cli.bench import describe_cost
from hyflex_bridge.cli.study import study_options
from hyflex_bridge.cli.workers import Place
lazy from hyflex_bridge.bench.store import Store
lazy from hyflex_bridge.cli.terminal import INTERRUPTED, note, print_table, stop_on_signals, waiting
lazy from hyflex_bridge.tuning.plan import Plan, TuningSpec


@click.command(cls=options.ListingCommand)
@click.option(
    "--tune",
    "space",
    multiple=True,
    metavar="KEY...",
    help="Only these parameters: KEY, KEY=LOW:HIGH, KEY=LOW:HIGH:log or KEY=A,B,...",
)
@click.option("--trials", type=int, help="Each is one configuration on one split.  [default: 500]")
@click.option(
    "--baseline", metavar="AGENT", help="Scores are relative to it.  [default: the untuned agent]"
)
@study_options
def tune(file: Path | None, place: Place, out: Path | None, dry_run: bool, **flags: Any) -> None:
    """Search an agent's parameters with SMAC3. The same command resumes.

    It tunes on the five training splits, across domains or within --domain, and writes best.json
    for --params. A value given with --set stays fixed, unless --tune names it.
    """
    plan = Plan(TuningSpec.build(file, **flags))
    if plan.competition:
        note("Tuning on competition instances: the agent's CHeSC points will be inflated.")
    if dry_run or out is None:
        _describe(plan, place)
    else:
        _search(plan, place, out)


def _describe(plan: Plan, place: Place) -> None:
    for name, dimension in plan.space.items():
        click.echo(f"{name}: {dimension}")
    for name, targets in plan.splits.items():
        click.echo(f"{name}: {', '.join(f'{domain} {instance}' for domain, instance in targets)}")
    budget = plan.spec.budget
    click.echo(
        f"{plan.spec.trials:,} trials and the baseline: about {plan.runs:,} runs of {budget}."
    )
    share = plan.runs / len(plan.targets)
    runs = Counter(domain for domain, _ in plan.targets)
    describe_cost(budget, {domain: round(share * count) for domain, count in runs.items()}, place)


def _search(plan: Plan, place: Place, out: Path) -> None:
    with waiting("Loading SMAC"):  # now, so that a missing extra stops it before any calibration
        from hyflex_bridge.tuning.evaluation import Evaluator, Stopped
        from hyflex_bridge.tuning.search import Search

    spec, domains = plan.spec, [domain for domain, _ in plan.targets]
    with (
        Store.writing(out) as store,
        place.open(spec.budget, spec.backend, domains, plan.runs) as workers,
        stop_on_signals() as stop,
        waiting("Tuning"),
    ):
        evaluator = Evaluator(plan, store, workers, stop, note)
        try:
            best = Search(plan, evaluator, out, place.workers or workers.count, note).run()
        except Stopped:
            note("Stopped; the same command resumes.")
            raise click.exceptions.Exit(INTERRUPTED) from None
    before = plan.start.params
    rows = [(name, before[name], best.values.get(name, before[name])) for name in plan.space]
    print_table(["parameter", "before", "tuned"], rows)
    click.echo(
        f"Relative score on the tuning instances: {best.score:+.4f}, from {best.before:+.4f}. "
        "Lower is better."
        if best.values
        else "No configuration beat the starting one, which is kept."
    )
    click.echo(f"Test it on other instances with --params {shlex.quote(str(best.file))}")
