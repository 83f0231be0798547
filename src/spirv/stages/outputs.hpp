#pragma once

#include <vector>

#include "ir/liveness.hpp"
#include "spirv/emitter.hpp"

namespace relane::spirv {

/// The outputs of a vertex or pixel shader.
class StageOutputs {
 public:
  StageOutputs(Emitter& e, const ir::Liveness& live);

  /// A StoreOutput or a Demote.
  void emit(ir::Value value);
  /// Declares it on first use.
  Id variable_for(ir::Output output);
  /// The private variable that a Demote sets, or zero if there was none.
  Id discarded() const { return discarded_; }

 private:
  struct Variable {
    ir::OutputKind kind;
    u8 location;
    Id id;
  };

  Id declare(ir::Output output);
  Id declare_builtin(spv::BuiltIn builtin, Id type);
  Id scalar_type(ir::Output output);

  Emitter& e_;
  std::vector<Variable> variables_;
  u32 clip_distances_ = 0;
  u32 cull_distances_ = 0;
  Id discarded_ = 0;
};

}  // namespace relane::spirv
