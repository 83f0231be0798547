#pragma once

#include <array>

#include "ir/liveness.hpp"
#include "ir/private_array.hpp"
#include "spirv/emitter.hpp"

namespace relane::spirv {

/// Writes accesses to private arrays and tables.
class PrivateArrays {
 public:
  PrivateArrays(Emitter& emitter, const ir::Liveness& live) : e_(emitter), live_(live) {}

  /// At the start of the entry point, if the function has any arrays.
  void declare();
  void emit(ir::Value value);

 private:
  Id array_type(u32 dwords);
  void clear(Id array, u32 dwords);
  Id two_over_pi();
  Id element(Id array, Id index);

  Emitter& e_;
  const ir::Liveness& live_;
  std::array<Id, ir::PrivateArray::kKinds> variables_{};
  Id two_over_pi_ = 0;
};

}  // namespace relane::spirv
