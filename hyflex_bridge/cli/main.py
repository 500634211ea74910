"""The entry point, and how errors become exit statuses."""

import os
import sys
from importlib import import_module

import click

from hyflex_bridge.errors import HyFlexError, UsageError

COMMANDS = (
    "run",
    "bench",
    "score",
    "export",
    "merge",
    "calibrate",
    "lineup",
    "validate",
    "replay",
    "compare",
    "report",
    "tune",
    "ablate",
    "pretrain",
    "agents",
    "domains",
    "doctor",
)


class Commands(click.Group):
    """Imports ``cli/NAME.py`` for the command NAME when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name)  # type: ignore[no-any-return]


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hyflex-bridge")
def hyflex() -> None:
    """Run and benchmark Python hyper-heuristics on the HyFlex domains."""


def main() -> None:
    """Exit with 2 for wrong usage, 1 for a failure, and 130 after Ctrl-C."""
    try:
        sys.exit(hyflex.main(prog_name="hyflex", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except HyFlexError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except click.Abort:
        sys.exit(130)
    except OSError as error:
        where = f": {os.fsdecode(error.filename)}" if error.filename else ""
        _fail(f"{error.strerror or error}{where}.", 1)


def _fail(sentence: str, status: int) -> None:
    click.echo(f"Error: {sentence}", err=True)
    sys.exit(status)
