"""Telling whether an agent or a user's domain is still the one that made the stored runs."""

import hashlib
import os
from pathlib import Path

from hyflex_bridge.digests import sha256_of
from hyflex_bridge.engine import Engine
from hyflex_bridge.errors import UsageError
from hyflex_bridge.hyper_heuristic import HyperHeuristic
from hyflex_bridge.params import Params
from hyflex_bridge.sources import source_files

_FRAMEWORK = Path(__file__).resolve().parent


def code_hash(kind: type[HyperHeuristic] | type[Engine], params: Params | None = None) -> str:
    """A hash of a class's file, the user's files that it imports, and the data files that it names.

    Of the framework it covers ``search`` alone, which is part of the agents built on it, so that
    an upgrade does not turn every stored agent into another.
    """
    digest = hashlib.sha256(kind.__qualname__.encode())
    for path in filter(_is_theirs, source_files(kind.__module__, _is_theirs)):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    for path in (*kind.data_files, *(v for _, v in params or () if isinstance(v, Path))):
        digest.update(_file_hash(path))
    return digest.hexdigest()[:16]


def identity(code: str, params: Params) -> str:
    """A hash of an agent's `code_hash` and parameters. It does not change when files are moved."""
    values = params.model_dump_json(exclude={k for k, v in params if isinstance(v, Path)})
    return hashlib.sha256(f"{code}{values}".encode()).hexdigest()[:16]


def _file_hash(path: Path) -> bytes:
    if not os.path.isfile(path):
        raise UsageError(f"There is no file {path}.")
    try:
        return sha256_of(path).encode()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def _is_theirs(path: Path) -> bool:
    return not path.is_relative_to(_FRAMEWORK) or path.is_relative_to(_FRAMEWORK / "search")
