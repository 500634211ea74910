"""Options that several commands share."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

lazy from hyflex_bridge.bench.budget import Budget
lazy from hyflex_bridge.settings import parse_setting, read_settings

Command = Callable[..., Any]

AGENT_HELP = "A name from 'hyflex agents', file.py:Class, module:Class or file.jar:Class."

agent_option = click.option("--agent", required=True, metavar="AGENT", help=AGENT_HELP)

backend_option = click.option(
    "--backend",
    type=click.Choice(["java", "python"], case_sensitive=False),
    default="java",
    show_default=True,
    help="The official JARs, or their exact Python twins.",
)

CLOCK_HELP = (
    "'simulated' charges the twins the JAR's time: far sooner done, and it repeats exactly."
)

clock_option = click.option(
    "--clock",
    type=click.Choice(["real", "simulated"], case_sensitive=False),
    default="real",
    show_default=True,
    help=CLOCK_HELP,
)

instance_file_option = click.option(
    "--instance-file", metavar="FILE[#PICK]", help="Your own instance, in place of --instance."
)

dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Only say what would be run, and its cost."
)
out_option = partial(
    click.option,
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of the results.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

chesc_limit_option = click.option(
    "--chesc-limit",
    type=click.FloatRange(1, 100_000),
    metavar="SECONDS",
    help="The official CHeSC program's answer for this machine, in place of calibrating.",
)


class ListingCommand(click.Command):
    """A command whose repeatable options also take several words: ``--domain SAT BP``."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        repeatable = {*param.opts for param in self.params if param.multiple}
        spread: list[str] = []
        for word in args:
            another_value = not word.startswith("-") and not word.lower().endswith(".toml")
            if another_value and len(spread) >= 2 and spread[-2] in repeatable:
                spread.append(spread[-2])
            spread.append(word)
        return super().parse_args(ctx, spread)


class OutputFile(click.Path):
    """A file to write. Its folder is checked first, so that no work is lost to a typing slip."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(super().convert(value, param, ctx))  # type: ignore[arg-type]
        if not path.exists():
            folder = click.Path(exists=True, file_okay=False, writable=True)
            folder.convert(str(path.parent), param, ctx)
        return path


def budget_options(command: Command) -> Command:
    """Adds the three budgets. The command gets ``budget``: a `Budget`, or ``None``."""

    @click.option("--seconds", type=float, help="Budget: CPU seconds on this machine.")
    @click.option(
        "--reference-seconds", type=float, help="Budget: seconds of the CHeSC machine, calibrated."
    )
    @click.option("--steps", type=int, help="Budget: calls of applyHeuristic. Repeats exactly.")
    @wraps(command)
    def with_budget(
        seconds: float | None, reference_seconds: float | None, steps: int | None, **others: Any
    ) -> Any:
        return command(budget=Budget.one_of(seconds, reference_seconds, steps), **others)

    return with_budget


def params_options(command: Command) -> Command:
    """Adds ``--params`` and ``--set``. The command gets ``params``, a dict not yet checked."""

    @click.option(
        "--set", "settings", multiple=True, metavar="KEY=VALUE", help="An agent parameter."
    )
    @click.option(
        "--params",
        "params_file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A TOML or JSON file of agent parameters, which --set overrides.",
    )
    @wraps(command)
    def with_params(settings: tuple[str, ...], params_file: Path | None, **others: Any) -> Any:
        params = read_settings(params_file) if params_file else {}
        return command(params=params | dict(map(parse_setting, settings)), **others)

    return with_params
