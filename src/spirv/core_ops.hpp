#pragma once

#include "spirv/emitter.hpp"

namespace relane::spirv {

/// Selects, pairs and vectors.
void emit_structure(Emitter& e, ir::Value value);

/// Compute built-ins, subgroup operations and barriers. The wave is by now the host's subgroup.
void emit_invocation_op(Emitter& e, ir::Value value);
/// The invocation's number in its subgroup.
Id subgroup_lane(Emitter& e);

}  // namespace relane::spirv
