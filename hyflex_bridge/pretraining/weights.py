"""Weight files: a NumPy ``.npz`` archive of plain arrays with a JSON header, and no pickle."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, JsonValue

from hyflex_bridge.errors import UsageError
from hyflex_bridge.replacing import replacing

type Weights = dict[str, NDArray[Any]]

VERSION = 1
MAX_BYTES = 2**30

_HEADER = "header.json"


class _Versioned(BaseModel):
    version: int


class Header(_Versioned):
    """What a file says of its arrays.

    Attributes
    ----------
    layout
        What an agent must share with the one that made them.
    plan, runs
        How they are being trained, and the runs finished so far.
    """

    version: int = VERSION
    layout: dict[str, JsonValue]
    plan: dict[str, JsonValue] = {}
    runs: int = 0
    arrays: list[str] = []


def save_weights(path: Path, weights: Weights, header: Header) -> None:
    header = header.model_copy(update={"arrays": sorted(weights)})
    # ZipInfo's fixed date gives equal weights an equal file, and so an equal identity.
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), header.model_dump_json())
        for name in header.arrays:
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, weights[name], allow_pickle=False)


def load_weights(path: Path, layout: Mapping[str, JsonValue]) -> tuple[Weights, Header]:
    """Read a file, or refuse one that is damaged or was made for another layout."""
    if not path.is_file():
        raise UsageError(f"There is no weights file {path}; 'hyflex pretrain' makes one.")
    try:
        with zipfile.ZipFile(path) as archive:
            weights, header = _read(path, archive)
    except UsageError:
        raise
    except Exception as error:  # zipfile, zlib, NumPy and pydantic have a dozen kinds between them
        reason = str(error).partition("\n")[0].rstrip(".")
        raise UsageError(f"{path} is damaged or is not a weights file: {reason}.") from None
    if difference := first_difference(header.layout, layout):
        raise UsageError(f"{path} was trained with {difference}.")
    return weights, header


def first_difference(stored: Mapping[str, JsonValue], wanted: Mapping[str, JsonValue]) -> str:
    """A phrase such as ``width=32, not 64``, or an empty one."""
    for key in {**wanted, **stored}:
        if stored.get(key) != wanted.get(key):
            return f"{key}={stored.get(key)!r}, not {wanted.get(key)!r}"
    return ""


def _read(path: Path, archive: zipfile.ZipFile) -> tuple[Weights, Header]:
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_BYTES:
        raise UsageError(f"{path} holds {size} bytes; a weights file has at most {MAX_BYTES}.")
    if broken := archive.testzip():
        raise ValueError(f"{broken} fails its checksum")
    text = archive.read(_HEADER)
    version = _Versioned.model_validate_json(text).version
    if version != VERSION:
        raise UsageError(f"{path} has weights of version {version}; this release reads {VERSION}.")
    header = Header.model_validate_json(text)
    weights = {}
    for name in header.arrays:
        with archive.open(f"{name}.npy") as member:
            weights[name] = np.lib.format.read_array(member, allow_pickle=False)
        if not np.isfinite(weights[name]).all():
            raise ValueError(f"{name} has a value that is not finite")
    return weights, header
