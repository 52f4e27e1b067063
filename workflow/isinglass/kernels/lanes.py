"""Vectors of 32 integers inside Numba kernels, one lane for each pattern.

A move touches only a few vectors, too few for the compiler's own loop vectoriser, whose set-up and
remainder loops would cost more than the work. These are LLVM's portable vector types, which it maps to
AVX-512, AVX2, NEON or plain registers. Arrays come from `in_blocks`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import DTypeLike, NDArray

LANES = 32
_CACHE_LINE = 64
_operation: Callable[..., Any] = intrinsic  # untyped, because Numba supplies each one's first argument


def in_blocks(
    rows: NDArray[np.signedinteger], dtype: DTypeLike, padding: int = 0
) -> NDArray[np.signedinteger]:
    """Copy (rows, P) into (rows, blocks, LANES), aligned so that no load straddles two cache lines."""
    count, length = rows.shape
    size = count * -(-length // LANES) * LANES * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, dtype=np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    padded = memory[start : start + size].view(dtype).reshape(count, -1)
    padded[:, :length] = rows
    padded[:, length:] = padding
    return padded.reshape(count, -1, LANES)


class _Vector(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        self.llvm = ir.VectorType(ir.IntType(element.bitwidth), LANES)
        super().__init__(name=f"Vector({element})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _context, builder, _signature, args: emit(builder, *args)


def _resized(builder: Any, value: Any, kind: Any) -> Any:
    old, new = (getattr(each, "element", each).width for each in (value.type, kind))
    return value if old == new else builder.sext(value, kind) if old < new else builder.trunc(value, kind)


def _splat(builder: Any, scalar: Any, kind: Any) -> Any:
    zero = ir.IntType(32)(0)
    first = builder.insert_element(kind(None), _resized(builder, scalar, kind.element), zero)
    return builder.shuffle_vector(first, first, ir.VectorType(zero.type, LANES)(None))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    row, block = (context.cast(builder, args[i], signature.args[i], types.intp) for i in (1, 2))
    array = context.make_array(kind)(context, builder, args[0])
    blocks = builder.extract_value(array.shape, 1)
    vector = _Vector(kind.dtype).llvm
    start = builder.gep(array.data, [builder.mul(builder.mul(row, blocks), cgutils.intp_t(LANES))])
    return builder.gep(builder.bitcast(start, vector.as_pointer()), [block])


@_operation
def load(_context: Any, array: Any, row: Any, block: Any) -> Any:
    vector = _Vector(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), typ=vector.llvm, align=1)

    return vector(array, row, block), generate


@_operation
def store(_context: Any, array: Any, row: Any, block: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[3], _address(context, builder, signature, args), align=1)

    return (types.none(array, row, block, vector), generate) if vector.element == array.dtype else None


@_operation
def prefetch(_context: Any, array: Any, row: Any, block: Any) -> Any:
    """Start to bring a block into the cache. A row outside the array does no harm."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, flag = _address(context, builder, signature, args), cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        to_read, keep_closest, as_data = flag(0), flag(3), flag(1)
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, to_read, keep_closest, as_data])

    return types.none(array, row, block), generate


@_operation
def add_multiple(_context: Any, base: Any, factor: Any, step: Any) -> Any:
    """base + factor × step. The product has the type of `step`, and the sum that of `base`."""

    def emit(builder: Any, base: Any, factor: Any, step: Any) -> Any:
        product = builder.mul(step, _splat(builder, factor, step.type))
        return builder.add(base, _resized(builder, product, base.type))

    return base(base, factor, step), _lowering(emit)


@_operation
def filled(_context: Any, like: Any, value: Any) -> Any:
    """`value` in every lane, with the element type of the array `like`."""
    vector = _Vector(like.dtype)
    return vector(like, value), _lowering(lambda builder, _like, value: _splat(builder, value, vector.llvm))


@_operation
def minus_one_if_negative(_context: Any, like: Any, vector: Any) -> Any:
    """−1 in the negative lanes and 0 elsewhere, with the element type of the array `like`."""
    result = _Vector(like.dtype)

    def emit(builder: Any, _like: Any, vector: Any) -> Any:
        return builder.sext(builder.icmp_signed("<", vector, vector.type(None)), result.llvm)

    return result(like, vector), _lowering(emit)


@_operation
def maximum(_context: Any, first: Any, second: Any) -> Any:
    def emit(builder: Any, first: Any, second: Any) -> Any:
        return builder.select(builder.icmp_signed(">", first, second), first, second)

    return first(first, second), _lowering(emit)


@_operation
def total(_context: Any, vector: Any) -> Any:
    """The sum of the lanes, which must fit 32 bits."""

    def emit(builder: Any, vector: Any) -> Any:
        wide = _resized(builder, vector, ir.VectorType(cgutils.int32_t, LANES))
        kind = ir.FunctionType(cgutils.int32_t, [wide.type])
        add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{LANES}i32")
        return builder.call(add_up, [wide])

    return types.int32(vector), _lowering(emit)


@_operation
def count_matches(_context: Any, vector: Any, mask: Any, wanted: Any) -> Any:
    """The number of lanes where vector & mask == wanted."""

    def emit(builder: Any, vector: Any, mask: Any, wanted: Any) -> Any:
        masked = builder.and_(vector, _splat(builder, mask, vector.type))
        matches = builder.bitcast(builder.icmp_signed("==", masked, wanted), ir.IntType(LANES))
        return builder.ctpop(builder.zext(matches, cgutils.intp_t))

    return types.intp(vector, mask, wanted), _lowering(emit)
