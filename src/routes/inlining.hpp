// Copies a function into one that is being built, so that a route can put code around it.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "ir/builder.hpp"

namespace relane::routes {

/// Given an instruction with its operands mapped. It returns what stands for it, which is no value
/// for an effect, or nothing if the instruction is to be copied.
using Replace = std::function<std::optional<ir::Value>(ir::Value old, const ir::Inst& inst)>;

/// Folds every instruction anew, and leaves out those that are dead. `before` sees each that
/// is left, control too, and may put code in front of it.
void inline_function(ir::Builder& b, const ir::Function& function, const Replace& replace,
                     const std::function<void(ir::Value old)>& before = {});

/// What to put for each ir::SystemValue.
class Systems {
 public:
  ir::Value& operator[](ir::SystemValue which) { return values_[static_cast<u8>(which)]; }
  /// No value if `inst` is no System, or one that has not been set.
  ir::Value of(const ir::Inst& inst) const {
    return inst.op == ir::Op::System ? values_[inst.imm] : ir::Value{};
  }

 private:
  std::array<ir::Value, ir::kSystemValueCount> values_{};
};

inline ir::Value system_value(ir::Builder& b, ir::SystemValue which) {
  return b.op_imm(ir::Op::System, static_cast<u32>(which));
}

/// The first live use of a system value, or none.
ir::Value find_system_value(const ir::Function& function, ir::SystemValue which);

}  // namespace relane::routes
