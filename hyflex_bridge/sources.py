"""The source files that a module's behaviour depends on, for hashing."""

import re
import sys
import sysconfig
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

_OURS = ("hyflex_bridge", "hyflex_agents")
_IMPORT = re.compile(
    r"^[ \t]*(?:lazy[ \t]+)?(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|[^\n#;]+)",
    re.MULTILINE,
)


def source_files(module: str, follow: Callable[[Path], bool] = lambda _: True) -> list[Path]:
    """The file of an imported module, and every file that it imports, directly or not.

    Imports are followed into this project and into the folder that holds the module's own
    top-level package, but not into other installed libraries or files that `follow` rejects.
    The order is stable across machines.
    """
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None or not Path(file).is_file():
        return []
    path = Path(file).resolve()
    root = path.parents[module.count(".") + (path.name == "__init__.py")]
    installed = str(root) in (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"))
    own = module.partition(".")[0] if installed else None
    found = [path]
    for importer in found:  # grows as it goes
        found += [f for f in _imported(importer, root, own) if f not in found and follow(f)]
    return found


@cache
def _imported(path: Path, root: Path, only: str | None) -> tuple[Path, ...]:
    # A pattern, not `ast`: this runs at each start, where parsing every file takes too long.
    files: list[Path] = []
    for package, names in _IMPORT.findall(path.read_text("utf-8", "replace")):
        level = len(package) - len(package.lstrip("."))
        stem = [part for part in package.split(".") if part]
        members = re.findall(r"(?:^|[,(])\s*([\w.]+)", re.sub("#.*", "", names))
        for parts in [stem, *(stem + member.split(".") for member in members)]:
            if level:
                base = path.parents[level - 1]
            elif parts and parts[0] in _OURS:
                base = Path(import_module(parts[0]).__path__[0]).resolve().parent
            elif parts and only in (None, parts[0]):
                base = root
            else:
                continue
            target = base.joinpath(*parts)
            files += [f for f in (target.with_suffix(".py"), target / "__init__.py") if f.is_file()]
    return tuple(dict.fromkeys(files))
