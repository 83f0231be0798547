#pragma once

#include "ir/liveness.hpp"
#include "spirv/emitter.hpp"
#include "spirv/halves.hpp"

namespace relane::spirv {

/// Writes integer and float operations, and then the float controls that they rely on.
class Arithmetic {
 public:
  explicit Arithmetic(Emitter& emitter) : e_(emitter) {}

  void emit(ir::Value value);
  /// Writes the live arithmetic and regrouping from `first` on, and returns the next live
  /// instruction of any other kind.
  ir::Value emit_run(ir::Value first, const ir::Liveness& live);
  void finish();

 private:
  void declare_denormal_modes();
  void declare_mode(Feature feature, spv::Capability capability, spv::ExecutionMode mode,
                    u32 width);
  Id basic_float(const ir::Inst& inst);
  Id integer(const ir::Inst& inst);
  Id shift(const ir::Inst& inst, spv::Op op);
  Id high_product(const ir::Inst& inst, spv::Op op);
  Id floating(const ir::Inst& inst);
  Id float_constant(ir::Type type, float value);

  Emitter& e_;
  Halves halves_{e_};
  bool uses_f32_ = false;
  bool uses_f64_ = false;
};

}  // namespace relane::spirv
