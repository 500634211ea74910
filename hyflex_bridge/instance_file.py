"""A user's instance file, as commands name it and as results record it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hyflex_bridge.digests import sha256_of
from hyflex_bridge.domain import ProblemDomain
from hyflex_bridge.errors import UsageError

KEY = re.compile(r".+@[0-9a-f]{12}", re.DOTALL)

_MAX_BYTES = 1_000_000_000  # above every format's own limit


@dataclass(frozen=True)
class InstanceFile:
    """A file, and which instance in it.

    Attributes
    ----------
    key
        The name and a hash of the content, as in ``uf20.cnf@0123456789ab``: an edited file is
        another instance. It is also the object's text.
    """

    path: Path
    pick: str | None
    key: str

    def __str__(self) -> str:
        return self.key

    @property
    def address(self) -> str:
        """What `parse` reads."""
        return f"{self.path}#{self.pick}" if self.pick else str(self.path)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read ``FILE``, or ``FILE#PICK`` where no file has that whole name."""
        name, _, pick = text.rpartition("#")
        whole = not name or os.path.exists(text)
        return cls.of(Path(text), None) if whole else cls.of(Path(name), pick)

    @classmethod
    def of(cls, path: Path, pick: str | None = None) -> Self:
        path = path.expanduser().absolute()
        if not path.is_file():
            raise UsageError(f"There is no file {path}.")
        if path.stat().st_size > _MAX_BYTES:
            raise UsageError(f"{path} is larger than 1 GB, which no instance file may be.")
        digest = sha256_of(path)[:12]
        return cls(path, pick, f"{path.name}{f'#{pick}' if pick else ''}@{digest}")


def load_instance(problem: ProblemDomain, instance: int | InstanceFile) -> None:
    if not isinstance(instance, InstanceFile):
        problem.loadInstance(instance)
    elif InstanceFile.of(instance.path, instance.pick) != instance:
        raise UsageError(f"{instance.path} changed while it was in use; start again.")
    else:
        problem.loadInstanceFile(instance.path, instance.pick)
