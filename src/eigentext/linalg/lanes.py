"""A numba value of 32 floats that lives in vector registers.

The sparse kernels add up rows of a dense block. Written as loops over arrays, the running sum goes
through memory at every step, because the compiler cannot rule out that the arrays overlap.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 32
CACHE_LINE = 64


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        scalar = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(scalar, LANES))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """A pointer to the lanes at `array[index]`, given as the first two arguments."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    vector = context.get_value_type(Lanes(signature.args[0].dtype))
    return builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer())


@intrinsic
def zeros_like(typing: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return ir.Constant(context.get_value_type(signature.return_type), None)

    return Lanes(array.dtype)(array), generate


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return Lanes(array.dtype)(array, index), generate


@intrinsic
def store(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, index, lanes), generate


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start fetching the lanes at `array[index]` into the cache."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        start = builder.bitcast(_address(context, builder, signature, args), byte)
        for offset in range(0, LANES * array.dtype.bitwidth // 8, CACHE_LINE):
            # The arguments ask for a read, into every level of the cache, of data.
            builder.call(function, [builder.gep(start, [word(offset)]), word(0), word(3), word(1)])

    return types.void(array, index), generate


@intrinsic
def add_scaled(typing: Any, total: Any, scale: Any, lanes: Any) -> Any:
    """total + scale * lanes"""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first_lane = builder.insert_element(
            ir.Constant(args[0].type, None), args[1], ir.IntType(32)(0)
        )
        every_lane = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        scales = builder.shuffle_vector(first_lane, first_lane, every_lane)
        product = builder.fmul(scales, args[2], flags=["contract"])
        return builder.fadd(args[0], product, flags=["contract"])

    return total(total, total.dtype, lanes), generate
