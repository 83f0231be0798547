// Instructions that rearrange scalars, and linear algebra.
#include <algorithm>

#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {
namespace {

/// The scalars that literal indices, from operand `first_index` on, pick out of `whole`.
std::span<Value> indexed_part(Context& c, const Instruction& inst, u32 first_index, Id type,
                              Values& whole) {
  u32 first = 0;
  for (u32 i = first_index; i < inst.size() && !c.failed(); ++i) {
    first += c.first_scalar(c.type(type), inst[i]);
    type = c.type(type).part(inst[i]);
  }
  const u32 size = c.type(type).size;
  c.require(u64{first} + size <= whole.size(), "an index is out of bounds");
  return c.failed() ? whole : std::span(whole).subspan(first, size);
}

Values extract_part(Context& c, const Instruction& inst) {
  Values whole = c.values(inst[0]);
  const std::span<Value> part = indexed_part(c, inst, 1, c.use(inst[0]).type, whole);
  return {part.begin(), part.end()};
}

Values insert_part(Context& c, const Instruction& inst) {
  Values whole = c.values(inst[1]);
  const std::span<Value> part = indexed_part(c, inst, 2, inst.type, whole);
  const Values replacement = c.values(inst[0], part.size());
  std::copy(replacement.begin(), replacement.end(), part.begin());
  return whole;
}

Values concatenate(Context& c, std::span<const Id> parts) {
  Values all;
  for (const Id part : parts) {
    const Values values = c.values(part);
    all.insert(all.end(), values.begin(), values.end());
  }
  return all;
}

Values shuffle(Context& c, const Instruction& inst) {
  const Values both = concatenate(c, std::array{inst[0], inst[1]});
  Values picked;
  for (u32 i = 2; i < inst.size(); ++i) {
    c.require(inst[i] < both.size() || inst[i] == ~0U, "an index is out of bounds");
    picked.push_back(inst[i] < both.size() ? both[inst[i]] : c.b.undef(c.b.type_of(both[0])));
  }
  return picked;
}

Values extract_dynamic(Context& c, const Instruction& inst) {
  const Values vector = c.values(inst[0]);
  const Value index = c.scalar(inst[1], ir::kB32);
  Value picked = vector[0];
  for (u32 i = 1; i < vector.size(); ++i) {
    picked = c.op(Op::Select, c.b.eq(index, i), vector[i], picked);
  }
  return {picked};
}

Values insert_dynamic(Context& c, const Instruction& inst) {
  Values vector = c.values(inst[0]);
  const Value index = c.scalar(inst[2], ir::kB32);
  for (u32 i = 0; i < vector.size(); ++i) {
    vector[i] = c.op(Op::Select, c.b.eq(index, i), c.values(inst[1])[0], vector[i]);
  }
  return vector;
}

Values bit_cast(Context& c, const Instruction& inst) {
  Values words = split_into_words(c, c.values(inst[0]));
  if (c.scalars_of(inst.type)[0] != ir::kB64) return words;
  Values pairs;
  for (u32 i = 0; i + 1 < words.size(); i += 2)
    pairs.push_back(c.op(Op::Pack, words[i], words[i + 1]));
  return pairs;
}

/// Column after column.
struct Matrix {
  Values values;
  size_t rows = 1;

  size_t columns() const { return values.size() / rows; }
  std::span<const Value> column(size_t index) const { return {&values[index * rows], rows}; }
};

/// A vector is one column.
Matrix matrix_operand(Context& c, Id id) {
  const Type& type = c.type(c.use(id).type);
  c.require(type.kind == spv::Op::OpTypeMatrix || type.kind == spv::Op::OpTypeVector,
            "an operand is not a matrix or a vector");
  Matrix matrix{c.values(id)};
  if (c.failed()) return matrix;
  matrix.rows = type.kind == spv::Op::OpTypeMatrix ? type.size / type.count : type.size;
  return matrix;
}

Matrix transposed(const Matrix& matrix) {
  Matrix flipped{.rows = matrix.columns()};
  for (size_t row = 0; row < matrix.rows; ++row) {
    for (size_t i = 0; i < matrix.columns(); ++i) flipped.values.push_back(matrix.column(i)[row]);
  }
  return flipped;
}

Values product(Context& c, const Instruction& inst) {
  Matrix left = matrix_operand(c, inst[0]);
  Matrix right = matrix_operand(c, inst[1]);
  if (inst.opcode == spv::Op::OpOuterProduct) right = transposed(right);
  // From here `left` holds rows, as it already does if it is a vector on the left of a product.
  if (inst.opcode != spv::Op::OpVectorTimesMatrix && inst.opcode != spv::Op::OpDot) {
    left = transposed(left);
  }
  Values result;
  for (size_t column = 0; column < right.columns(); ++column) {
    for (size_t row = 0; row < left.columns(); ++row) {
      result.push_back(dot(c, left.column(row), right.column(column)));
    }
  }
  return result;
}

Matrix square_operand(Context& c, Id id) {
  Matrix matrix = matrix_operand(c, id);
  c.require(matrix.rows == matrix.columns(), "a matrix is not square");
  return c.failed() ? Matrix{{matrix.values[0]}} : matrix;
}

Value determinant_of(Context& c, const Matrix& matrix);

Value cofactor(Context& c, const Matrix& matrix, size_t column, size_t row) {
  if (matrix.rows == 1) return c.b.f32(1);
  Matrix rest{.rows = matrix.rows - 1};
  for (size_t i = 0; i < matrix.values.size(); ++i) {
    if (i / matrix.rows != column && i % matrix.rows != row)
      rest.values.push_back(matrix.values[i]);
  }
  const Value magnitude = determinant_of(c, rest);
  return (column + row) % 2 == 0 ? magnitude : c.op(Op::FNeg, magnitude);
}

Value determinant_of(Context& c, const Matrix& matrix) {
  if (matrix.rows == 1) return matrix.values[0];
  Values cofactors;
  for (size_t row = 0; row < matrix.rows; ++row) cofactors.push_back(cofactor(c, matrix, 0, row));
  return dot(c, matrix.column(0), cofactors);
}

Values reduce(Context& c, const Instruction& inst, Op op) {
  Value result = ir::Builder::boolean(op == Op::And);
  for (const Value value : c.values(inst[0])) result = c.op(op, result, value);
  return {result};
}

}  // namespace

Values split_into_words(Context& c, const Values& values) {
  Values words;
  for (const Value value : values) {
    const bool wide = c.b.type_of(value) == ir::kB64;
    words.push_back(wide ? c.b.low(value) : value);
    if (wide) words.push_back(c.b.high(value));
  }
  return words;
}

Value dot(Context& c, std::span<const Value> x, std::span<const Value> y) {
  c.require(x.size() == y.size(), "the factors of a product do not fit together");
  Value sum = c.op(Op::FMul, x[0], y[0]);
  for (size_t i = 1; i < x.size() && !c.failed(); ++i) {
    sum = c.op(Op::FAdd, c.op(Op::FMul, x[i], y[i]), sum);
  }
  return sum;
}

Value determinant(Context& c, Id matrix) { return determinant_of(c, square_operand(c, matrix)); }

Values inverse(Context& c, Id matrix) {
  const Matrix square = square_operand(c, matrix);
  const Value scale = c.op(Op::FDiv, c.b.f32(1), determinant_of(c, square));
  Values values;
  for (size_t i = 0; i < square.values.size(); ++i) {
    values.push_back(c.op(Op::FMul, cofactor(c, square, i % square.rows, i / square.rows), scale));
  }
  return values;
}

bool read_composite(Context& c, const Instruction& inst) {
  using enum spv::Op;
  switch (inst.opcode) {
    case OpCopyObject:
    case OpCopyLogical:
    case OpConstantComposite:
    case OpSpecConstantComposite:
    case OpCompositeConstruct: c.define(concatenate(c, inst.operands)); break;
    case OpCompositeExtract: c.define(extract_part(c, inst)); break;
    case OpCompositeInsert: c.define(insert_part(c, inst)); break;
    case OpVectorShuffle: c.define(shuffle(c, inst)); break;
    case OpVectorExtractDynamic: c.define(extract_dynamic(c, inst)); break;
    case OpVectorInsertDynamic: c.define(insert_dynamic(c, inst)); break;
    case OpBitcast: c.define(bit_cast(c, inst)); break;
    case OpTranspose: c.define(transposed(matrix_operand(c, inst[0])).values); break;
    case OpDot:
    case OpOuterProduct:
    case OpVectorTimesMatrix:
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix: c.define(product(c, inst)); break;
    case OpAny: c.define(reduce(c, inst, Op::Or)); break;
    case OpAll: c.define(reduce(c, inst, Op::And)); break;
    default: return false;
  }
  return true;
}

}  // namespace relane::spirv_reader
