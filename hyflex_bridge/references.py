"""Loading what a user names as ``file.py:Class`` or ``module:Class``."""

import hashlib
import importlib
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from hyflex_bridge.errors import UsageError


def absolute(reference: str, folder: Path = Path()) -> str:
    """The reference with its file, if it names one, as a full path that starts from the folder."""
    where, colon, name = reference.rpartition(":")
    if not where.endswith((".py", ".jar")):
        return reference
    return f"{(folder / Path(where).expanduser()).absolute()}{colon}{name}"


def in_jar(reference: str) -> tuple[Path, str] | None:
    """The file and the class of ``file.jar:Class``, or ``None`` for any other reference."""
    where, _, name = absolute(reference).rpartition(":")
    return (Path(where), name) if where.endswith(".jar") else None


def load_class(reference: str) -> Any:
    """What ``file.py:Class`` or ``module:Class`` names."""
    where, colon, name = reference.rpartition(":")
    if not colon:
        raise UsageError(f"A class is named as file.py:Class or module:Class, not {reference!r}.")
    module = _import_file(Path(where)) if where.endswith(".py") else _import_module(where)
    if not hasattr(module, name):
        classes = [k for k, v in vars(module).items() if isinstance(v, type)]
        own = [k for k in classes if getattr(module, k).__module__ == module.__name__]
        raise UsageError(f"{where} has no {name!r}; its classes are: {', '.join(own) or 'none'}.")
    return getattr(module, name)


def _import_file(path: Path) -> ModuleType:
    path = path.expanduser().resolve()
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    # As when Python runs a script, the file can import its neighbours.
    _search(str(path.parent))
    name = f"hyflex_file_{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    sys.modules[name] = module
    # From the source, as a .pyc misses an edit of the same length within one second.
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module


def _import_module(name: str) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f"{name!r} is neither a .py file nor the name of a module.")
    _search(os.getcwd())
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise UsageError(
            f"There is no module {name!r}; for a file, write {name}.py:Class."
        ) from None


def _search(folder: str) -> None:
    # Last, so that a user's random.py or click.py does not replace the real one.
    if folder not in sys.path:
        sys.path.append(folder)
