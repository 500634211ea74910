"""Kernels that take many arrays and still cost well under a microsecond to call.

Numba counts references to each array that a kernel passes on, and works out the type of each
argument that Python passes in. For a tuple of arrays, both cost more than a small heuristic.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from hyflex_bridge.kernel import kernel

# Inside kernels. Numba's own ``int`` keeps a number's width and sign, and only an unsigned index
# is spared the test for counting from the end.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


def lean[F: Callable[..., Any]](function: F) -> F:
    """A kernel that counts no references, and so can allocate no array."""
    return kernel(_nrt=False)(function)


def inner[F: Callable[..., Any]](function: F) -> F:
    """A lean kernel that only other kernels call. It compiles sooner, with no Python wrapper."""
    return kernel(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """An inner kernel so short that passing it its arrays would cost more than its work."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return kernel(_nrt=False, **options)(function)


def view[F: Callable[..., Any]](function: F) -> F:
    """An inner kernel that returns part of an array. Numba allows that only if it is pasted in."""
    return kernel(inline="always")(function)


def specialised[F: Callable[..., Any]](function: F, *examples: object) -> F:
    """Compile a lean kernel for arguments like these, and return its direct entry point.

    The entry point checks no types: every call must pass the types of the examples.
    """
    return function.compile(tuple(map(numba.typeof, examples)))  # type: ignore[attr-defined,no-any-return]


def _memmove(typing: Any, source: Any, target: Any, count: Any) -> Any:
    if source != target or source.layout != "C":
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        origin, destination = (context.make_array(source)(context, builder, a) for a in args[:2])
        cgutils.raw_memmove(builder, destination.data, origin.data, args[2], origin.itemsize)

    return numba.void(source, target, numba.intp), generate


_move_items = intrinsic(_memmove)


@inlined
def copy_items(source: NDArray[Any], target: NDArray[Any]) -> None:
    """Copy as many items as both arrays have. They may overlap, which ``[:] =`` allocates for."""
    _move_items(source, target, min(len(source), len(target)))
