# mypy: allow-untyped-defs
"""A fixed-width vector type for numba, so that one kernel source serves one run and 64 runs side by side.

Operators work element by element and, unlike numba's scalars, never widen. A scalar operand takes the vector's type.
LLVM maps the vectors onto the SIMD registers that the processor has, and a vector of one onto plain scalars.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

INDEX = ir.IntType(32)


class Vector(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), vector.count))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    if isinstance(kind, Vector):
        return value
    blank = ir.Constant(context.get_value_type(vector), ir.Undefined)
    single = builder.insert_element(blank, context.cast(builder, value, kind, vector.dtype), INDEX(0))
    return builder.shuffle_vector(single, blank, ir.Constant(ir.VectorType(INDEX, vector.count), None))


def _common_vector(*kinds: Any) -> Vector | None:
    vectors = {kind for kind in kinds if isinstance(kind, Vector)}
    return vectors.pop() if len(vectors) == 1 else None


def _define(operation: Any, signed: str, unsigned: str, floating: str = "", comparison: str = "") -> None:
    @type_callable(operation)
    def typing(context: Any) -> Any:
        def typer(left, right):
            vector = _common_vector(left, right)
            return Vector(types.boolean, vector.count) if vector and comparison else vector

        return typer

    @lower_builtin(operation, Vector, Vector)
    @lower_builtin(operation, Vector, types.Number)
    @lower_builtin(operation, types.Number, Vector)
    def lowering(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = next(kind for kind in signature.args if isinstance(kind, Vector))
        operands = [_as_vector(context, builder, *pair, vector) for pair in zip(values, signature.args, strict=True)]
        integer = signed if vector.dtype in types.signed_domain else unsigned
        instruction = getattr(builder, floating if vector.dtype in types.real_domain else integer)
        return instruction(comparison, *operands) if comparison else instruction(*operands)


_define(operator.add, "add", "add", "fadd")
_define(operator.sub, "sub", "sub", "fsub")
_define(operator.mul, "mul", "mul", "fmul")
_define(operator.truediv, "", "", "fdiv")
_define(operator.and_, "and_", "and_")
_define(operator.or_, "or_", "or_")
_define(operator.xor, "xor", "xor")
_define(operator.lshift, "shl", "shl")
_define(operator.rshift, "ashr", "lshr")
for _operation, _symbol in {operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ne: "!="}.items():
    _define(_operation, "icmp_signed", "icmp_unsigned", "fcmp_ordered", _symbol)


def convert(values: Any, dtype: Any) -> Any:
    """`astype`, for arrays in Python and vectors or scalars in the kernel. Integers become floats as if signed."""
    return values.astype(dtype)


@type_callable(convert)
def _type_convert(context: Any) -> Any:
    return lambda values, dtype: Vector(dtype.dtype, values.count) if isinstance(values, Vector) else dtype.dtype


@lower_builtin(convert, types.Any, types.Any)
def _lower_convert(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    source, target = signature.args[0], signature.return_type
    if not isinstance(source, Vector):
        return context.cast(builder, values[0], source, target)
    if target.dtype in types.real_domain:
        instruction = builder.sitofp
    elif target.dtype.bitwidth == source.dtype.bitwidth:
        return values[0]
    elif target.dtype.bitwidth < source.dtype.bitwidth:
        instruction = builder.trunc
    else:
        instruction = builder.sext if source.dtype.signed else builder.zext
    return instruction(values[0], context.get_value_type(target))


@intrinsic
def reinterpret(typing, values, dtype):
    """The same bits as another type."""
    result = Vector(dtype.dtype, values.count)

    def build(context, builder, signature, arguments):
        return builder.bitcast(arguments[0], context.get_value_type(result))

    return result(values, dtype), build


def _counting(vector: Vector, *arguments: Any) -> Any:
    def build(context, builder, signature, values):
        return ir.Constant(context.get_value_type(vector), list(range(vector.count)))

    return vector(*arguments), build


@intrinsic
def lanes_of(typing, masks):
    """The vector 0, 1, …: 64 lanes for an array of 64-bit masks, and one lane for an array of bytes."""
    return _counting(Vector(types.uint32, 64 if masks.dtype == types.uint64 else 1), masks)


@intrinsic
def sixteen(typing):
    """The vector 0, 1, … 15."""
    return _counting(Vector(types.uint64, 16))


@intrinsic
def width(typing, vector):
    """The number of lanes. It is a constant, so a branch on it costs nothing."""
    return types.uint64(vector), lambda context, *_: context.get_constant(types.uint64, vector.count)


@intrinsic
def spread(typing, value, like):
    """A vector as wide as `like`, with this scalar in every lane."""
    result = Vector(types.unliteral(value), like.count)

    def build(context, builder, signature, arguments):
        return _as_vector(context, builder, arguments[0], value, result)

    return result(value, like), build


def _address(context: Any, builder: Any, signature: Any, arguments: Any, vector: Vector) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    first = builder.gep(data, [context.cast(builder, arguments[1], signature.args[1], types.uintp)])
    return builder.bitcast(first, context.get_value_type(vector).as_pointer())


@intrinsic
def load(typing, array, first, like):
    """As many elements as `like` has, from `first` on. Or, if `first` is a vector, the elements at those indices."""
    result = Vector(array.dtype, like.count)

    def build(context, builder, signature, arguments):
        if not isinstance(first, Vector):
            return builder.load(_address(context, builder, signature, arguments, result), align=1)
        data = context.make_array(array)(context, builder, arguments[0]).data
        values = ir.Constant(context.get_value_type(result), ir.Undefined)
        for lane in map(INDEX, range(like.count)):
            index = builder.zext(builder.extract_element(arguments[1], lane), ir.IntType(64))
            values = builder.insert_element(values, builder.load(builder.gep(data, [index])), lane)
        return values

    return result(array, first, like), build


@intrinsic
def store(typing, array, first, values):
    def build(context, builder, signature, arguments):
        builder.store(arguments[2], _address(context, builder, signature, arguments, values), align=1)

    return (types.none(array, first, values), build) if array.dtype == values.dtype else None


@intrinsic
def select(typing, condition, chosen, other):
    """`np.where`. One of the two values may be a scalar."""
    result = _common_vector(chosen, other)

    def build(context, builder, signature, arguments):
        values = (_as_vector(context, builder, arguments[k], signature.args[k], result) for k in (1, 2))
        return builder.select(arguments[0], *values)

    return (result(condition, chosen, other), build) if result else None


@intrinsic
def pack(typing, conditions):
    """A mask with one bit for each lane."""

    def build(context, builder, signature, arguments):
        return builder.zext(builder.bitcast(arguments[0], ir.IntType(conditions.count)), ir.IntType(64))

    return types.uint64(conditions), build


@intrinsic
def unpack(typing, mask, like):
    """The reverse of `pack`."""
    result = Vector(types.boolean, like.count)

    def build(context, builder, signature, arguments):
        return builder.bitcast(builder.trunc(arguments[0], ir.IntType(like.count)), context.get_value_type(result))

    return result(mask, like), build


@intrinsic
def lowest_lane(typing, mask):
    """The position of a mask's lowest set bit."""
    return types.uint64(types.uint64), lambda _, builder, __, values: builder.cttz(values[0], ir.IntType(1)(0))
