"""``hyflex run``"""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from hyflex_bridge.cli import options
from hyflex_bridge.errors import RunError, UsageError, users_code
lazy from hyflex_bridge.backends import find_domain
lazy from hyflex_bridge.bench.budget import Budget
lazy from hyflex_bridge.bench.run import Outcome, Progress, RunFailure, RunRequest, RunResult
lazy from hyflex_bridge.bench.supervisor import supervise
lazy from hyflex_bridge.cli.calibrate import calibrated
lazy from hyflex_bridge.cli.terminal import (
    INTERRUPTED,
    note,
    number,
    print_json,
    progress_bar,
    stop_on_signals,
)
lazy from hyflex_bridge.instance_file import InstanceFile
lazy from hyflex_bridge.references import in_jar
lazy from hyflex_bridge.seeds import checked_seed
lazy from hyflex_bridge.simulation.prices import cost_model


@click.command()
@options.agent_option
@click.option("--domain", required=True, help="A name from 'hyflex domains', or file.py:Class.")
@click.option("--instance", type=int, help="An id from 'hyflex domains'.")
@options.instance_file_option
@click.option("--seed", type=int, default=1, show_default=True, help="Of agent and domain.")
@options.budget_options
@options.chesc_limit_option
@options.backend_option
@options.clock_option
@options.params_options
@click.option("--profile", is_flag=True, help="Measure the CPU time inside heuristics.")
@click.option("--solution", type=options.OutputFile(), help="Write the best solution as JSON.")
@click.option("--log-steps", type=options.OutputFile(), help="Write a CSV row for each step.")
@options.json_option
def run(
    agent: str,
    domain: str,
    instance: int | None,
    instance_file: str | None,
    seed: int,
    budget: Budget | None,
    chesc_limit: float | None,
    backend: str,
    clock: str,
    params: dict[str, Any],
    profile: bool,
    solution: Path | None,
    log_steps: Path | None,
    as_json: bool,
) -> None:
    """Run one agent on one instance."""
    with users_code(domain), redirect_stdout(sys.stderr):
        found = find_domain(domain)
    found.check_backend(backend)
    if (instance is None) == (instance_file is None):
        raise UsageError("Give either --instance or --instance-file.")
    if instance is not None:
        found.info.check_instance(instance)
    if in_jar(agent) and (profile or solution or log_steps):
        raise UsageError("--profile, --solution and --log-steps work with Python agents only.")
    if budget is None:
        raise UsageError("Give a budget: --seconds, --reference-seconds or --steps.")
    budget = budget.under(clock, backend)
    if budget.simulated:
        found.check_simulated(backend)
    if budget.calibrated and chesc_limit is None:
        chesc_limit = calibrated(workers=1).limit_seconds
    request = RunRequest(
        agent,
        found.reference,
        InstanceFile.parse(str(instance_file)) if instance is None else instance,
        checked_seed(seed),
        budget,
        params,
        backend,
        chesc_limit,
        profile=profile,
        keep_solution=solution is not None,
        step_log=log_steps,
    )
    shown = {
        "agent": agent,
        "domain": found.info.name,
        "instance": str(request.instance) if instance is None else instance,
        "seed": seed,
        "backend": "own" if found.own else backend,
        "budget": str(budget),
    }
    if budget.simulated:
        shown["cost_model"] = cost_model()
    outcome = watch(request, "{domain} {instance}".format_map(shown))
    if isinstance(outcome, RunFailure):
        _fail(shown, outcome, as_json)
    else:
        _show(shown, outcome, as_json)
        if solution:
            solution.write_text(json.dumps(outcome.solution) + "\n", "utf-8")


def watch(request: RunRequest, title: str) -> Outcome:
    """Make a run under a progress bar. Ctrl-C stops it."""
    with stop_on_signals() as stop, progress_bar() as bar:
        task = bar.add_task("Starting", total=1.0, detail="")

        told: set[str] = set()

        def show(progress: Progress) -> None:
            if bar.disable and progress.compiling and (news := str(progress.stage)) not in told:
                told.add(news)
                note(news)
            bar.update(
                task,
                description=progress.stage or ("Timing the agent" if progress.trial else title),
                completed=progress.share,
                detail="" if progress.best is None else f"best {progress.best:.8g}",
            )

        return supervise(request, on_progress=show, stop=stop)


def _show(shown: dict[str, Any], result: RunResult, as_json: bool) -> None:
    if result.overran:
        note("The run was still going well after its budget, and was stopped.")
    if (result.backend, result.clock) == ("python", "cpu"):
        note("A twin does more in this time than the JAR: do not compare with published results.")
    if as_json:
        names = ("best", "steps", "cpu_seconds", "wall_seconds", "heuristic_seconds", "chesc_limit")
        others = ("clock", "charged_seconds", "step_cost", "params", "trace")
        measured = {name: getattr(result, name) for name in (*names, *others)}
        print_json(shown | {name: value for name, value in measured.items() if value is not None})
        return
    title = "{agent} on {domain} instance {instance} ({backend}, seed {seed}, {budget})"
    click.echo(
        f"{title.format_map(shown)}\n"
        f"best   {number(result.best)}\n"
        f"steps  {result.steps:,} in {result.cpu_seconds:.2f} CPU seconds"
    )
    if result.clock == "simulated":
        click.echo(
            f"clock  simulated: cost model {shown['cost_model']}, "
            f"and {result.step_cost:g} µs a step for the agent"
        )
    if result.heuristic_seconds is not None:
        share = result.heuristic_seconds / (result.charged_seconds or result.cpu_seconds)
        click.echo(f"inside heuristics  {result.heuristic_seconds:.2f} s ({share:.1%})")


def _fail(shown: dict[str, Any], failure: RunFailure, as_json: bool) -> None:
    if failure.kind == "stopped":
        so_far = failure.progress
        if as_json:
            names = ("best", "steps", "cpu_seconds")
            partial = {name: getattr(so_far, name) for name in names}
            print_json(shown | partial | {"interrupted": True})
        else:
            best = "none" if so_far.best is None else number(so_far.best)
            click.echo(f"Interrupted after {so_far.steps:,} steps; best so far: {best}")
        raise click.exceptions.Exit(INTERRUPTED)
    if failure.detail:
        note(failure.detail.rstrip())
    if failure.kind == "error" and failure.detail:  # the traceback ends with the cause
        raise RunError(f"{shown['agent']} failed.")
    raise (UsageError if failure.kind == "usage" else RunError)(failure.cause)
