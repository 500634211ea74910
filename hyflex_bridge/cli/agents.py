"""``hyflex agents``"""

import inspect
from typing import Any

import click

from hyflex_bridge.cli import options
from hyflex_bridge.errors import users_code
lazy from hyflex_bridge.cli.terminal import print_json, print_table, waiting
lazy from hyflex_bridge.registry import load_agent, registered_agents


@click.command()
@click.argument("agent", required=False)
@options.json_option
def agents(agent: str | None, as_json: bool) -> None:
    """List the agents, or show one's parameters."""
    with users_code(str(agent)), waiting("Loading"):
        described = [_describe(agent)] if agent else list(map(_listed, registered_agents()))
    if as_json:
        print_json(described)
    elif not agent:
        print_table(["agent", "description"], [(d["name"], d["summary"]) for d in described])
    else:
        click.echo(f"{inspect.cleandoc(load_agent(agent).__doc__ or agent)}\n")
        rows = [
            (name, field.get("default"), _values(field), field.get("description", ""))
            for name, field in described[0]["params"].items()
        ]
        print_table(["parameter", "default", "choices or tuning range", "meaning"], rows)
        if presets := described[0]["presets"]:
            click.echo(f"\nPresets, for --set preset=NAME: {', '.join(presets)}")


def _describe(name: str) -> dict[str, Any]:
    agent = load_agent(name)
    return {
        "name": name,
        "summary": (agent.__doc__ or "").strip().partition("\n")[0],
        "params": agent.Params.model_json_schema()["properties"],
        "presets": list(agent.Params.presets),
    }


def _listed(name: str) -> dict[str, Any]:
    try:
        return _describe(name)
    except Exception as error:  # one broken plug-in must not hide the others
        return {"name": name, "summary": f"Cannot be loaded: {error}", "params": {}, "presets": []}


def _values(field: dict[str, Any]) -> str:
    if "range" in field:
        return "{} to {}".format(*field["range"]) + (" (log)" if field["log"] else "")
    return ", ".join(map(str, field.get("enum", [])))
