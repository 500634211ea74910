"""``hyflex validate``"""

import shlex
import signal
from itertools import product

import click

from hyflex_bridge.cli import options
lazy from hyflex_bridge.catalog import domain_info
lazy from hyflex_bridge.cli.terminal import progress_bar
lazy from hyflex_bridge.domains import validation
lazy from hyflex_bridge.domains.random_calls import RandomCalls
lazy from hyflex_bridge.errors import users_code
lazy from hyflex_bridge.instance_file import InstanceFile
lazy from hyflex_bridge.references import load_class
lazy from hyflex_bridge.registry import load_agent

RANDOM = "random"
_LONGEST_LISTING = 30


@click.command()
@click.option("--domain", required=True, help="SAT, BP, FS, TSP, VRP, KP, QAP or MAC.")
@click.option("--instance", type=int, help="[default: each in turn]")
@options.instance_file_option
@click.option("--steps", type=click.IntRange(1), default=100, show_default=True, help="A check.")
@click.option("--seed", type=int, default=1, show_default=True)
@click.option(
    "--agent",
    "agents",
    multiple=True,
    default=(RANDOM, "ts-ils"),
    show_default=True,
    help=f"Who makes the calls: any agent, or '{RANDOM}' for calls of every kind.",
)
@click.option("--candidate", metavar="FILE.py:CLASS", help="Your own Engine, in the twin's place.")
def validate(
    domain: str,
    instance: int | None,
    instance_file: str | None,
    steps: int,
    seed: int,
    agents: tuple[str, ...],
    candidate: str | None,
) -> None:
    """Check a Python domain against the JAR, call by call."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for a Java call
    info = domain_info(domain)
    named: list[int | InstanceFile] = [] if instance is None else [instance]
    if instance_file:
        named.append(InstanceFile.parse(instance_file))
    checks = list(product(named or range(info.instances), agents))
    calls = 0
    with users_code("The check"), progress_bar() as bar:
        drivers = {name: RandomCalls if name == RANDOM else load_agent(name) for name in agents}
        engine = load_class(candidate) if candidate else None
        task = bar.add_task(info.name, total=len(checks), detail="")
        for number, agent in checks:
            bar.update(task, detail=f"instance {number}, {agent}")
            result = validation.validate(
                info.name, number, steps=steps, seed=seed, agent=drivers[agent], candidate=engine
            )
            calls += result.calls
            if result.difference:
                break
            bar.advance(task)
    if result.difference:
        again = ["--domain", info.name, "--seed", str(seed)]
        from_file = isinstance(number, InstanceFile)
        again += (
            ["--instance-file", str(instance_file)] if from_file else ["--instance", str(number)]
        )
        again += ["--agent", agent] + (["--candidate", candidate] if candidate else [])
        _report(result.difference, again)
        raise click.exceptions.Exit(1)
    click.echo(f"No difference in {calls:,} calls, over {len(checks)} checks of {steps:,} steps.")


def _report(difference: validation.Difference, words: list[str]) -> None:
    command = shlex.join(["hyflex", "validate", *words, "--steps", str(max(1, difference.step))])
    click.echo(f"{difference}\nTo repeat it:\n  {command}")
    if len(difference.calls) <= _LONGEST_LISTING:
        click.echo("With that seed, these calls after loadInstance are enough to see a difference:")
        click.echo("\n".join(f"  problem.{call}" for call in difference.calls))
