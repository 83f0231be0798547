#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "end_to_end/alu/operand_rows.hpp"
#include "relane/shader.hpp"

namespace relane::test {

/// An operation in LLVM IR, and where its right answers come from.
struct KnownOperation {
  /// Makes `%r` from `%a`, `%b` and `%c`, whose type `$` stands for, and the i32 `%n`. A `;` ends a
  /// line.
  std::string body;
  Kind from = Kind::Int;
  Kind to = Kind::Int;
  /// On bits; none where LLVM leaves the result open. Without it, LLVM's constant folder answers.
  std::function<std::optional<u64>(u64, u64, u64, u32)> compute;
  u64 ulps = 0;
  /// The oldest target that llc can compile it for.
  Arch since = Arch::Gfx700;
};

std::vector<KnownOperation> integer_operations();
std::vector<KnownOperation> float_operations();
std::vector<KnownOperation> intrinsic_operations();

}  // namespace relane::test
