"""``hyflex replay``"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from hyflex_bridge.cli import options
from hyflex_bridge.errors import RunError
from hyflex_bridge.wording import counted
lazy from hyflex_bridge.bench.budget import CHESC_SECONDS
lazy from hyflex_bridge.bench.replay import Replay, Whereabouts, replays
lazy from hyflex_bridge.bench.run import RunFailure, RunResult
lazy from hyflex_bridge.catalog import domain_info
lazy from hyflex_bridge.cli.calibrate import calibrated
lazy from hyflex_bridge.cli.run import watch
lazy from hyflex_bridge.cli.terminal import note, number, print_json
lazy from hyflex_bridge.instance_file import InstanceFile
lazy from hyflex_bridge.simulation.witness import Testimony


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.option("--agent", help="Only this agent's runs, by its name in the results.")
@click.option("--domain", help="Only this domain's.")
@click.option("--instance", type=int, help="Only this instance's.")
@click.option(
    "--instance-file", metavar="FILE[#PICK]", help="Only this file's, wherever it is now."
)
@click.option("--run", type=int, help="Only this run of each instance, from 1.")
@click.option(
    "--backend",
    type=click.Choice(["python", "java"], case_sensitive=False),
    default="python",
    show_default=True,
    help="With java, the JAR is also given every call, confirms its value, and is timed.",
)
@options.chesc_limit_option
@click.option("--code", metavar="FILE.py:CLASS", help="Where the agent is now, if it has moved.")
@options.params_options
@options.json_option
def replay(
    folder: Path,
    agent: str | None,
    domain: str | None,
    instance: int | None,
    instance_file: str | None,
    run: int | None,
    backend: str,
    chesc_limit: float | None,
    code: str | None,
    params: dict[str, Any],
    as_json: bool,
) -> None:
    """Repeat stored simulated runs, and check that they give the same results."""
    file = InstanceFile.parse(instance_file) if instance_file else None
    wanted = {
        "agent": agent,
        "domain": domain and domain_info(domain).name,
        "instance": file.key if file else None if instance is None else str(instance),
        "run": run,
    }
    given = {name: value for name, value in wanted.items() if value is not None}
    chosen = replays(folder, given, Whereabouts(code, params, file))
    limit = (chesc_limit or calibrated(workers=1).limit_seconds) if backend == "java" else None
    note(f"Replaying {counted(len(chosen), 'run')}.")
    findings = []
    for one in chosen:
        findings.append(finding := _repeat(one, limit))
        if not as_json:
            click.echo(finding["sentence"])
    if as_json:
        print_json(findings)
    if failed := sum(not finding["same"] for finding in findings):
        raise RunError(f"{failed:,} of {counted(len(chosen), 'run')} did not repeat.")


def _repeat(one: Replay, chesc_limit: float | None) -> dict[str, Any]:
    """Make the run again, with the JAR as its witness if there is a limit to time that by."""
    title = "{agent} on {domain} {instance}, run {run}".format_map(one.key._asdict())
    outcome = watch(replace(one.request, witnessed=chesc_limit is not None), title)
    if isinstance(outcome, RunFailure):
        if outcome.kind == "stopped":
            raise click.Abort
        return one.key._asdict() | {"same": False, "sentence": f"{title}: FAILED. {outcome.cause}"}
    difference = one.difference(outcome)
    sentence = (
        f"{title}: DIFFERS: {difference}. {_cause(one, outcome)}"
        if difference
        else f"{title}: the same, with best {number(outcome.best)} in {outcome.steps:,} steps."
    )
    finding = {"same": not difference, "best": outcome.best, "steps": outcome.steps}
    if outcome.testimony and chesc_limit:
        figures, words = _testified(outcome.testimony, chesc_limit)
        finding, sentence = finding | figures, f"{sentence}\n  {words}"
    return one.key._asdict() | finding | {"sentence": sentence}


def _cause(one: Replay, result: RunResult) -> str:
    if one.changes:
        changes = " and ".join(one.changes)
        return f"Changed since hyflex-bridge {one.stored['version']} made it: {changes}."
    versions = [
        f"{name} {one.stored[name]}"
        for name in ("version", "python", "numpy")
        if one.stored[name] != result.environment[name]
    ]
    if versions:
        return f"It was made with {', '.join(versions)}."
    return "An agent repeats only if it draws from self.rng and reads no clock but its own."


def _testified(testimony: Testimony, chesc_limit: float) -> tuple[dict[str, float], str]:
    calls, seconds, charged = testimony.calls, testimony.seconds, testimony.charged
    real = seconds * CHESC_SECONDS / chesc_limit
    figures = {
        "confirmed_calls": calls,
        "jar_cpu_seconds": seconds,
        "jar_reference_seconds": real,
        "charged_reference_seconds": charged,
    }
    return figures, (
        f"The JAR confirmed all {calls:,} calls in {seconds:.1f} CPU seconds: {real:.1f} reference "
        f"seconds, where {charged:.1f} were charged for them ({charged / real - 1:+.1%})."
    )
