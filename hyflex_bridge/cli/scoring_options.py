"""The options that ``score`` and ``report`` share."""

from functools import wraps
from typing import Any

import click

from hyflex_bridge.cli import options
lazy from hyflex_bridge.analysis.published import LATER_AGENTS


def scoring_options(command: options.Command) -> options.Command:
    """The command gets ``against_2011``, ``tolerance`` and the names that are ``published``."""

    @click.option(
        "--published",
        multiple=True,
        metavar="NAME",
        help="Include later published agents, such as TS-ILS or FS-ILS, or 'all'.",
    )
    @click.option(
        "--against-2011/--against-each-other",
        default=None,
        help="By default, only runs on the competition's terms are ranked against 2011.",
    )
    @click.option(
        "--tolerance",
        type=click.FloatRange(0, 1),
        default=0.0,
        help="Medians within this relative gap tie.  [default: exact ties]",
    )
    @wraps(command)
    def with_names(published: tuple[str, ...], **others: Any) -> Any:
        if "all" in published:
            published = LATER_AGENTS
        return command(published=published, **others)

    return with_names
