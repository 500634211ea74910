"""``hyflex domains``"""

from dataclasses import asdict

import click

from hyflex_bridge.cli import options
from hyflex_bridge.errors import users_code
lazy from hyflex_bridge.backends import TWINS, find_domain, registered_domains
lazy from hyflex_bridge.catalog import DOMAINS
lazy from hyflex_bridge.cli.terminal import print_json, print_table

_KINDS = ("mutation", "ruin_recreate", "local_search", "crossover")


@click.command()
@options.json_option
def domains(as_json: bool) -> None:
    """List the domains, their instances and their heuristics."""
    with users_code("A registered domain"):
        infos = [find_domain(name).info for name in (*DOMAINS, *registered_domains())]
    if as_json:
        shown = ("name", "long_name", "instances", "competition", "training", "heuristics")
        facts = [asdict(info) for info in infos]
        print_json([{k: d[k] for k in shown} | {"twin": d["name"] in TWINS} for d in facts])
        return
    print_table(
        ["", "domain", "instances", "CHeSC 2011", "mutation", "ruin", "local", "crossover"],
        [
            [info.name, info.long_name, f"0-{info.instances - 1}", _ids(info.competition)]
            + [_ids(getattr(info.heuristics, kind)) for kind in _KINDS]
            for info in infos
        ],
    )


def _ids(ids: tuple[int, ...]) -> str:
    if len(ids) > 2 and ids == tuple(range(ids[0], ids[-1] + 1)):
        return f"{ids[0]}-{ids[-1]}"
    return " ".join(map(str, ids))
