"""Compilation, and the vector instructions that Numba does not reach from plain loops.

A `Vector` is `LANES` float32 values held in registers. LLVM splits it to suit the processor.
This is the only file that uses Numba's internals, `cgutils` and its cache, for which there is
no public interface. pyproject.toml therefore bounds the version.
"""

# mypy: allow-untyped-calls, disable-error-code="import-untyped"

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import models, register_model

from texture_scale.types import Grey

LANES = 16

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

# Callers leave out an intrinsic's first parameter, which its annotations cannot say.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.extending.intrinsic


class _OptionalCache(FunctionCache):
    """Numba's own cache fails the call when the disk is full, and has no setting for that."""

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the machine code if some cache folder can take it."""
    dispatcher: Any = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder is writable.
        dispatcher._cache = _OptionalCache(function)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compile as a part of each caller, for finite numbers only. Rounding stays as NumPy's."""
    options: dict[str, Any] = {"forceinline": True, "fastmath": {"nnan", "nsz"}}
    return cast(Function, numba.njit(**_OPTIONS, **options)(function))


def aligned(*shape: int) -> Grey:
    """An empty float32 array that starts on a cache line, so that no vector straddles two."""
    spare = np.empty(math.prod(shape) + LANES, np.float32)
    skipped = -spare.ctypes.data // spare.itemsize % LANES
    return spare[skipped : skipped - LANES].reshape(shape)


class Vector(types.Type):
    def __init__(self) -> None:
        super().__init__("Vector")


_VECTOR = Vector()
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    index = cgutils.unpack_tuple(builder, values[1])
    pointer = cgutils.get_item_pointer(context, builder, kind, array, index)
    return builder.bitcast(pointer, _FLOATS.as_pointer())


def _index(array: Any) -> Any:
    return types.UniTuple(types.intp, array.ndim)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The vector that starts at `array[index]`. Its row must be contiguous and long enough."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _VECTOR(array, _index(array)), emit


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """The reverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, _index(array), vector), emit


@intrinsic
def repeat(_: Any, value: Any) -> Any:
    """A vector with `value` in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_FLOATS(None), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _VECTOR(types.float32), emit


@intrinsic
def add_product(_: Any, total: Any, left: Any, right: Any) -> Any:
    """`total + left * right`, on vectors."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.fmul(values[1], values[2], flags=["contract"])
        return builder.fadd(values[0], product, flags=["contract"])

    return _VECTOR(total, left, right), emit


@intrinsic
def count_ones(_: Any, word: Any) -> Any:
    """The number of set bits in a uint64."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ctpop(values[0])

    return types.int64(types.uint64), emit
