#pragma once

#include <vector>

#include "ir/liveness.hpp"
#include "spirv/emitter.hpp"

namespace relane::spirv {

/// What a stage gives to the rasteriser, the tessellator or the targets.
class StageOutputs {
 public:
  StageOutputs(Emitter& e, const ir::Liveness& live);

  /// A StoreOutput, EmitVertex, EndPrimitive or Demote.
  void emit(ir::Value value);
  /// One for each bit, whether it is written or not.
  void declare_locations(u32 locations);
  /// The private variable that a Demote sets, or zero if there was none.
  Id discarded() const { return discarded_; }

 private:
  struct Variable {
    ir::OutputKind kind;
    u8 location;
    Id id;
  };

  /// Declares it on first use.
  Id variable_for(ir::Output output);
  Id declare(ir::Output output);
  /// In a mesh shader, an array of `type`.
  Id declare_variable(Id type, bool per_primitive);
  void store_primitive(const ir::Inst& inst);
  Id declare_builtin(spv::BuiltIn builtin, Id type);
  Id scalar_type(ir::Output output);

  Emitter& e_;
  std::vector<Variable> variables_;
  u32 clip_distances_ = 0;
  u32 cull_distances_ = 0;
  Id discarded_ = 0;
};

}  // namespace relane::spirv
