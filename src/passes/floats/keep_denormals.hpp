#pragma once

#include "ir/builder.hpp"
#include "relane/host.hpp"

namespace relane::passes {

/// What an operation with kKeepDenormals gives, from operations that may flush.
ir::Value with_denormals_kept(ir::Builder& b, const ir::Inst& inst, const Host& host);

/// Tests the bits, since a host that flushes would compare a denormal equal to zero.
ir::Value is_denormal(ir::Builder& b, ir::Value x);

inline ir::Inst without_request(ir::Inst inst) {
  inst.flags &= ~ir::kDenormalFlags;
  return inst;
}

}  // namespace relane::passes
