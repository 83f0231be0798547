#pragma once

#include <algorithm>
#include <span>

#include "ir/builder.hpp"

namespace relane::ir {

/// Once lanes are spread, the Parameter that says which slot a CallEffect is made for.
inline constexpr u32 kSlotParameter = ~0U;

inline bool is_routine(const Function& function, Value marker) {
  return function[marker].op == Op::If && function[function[marker].args[0]].op == Op::Called;
}

/// Of one or more scalars.
inline Value list_of(Builder& b, std::span<const Value> scalars) {
  Inst list{.op = Op::List};
  const bool fits = scalars.size() <= list.args.size();
  const size_t own = fits ? scalars.size() : list.args.size() - 1;
  std::ranges::copy(scalars.first(own), list.args.begin());
  if (!fits) list.args.back() = list_of(b, scalars.subspan(own));
  return b.make(list);
}

inline SmallVector<Value, 16> members_of_list(const Function& function, Value list) {
  SmallVector<Value, 16> scalars;
  while (list) {
    const Inst& inst = function[list];
    list = {};
    for (const Value arg : inst.args) {
      if (function[arg].op == Op::List) {
        list = arg;
      } else if (arg) {
        scalars.push_back(arg);
      }
    }
  }
  return scalars;
}

}  // namespace relane::ir
