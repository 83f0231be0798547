#pragma once

#include "ir/builder.hpp"

namespace relane::resources {

/// A select that builds only the side that it needs when `condition` is a constant.
template <typename Then, typename Otherwise>
ir::Value choose(ir::Builder& b, ir::Value condition, Then then, Otherwise otherwise) {
  if (condition == ir::Builder::kTrue) return then();
  if (condition == ir::Builder::kFalse) return otherwise();
  const ir::Value first = then();
  return b.select(condition, first, otherwise());
}

/// Whether `value` is one of some small enumerators.
template <typename... Enum>
ir::Value is_one_of(ir::Builder& b, ir::Value value, Enum... enumerators) {
  const u32 set = (... | (1U << static_cast<u32>(enumerators)));
  if (const auto known = b.function().constant(value)) {
    return ir::Builder::boolean(test_bit(set, *known % 32));
  }
  return b.ne(b.bit_and(b.op(ir::Op::ShrU, b.constant(set), value), 1), 0);
}

}  // namespace relane::resources
