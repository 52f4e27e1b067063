"""Short vectors inside Numba kernels, with a lane for each pattern or for each walker.

A move touches only a few vectors, too few for the compiler's own loop vectoriser, whose set-up and
remainder loops would cost more than the work. These are LLVM's portable vector types, which it maps to
AVX-512, AVX2, NEON or plain registers, with the same results on each.

Vectors take + − × & | and comparisons, lane by lane, with each other or with a number on the right.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

LANES = 32
_CACHE_LINE = 64
_operation: Callable[..., Any] = intrinsic  # untyped, because Numba supplies each one's first argument

Vector = Any  # exists only in compiled code


def aligned(values: NDArray, dtype: DTypeLike, width: int = 0, padding: int = 0) -> NDArray:
    """A copy in which no vector straddles two cache lines, with its rows padded to `width`."""
    *rows, length = values.shape
    shape = (*rows, max(width, length))
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, dtype=np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    copy = memory[start : start + size].view(dtype).reshape(shape)
    copy[..., :length], copy[..., length:] = values, padding
    return copy


def in_blocks(rows: NDArray, dtype: DTypeLike, padding: int = 0) -> NDArray:
    """Copy (rows, P) into (rows, blocks, LANES)."""
    blocks = -(-rows.shape[1] // LANES)
    return aligned(rows, dtype, blocks * LANES, padding).reshape(len(rows), blocks, LANES)


class _Vector(types.Type):
    def __init__(self, element: Any, lanes: int) -> None:
        self.element, self.lanes = element, lanes
        self.is_real = isinstance(element, types.Float)
        floats = {types.float32: ir.FloatType(), types.float64: ir.DoubleType()}
        bits = getattr(element, "bitwidth", 1)
        self.llvm = ir.VectorType(floats.get(element) or ir.IntType(bits), lanes)
        self.suffix = f"v{lanes}{'f' if self.is_real else 'i'}{bits}"
        super().__init__(name=f"Vector({element}, {lanes})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


class _Code:
    """The arguments of one operation, and ways to emit instructions for them."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.context, self.builder, self.kinds, self.args = context, builder, signature.args, args
        self.result = signature.return_type

    def vector(self, position: int, kind: _Vector) -> Any:
        """An argument as a vector of this kind. A number is put in every lane."""
        if isinstance(self.kinds[position], _Vector):
            return self.args[position]
        number = self.context.cast(self.builder, self.args[position], self.kinds[position], kind.element)
        first = self.builder.insert_element(kind.llvm(None), number, cgutils.int32_t(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, kind.lanes)(None))

    def address(self, kind: _Vector) -> Any:
        """Of the vector that the first two arguments name: an array, and an index that leaves out its lanes."""
        builder, array = (
            self.builder,
            self.context.make_array(self.kinds[0])(self.context, self.builder, self.args[0]),
        )
        is_pair = isinstance(self.kinds[1], types.BaseTuple)
        indices = cgutils.unpack_tuple(builder, self.args[1]) if is_pair else [self.args[1]]
        *rows, index = (
            self.context.cast(builder, *each, types.intp)
            for each in zip(indices, self.kinds[1] if is_pair else [self.kinds[1]], strict=True)
        )
        for row in rows:
            index = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), index)
        start = builder.gep(array.data, [builder.mul(index, cgutils.intp_t(kind.lanes))])
        return builder.bitcast(start, kind.llvm.as_pointer())

    def call(self, name: str, result: Any, *args: Any) -> Any:
        kind = ir.FunctionType(result, [arg.type for arg in args])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), args)

    def compare(self, symbol: str) -> Any:
        kind = self.kinds[0]
        compare = self.builder.fcmp_ordered if kind.is_real else self.builder.icmp_signed
        return compare(symbol, self.args[0], self.vector(1, kind))


def _lowering(emit: Callable[[_Code], Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, args: emit(_Code(context, builder, signature, args))


def _arithmetic(name: str, code: _Code) -> Any:
    instruction = getattr(code.builder, "f" * code.result.is_real + name)
    return instruction(code.args[0], code.vector(1, code.result))


def _define(function: Any, emit: Callable[[_Code], Any], element: Any = None) -> None:
    def result(left: Any, right: Any) -> _Vector | None:
        fits = isinstance(left, _Vector) and (left == right or isinstance(right, types.Number))
        return _Vector(element or left.element, left.lanes) if fits else None

    type_callable(function)(lambda _context: result)
    for right in (_Vector, types.Number):
        lower_builtin(function, _Vector, right)(_lowering(emit))


for _name in ("add", "sub", "mul", "and_", "or_"):
    _define(getattr(operator, _name), partial(_arithmetic, _name))
for _name, _symbol in {"lt": "<", "eq": "=="}.items():
    _define(getattr(operator, _name), partial(_Code.compare, symbol=_symbol), types.boolean)


def _loading(vector: _Vector) -> Callable[..., Any]:
    return _lowering(lambda code: code.builder.load(code.address(vector), typ=vector.llvm, align=1))


@_operation
def load(_context: Any, array: Any, index: Any) -> Any:
    """array[index], whose last axis has LANES entries."""
    vector = _Vector(array.dtype, LANES)
    return vector(array, index), _loading(vector)


@_operation
def load_like(_context: Any, array: Any, index: Any, like: Any) -> Any:
    """The same for as many lanes as the vector `like` has."""
    vector = _Vector(array.dtype, like.lanes)
    return vector(array, index, like), _loading(vector)


@_operation
def store(_context: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(code: _Code) -> None:
        code.builder.store(code.args[2], code.address(vector), align=1)

    return (types.none(array, index, vector), _lowering(emit)) if vector.element == array.dtype else None


@_operation
def gather(_context: Any, table: Any, indices: Any) -> Any:
    """table[index] for each lane's index, counted through all of the table."""
    vector = _Vector(table.dtype, indices.lanes)

    def emit(code: _Code) -> Any:
        builder, found = code.builder, vector.llvm(None)
        data = code.context.make_array(table)(code.context, builder, code.args[0]).data
        for lane in map(cgutils.int32_t, range(vector.lanes)):
            index = builder.zext(builder.extract_element(code.args[1], lane), cgutils.intp_t)
            found = builder.insert_element(found, builder.load(builder.gep(data, [index])), lane)
        return found

    return vector(table, indices), _lowering(emit)


def _filling(lanes: int) -> Any:
    @_operation
    def fill(_context: Any, value: Any, dtype: Any) -> Any:
        vector = _Vector(dtype.dtype, lanes)
        return vector(value, dtype), _lowering(lambda code: code.vector(0, vector))

    return fill


# (value, dtype): the value in all LANES lanes, and as a vector of one lane. An array stands for its dtype.
filled, alone = _filling(LANES), _filling(1)


@_operation
def converted(_context: Any, vector: Any, dtype: Any) -> Any:
    """As `astype` does. True becomes −1."""
    new = _Vector(dtype.dtype, vector.lanes)
    widens = getattr(vector.element, "bitwidth", 1) < new.element.bitwidth
    instruction = {
        (False, False): "sext" if widens else "trunc",
        (True, True): "fpext" if widens else "fptrunc",
        (False, True): "sitofp",
        (True, False): "fptosi",
    }[vector.is_real, new.is_real]

    def emit(code: _Code) -> Any:
        return code.args[0] if new == vector else getattr(code.builder, instruction)(code.args[0], new.llvm)

    return new(vector, dtype), _lowering(emit)


@_operation
def add_product(_context: Any, base: Any, vector: Any, factor: Any) -> Any:
    """base + vector × factor. Some processors round once and others twice, so use it where it is exact."""

    def emit(code: _Code) -> Any:
        start, *factors = (code.vector(position, base) for position in range(3))
        if base.is_real:
            return code.call(f"llvm.fmuladd.{base.suffix}", base.llvm, *factors, start)
        return code.builder.add(start, code.builder.mul(*factors))

    return base(base, vector, factor), _lowering(emit)


@_operation
def sign_bit(_context: Any, vector: Any) -> Any:
    """1 in the negative lanes and 0 elsewhere, as integers of the same width."""
    bits = vector.element.bitwidth
    result = _Vector(types.Integer.from_bitwidth(bits), vector.lanes)

    def emit(code: _Code) -> Any:
        return code.builder.lshr(code.builder.bitcast(code.args[0], result.llvm), result.llvm(bits - 1))

    return result(vector), _lowering(emit)


@_operation
def where(_context: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    def emit(code: _Code) -> Any:
        return code.builder.select(code.args[0], code.args[1], code.vector(2, chosen))

    return chosen(condition, chosen, otherwise), _lowering(emit)


def _extreme(symbol: str) -> Any:
    @_operation
    def extreme(_context: Any, first: Any, second: Any) -> Any:
        def emit(code: _Code) -> Any:
            return code.builder.select(code.compare(symbol), code.args[0], code.vector(1, first))

        return first(first, second), _lowering(emit)

    return extreme


minimum, maximum = _extreme("<"), _extreme(">")


@_operation
def square_root(_context: Any, vector: Any) -> Any:
    return vector(vector), _lowering(
        lambda code: code.call(f"llvm.sqrt.{vector.suffix}", vector.llvm, *code.args)
    )


@_operation
def total(_context: Any, vector: Any) -> Any:
    """The sum of a vector of integers, in their own type."""
    name = f"llvm.vector.reduce.add.{vector.suffix}"
    return vector.element(vector), _lowering(lambda code: code.call(name, vector.llvm.element, *code.args))


@_operation
def count(_context: Any, condition: Any) -> Any:
    """The number of lanes in which it holds."""

    def emit(code: _Code) -> Any:
        bits = code.builder.bitcast(code.args[0], ir.IntType(condition.lanes))
        return code.builder.ctpop(code.builder.zext(bits, cgutils.intp_t))

    return types.intp(condition), _lowering(emit)
