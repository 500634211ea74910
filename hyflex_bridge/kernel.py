"""The one decorator for Numba code, and where its machine code is cached."""

import hashlib
import logging
import math
import time
from collections.abc import Callable
from functools import cache
from typing import Any, overload

import numba
from numba.core import event

from hyflex_bridge.cache import writable_cache_dir
from hyflex_bridge.errors import SetupError
from hyflex_bridge.sources import source_files


class _Announcer(event.Listener):  # type: ignore[misc]
    """Logs a line every two seconds while these kernels compile. A cache hit is no event."""

    _due = -math.inf

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if function.__module__.startswith("hyflex_") and time.monotonic() >= self._due:
            self._due = time.monotonic() + 2
            where = function.__module__.partition(".")[2].removeprefix("domains.")
            # As a warning, which alone is shown to a user who has not set logging up.
            logging.getLogger(__name__).warning("Compiling %s, once", where)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


@overload
def kernel[F: Callable[..., Any]](function: F, /) -> F: ...
@overload
def kernel[F: Callable[..., Any]](**options: Any) -> Callable[[F], F]: ...
def kernel[F: Callable[..., Any]](
    function: F | None = None, /, **options: Any
) -> F | Callable[[F], F]:
    """Compile a function with ``numba.njit``, which takes the options, and cache it.

    Numba's own cache misses an edit to a callee in another file, and ignores
    ``NUMBA_BOUNDSCHECK``. So the folder is named by that setting and by a hash of the
    function's module and the modules that it imports. It lies outside the installed package,
    which may be read-only.
    """

    def compile_(function: F) -> F:
        folder = _folder(function.__module__)
        before = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = folder or before  # read as the function is decorated
        try:
            return numba.njit(cache=bool(folder), error_model="numpy", **options)(function)  # type: ignore[no-any-return]
        finally:
            numba.config.CACHE_DIR = before

    return compile_ if function is None else compile_(function)


@cache
def _folder(module: str) -> str | None:
    """Where the module's kernels are cached, or ``None`` if nowhere can be written."""
    digest = hashlib.sha256(repr((numba.__version__, numba.config.BOUNDSCHECK)).encode())
    for path in source_files(module):
        digest.update(path.read_bytes())
    try:
        return str(writable_cache_dir("kernels", digest.hexdigest()[:16]))
    except SetupError:
        return None
