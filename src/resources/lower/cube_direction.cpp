#include "resources/lower/cube_direction.hpp"

#include <bit>

#include "ir/image.hpp"

namespace relane::resources {

using ir::CubePart;
using ir::Op;
using ir::Value;

namespace {

class CubeMatcher {
 public:
  CubeMatcher(const ir::Function& function, Value direction)
      : function_(function), direction_(direction) {}

  bool is(CubePart part, Value value) const {
    const ir::Inst& inst = unflushed(value);
    return inst.op == Op::OfCube && inst.imm == static_cast<u32>(part) &&
           inst.args[1] == direction_;
  }

  /// part / |major| + 1.5
  bool is_coordinate(CubePart part, Value value) const {
    const ir::Inst& sum = unflushed(value);
    const bool is_one_step = sum.op == Op::Fma || sum.op == Op::FMad;
    const ir::Inst& product = is_one_step ? sum : unflushed(sum.args[0]);
    if ((!is_one_step && (sum.op != Op::FAdd || product.op != Op::FMul)) ||
        !is_number(sum.args[is_one_step ? 2 : 1], 1.5F)) {
      return false;
    }
    const auto [x, y, z, w] = product.args;
    return (is(part, x) && is_scale(y)) || (is(part, y) && is_scale(x));
  }

 private:
  const ir::Inst& unflushed(Value value) const {
    const ir::Inst& inst = function_[value];
    return inst.op == Op::FlushDenormal ? function_[inst.args[0]] : inst;
  }
  bool is_number(Value value, float number) const {
    return function_.is_constant(value, std::bit_cast<u32>(number));
  }
  bool is_scale(Value value) const {
    const ir::Inst& quotient = unflushed(value);
    if (quotient.op != Op::FDiv || !is_number(quotient.args[0], 1)) return false;
    const ir::Inst& size = unflushed(quotient.args[1]);
    return size.op == Op::FAbs && is(CubePart::Major, size.args[0]);
  }

  const ir::Function& function_;
  Value direction_;
};

}  // namespace

std::optional<std::array<Value, 3>> direction_behind(const ir::Function& function,
                                                     const std::array<Value, 3>& address) {
  const auto [u, v, face] = address;
  if (function[face].op != Op::OfCube) return std::nullopt;
  const Value direction = function[face].args[1];
  const CubeMatcher matcher(function, direction);
  if (!matcher.is(CubePart::Face, face) || !matcher.is_coordinate(CubePart::Across, u) ||
      !matcher.is_coordinate(CubePart::Down, v)) {
    return std::nullopt;
  }
  const auto [x, y, z, none] = function[direction].args;
  return std::array{x, y, z};
}

}  // namespace relane::resources
