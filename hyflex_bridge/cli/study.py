"""The options that ``tune`` and ``ablate`` share."""

from functools import wraps
from pathlib import Path
from typing import Any

import click

from hyflex_bridge.cli import options
from hyflex_bridge.cli.bench import spec_options
from hyflex_bridge.cli.workers import place_options
from hyflex_bridge.errors import UsageError


def study_options(command: options.Command) -> options.Command:
    """The command gets ``file``, ``place``, ``out``, ``dry_run`` and the flags of a spec."""

    @click.argument(
        "file",
        metavar="[SPEC.toml]",
        required=False,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
    )
    @click.option("--agent", metavar="AGENT", help=options.AGENT_HELP)
    @options.params_options
    @spec_options
    @place_options
    @options.dry_run_option
    @options.out_option()
    @wraps(command)
    def with_agent(agent: str | None, params: dict[str, Any], **others: Any) -> Any:
        if params and not agent:
            raise UsageError("--set and --params go with --agent; a spec's agent has its params.")
        if not (agent or others["file"]):
            raise UsageError("Name an agent with --agent, or give a spec.")
        if not (others["out"] or others["dry_run"]):
            raise UsageError("Give --out, the folder for the results.")
        return command(agents=[{"agent": agent, "params": params}] if agent else [], **others)

    return with_agent
