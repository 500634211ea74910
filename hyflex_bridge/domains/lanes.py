"""SIMD for kernels: a few numbers of one type side by side, as a portable LLVM vector.

LLVM splits a vector that is wider than the processor's, so the same kernels run everywhere.
Lanes take ``+``, ``-`` and ``*`` with lanes or with a number on the right, and whole numbers wrap
round. A comparison gives a *mask*: an ``int`` whose bit ``i`` is the answer of lane ``i``.
Whole-number lanes are unsigned. Nothing here can be called from plain Python but `aligned_zeros`.
"""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

type Lanes = Any

_CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start at a cache line, so that loads of whole lanes straddle none."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    return raw[-raw.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        self.real = isinstance(dtype, types.Float)
        super().__init__(f"Lanes({dtype}, {count})")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


register_model(_LanesType)(_LanesModel)


class _Emitter:
    """Writes the LLVM instructions of one call. Arguments are named by their place in it."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.context, self.builder, self.args = context, builder, args
        self.types = signature.args
        self.kind = next(
            t for t in (signature.return_type, *self.types) if isinstance(t, _LanesType)
        )
        self.vector = context.get_value_type(self.kind)

    def number(self, place: int) -> Any:
        return self.context.cast(self.builder, self.args[place], self.types[place], self.kind.dtype)

    def lanes(self, place: int) -> Any:
        """The argument, spread over all lanes if it is a number."""
        if isinstance(self.types[place], _LanesType):
            return self.args[place]
        first = self.builder.insert_element(
            self.vector(None), self.number(place), ir.IntType(32)(0)
        )
        return self.permute(first, [0] * self.kind.count)

    def permute(self, value: Any, sources: Iterable[int]) -> Any:
        indices = ir.VectorType(ir.IntType(32), self.kind.count)(list(sources))
        return self.builder.shuffle_vector(value, value, indices)

    def compare(self, symbol: str, left: Any, right: Any) -> Any:
        compare = self.builder.fcmp_ordered if self.kind.real else self.builder.icmp_unsigned
        return compare(symbol, left, right)

    def extreme(self, symbol: str, left: Any, right: Any) -> Any:
        return self.builder.select(self.compare(symbol, left, right), left, right)

    def pointer(self) -> Any:
        """The address of lanes in a C-ordered array (argument 0) at an index (argument 1)."""
        context, builder, array_type = self.context, self.builder, self.types[0]
        array = context.make_array(array_type)(context, builder, self.args[0])
        pairs = [(self.args[1], self.types[1])]
        if isinstance(self.types[1], types.BaseTuple):
            pairs = list(
                zip(cgutils.unpack_tuple(builder, self.args[1]), self.types[1], strict=True)
            )
        *rows, first = (context.cast(builder, value, kind, types.intp) for value, kind in pairs)
        for column in (builder.add(first, first.type(self.kind.count - 1)), first):
            address = cgutils.get_item_pointer(
                context, builder, array_type, array, [*rows, column],
                boundscheck=context.enable_boundscheck,
            )  # fmt: skip
        return builder.bitcast(address, self.vector.as_pointer())


def _instruction(define: Callable[..., Any]) -> Callable[..., Any]:
    return intrinsic(prefer_literal=True)(define)  # type: ignore[no-any-return]


def _emit(signature: Any, body: Callable[[_Emitter], Any]) -> Any:
    return signature, lambda *call: body(_Emitter(*call))


def _operator(function: Any, body: Callable[[_Emitter], Any], result: Any = None) -> None:
    def typer(left: Any, right: Any) -> Any:
        return (result or left) if isinstance(left, _LanesType) else None

    type_callable(function)(lambda _: typer)
    lower_builtin(function, _LanesType, types.Any)(lambda *call: body(_Emitter(*call)))


def _arithmetic(name: str) -> None:
    def body(e: _Emitter) -> Any:
        return getattr(e.builder, f"f{name}" if e.kind.real else name)(e.lanes(0), e.lanes(1))

    _operator(getattr(operator, name), body)


def _comparison(function: Any, symbol: str) -> None:
    def body(e: _Emitter) -> Any:
        answers = e.compare(symbol, e.lanes(0), e.lanes(1))
        return e.builder.zext(e.builder.bitcast(answers, ir.IntType(e.kind.count)), ir.IntType(64))

    _operator(function, body, types.int64)


for _name in ("add", "sub", "mul"):
    _arithmetic(_name)
for _function, _symbol in ((operator.lt, "<"), (operator.le, "<="), (operator.eq, "==")):
    _comparison(_function, _symbol)


@_instruction
def load(_: Any, array: Any, index: Any, count: Any) -> Any:
    """``count`` numbers along the array's last axis, from the index on. The count is a constant."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    kind = _LanesType(array.dtype, count.literal_value)
    return _emit(kind(array, index, count), lambda e: e.builder.load(e.pointer(), align=1))


@_instruction
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write the lanes where `load` would read them."""

    def body(e: _Emitter) -> Any:
        e.builder.store(e.args[2], e.pointer(), align=1)
        return e.context.get_dummy_value()

    return _emit(types.none(array, index, lanes), body)


@_instruction
def spread(_: Any, value: Any, like: Any) -> Any:
    """The number in every lane, with the type and count of other lanes."""
    return _emit(like(value, like), lambda e: e.lanes(0))


@_instruction
def get(_: Any, lanes: Any, lane: Any) -> Any:
    """The number in one lane."""
    return _emit(lanes.dtype(lanes, lane), lambda e: e.builder.extract_element(*e.args))


@_instruction
def put(_: Any, lanes: Any, lane: Any, value: Any) -> Any:
    """The lanes, with one replaced. A loop of these beats the processor's own gather."""
    return _emit(
        lanes(lanes, lane, value),
        lambda e: e.builder.insert_element(e.args[0], e.number(2), e.args[1]),
    )


@_instruction
def select(_: Any, mask: Any, chosen: Any, others: Any) -> Any:
    """``chosen``, which may be a number, in the lanes of the mask, and ``others`` elsewhere."""

    def body(e: _Emitter) -> Any:
        bits = e.builder.trunc(e.args[0], ir.IntType(others.count))
        flags = e.builder.bitcast(bits, ir.VectorType(ir.IntType(1), others.count))
        return e.builder.select(flags, e.lanes(1), e.lanes(2))

    return _emit(others(types.int64, chosen, others), body)


@_instruction
def maximum(_: Any, left: Any, right: Any) -> Any:
    return _emit(left(left, right), lambda e: e.extreme(">", e.lanes(0), e.lanes(1)))


@_instruction
def minimum(_: Any, left: Any, right: Any) -> Any:
    return _emit(left(left, right), lambda e: e.extreme("<", e.lanes(0), e.lanes(1)))


@_instruction
def sqrt(_: Any, lanes: Any) -> Any:
    """Correctly rounded, as Java's is."""

    def body(e: _Emitter) -> Any:
        name = f"llvm.sqrt.v{lanes.count}f{lanes.dtype.bitwidth}"
        signature = ir.FunctionType(e.vector, [e.vector])
        function = cgutils.get_or_insert_function(e.builder.module, signature, name)
        return e.builder.call(function, e.args)

    return _emit(lanes(lanes), body)


@_instruction
def backwards(_: Any, lanes: Any) -> Any:
    return _emit(lanes(lanes), lambda e: e.permute(e.args[0], reversed(range(lanes.count))))


@_instruction
def running_maximum(_: Any, lanes: Any) -> Any:
    """In each lane, the greatest of it and the lanes before it."""

    def body(e: _Emitter) -> Any:
        value = e.args[0]
        for level in range(lanes.count.bit_length() - 1):
            half = 1 << level  # the upper half of each group takes in the last of its lower half
            sources = (i - i % half - 1 if i & half else i for i in range(lanes.count))
            value = e.extreme(">", value, e.permute(value, sources))
        return value

    return _emit(lanes(lanes), body)


@_instruction
def lowest(_: Any, lanes: Any) -> Any:
    """The least number in any lane."""

    def body(e: _Emitter) -> Any:
        value = e.args[0]
        for level in reversed(range(lanes.count.bit_length() - 1)):
            partners = (i ^ (1 << level) for i in range(lanes.count))
            value = e.extreme("<", value, e.permute(value, partners))
        return e.builder.extract_element(value, ir.IntType(32)(0))

    return _emit(lanes.dtype(lanes), body)


@_instruction
def first_lane(_: Any, mask: Any) -> Any:
    """The first lane of a mask that is not empty."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), emit
