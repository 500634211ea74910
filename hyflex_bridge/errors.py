"""The exceptions that the package raises on purpose. Each message is a sentence for the user."""

import os
import shlex
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


class HyFlexError(Exception):
    """Base of every deliberate error."""


class UsageError(HyFlexError, ValueError):
    """A bad argument, name or file. The command line exits with status 2."""


class StateError(HyFlexError, RuntimeError):
    """A call at the wrong moment, such as one before ``loadInstance``."""


class SetupError(HyFlexError, RuntimeError):
    """The machine lacks something: Java, the JARs, an extra, a writable folder."""


class RunError(HyFlexError, RuntimeError):
    """A run that started and gave no result."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise SetupError(
            f"This needs {error.name}, which the '{extra}' extra brings: {how_to_install(extra)}."
        ) from None


def how_to_install(extra: str) -> str:
    """This Python's pip finds the package installed, from wherever, and adds only the extra."""
    return f'run {shlex.quote(sys.executable)} -m pip install "hyflex-bridge[{extra}]"'


def users_traceback(error: BaseException) -> str:
    """The traceback of an error in a user's code, without this package's frames around it."""
    ours = (os.path.dirname(__file__) + os.sep, "<frozen ")
    report = traceback.TracebackException.from_exception(error)
    theirs = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    if theirs or isinstance(error, SyntaxError):
        report.stack = traceback.StackSummary.from_list(theirs)
    return "".join(report.format())


@contextmanager
def users_code(name: str) -> Iterator[None]:
    """Turn an exception in a user's code into a `RunError` that shows their traceback."""
    try:
        yield
    except HyFlexError:
        raise
    except (Exception, SystemExit) as error:
        raise RunError(f"{name} failed.\n{users_traceback(error)}".rstrip()) from None
