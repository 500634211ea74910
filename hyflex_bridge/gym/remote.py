"""Episodes in a process of their own, for a forked process whose parent had started Java.

The JVM that a fork inherits has lost its threads, and a process cannot start a second one.
"""

import pickle
import sys
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from gymnasium.vector.utils import CloudpickleWrapper

from hyflex_bridge.bench.supervisor import child_process, connect
from hyflex_bridge.errors import RunError, StateError
from hyflex_bridge.gym.episodes import Episodes
from hyflex_bridge.gym.settings import Settings


def inherited_java() -> bool:
    """Whether this process is a fork of one that had started Java."""
    if jvm := sys.modules.get("hyflex_bridge.java.jvm"):
        try:
            jvm.check_not_forked()
        except StateError:
            return True
    return False


class RemoteEpisodes:
    """Passes each method call on to the `Episodes` of a fresh process."""

    def __init__(self, settings: Settings) -> None:
        self._stack = ExitStack()
        # Still packed, as a rule's module may need the path to be set first.
        job = sys.path, pickle.dumps(CloudpickleWrapper(partial(Episodes, settings)))
        _, self._connection = self._stack.enter_context(child_process(__name__, job))

    def __getattr__(self, method: str) -> Any:
        return partial(self._call, method)

    def problem(self) -> None:
        raise StateError("This environment's domain is in another process, since Java cannot fork.")

    def close(self) -> None:
        self._stack.close()

    def _call(self, method: str, *args: object) -> Any:
        try:
            self._connection.send((method, args))
            result = self._connection.recv()
        except EOFError, OSError:
            raise RunError("The process that held this environment's domain has ended.") from None
        if isinstance(result, Exception):
            raise result
        return result


def _serve() -> None:
    (sys.path[:], packed), connection = connect()
    episodes = None
    with suppress(EOFError):
        while True:
            method, args = connection.recv()
            try:
                episodes = episodes or pickle.loads(packed)()
                result = getattr(episodes, method)(*args)
            except Exception as error:
                result = error
            connection.send(result)


if __name__ == "__main__":
    _serve()
