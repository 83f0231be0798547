#pragma once

#include <vector>

#include "ir/liveness.hpp"
#include "spirv/emitter.hpp"

namespace relane::spirv {

/// Writes the IR's routines as functions, and the calls to them.
class Routines {
 public:
  Routines(Emitter& emitter, const ir::Liveness& live) : e_(emitter), live_(live) {}

  /// Before anything else, since a routine's signature is that of its calls.
  void find_calls();
  /// These bracket a body. False for a routine that nothing calls any more, which is left out.
  bool begin(u32 number);
  void end();

  void emit(ir::Value value);

 private:
  struct Routine {
    ir::Value some_call;
    Id id = 0;
  };

  SmallVector<ir::Value, 16> arguments_of(const ir::Inst& call) const;
  void emit_call(ir::Value value);
  void emit_return(const ir::Inst& inst);

  Emitter& e_;
  const ir::Liveness& live_;
  std::vector<Routine> routines_;

  /// Of the routine that is being written.
  std::vector<Id> parameters_;
  ir::Type result_type_;
  Id result_ = 0;
  u32 outer_scope_ = 0;
};

}  // namespace relane::spirv
