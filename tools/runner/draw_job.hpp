#pragma once

#include "interp/draw.hpp"
#include "runner/job.hpp"
#include "runner/json_value.hpp"

namespace relane::runner {

/// A draw's fixed-function state.
struct DrawJob : interp::DrawState {
  /// Where the registers ask for state that no job has, it draws without, and refuses nothing.
  bool takes_nearest_state = false;
};

/// The VkFormat of a target that a job file may name.
u32 vk_target_format(isa::Format format);
/// The other way, for a vertex attribute. Throws a Failure for any other format.
isa::Format format_from_vk(u32 vk_format);

/// Reads a job whose stage is "draw", once its memory is mapped.
void read_draw(const JsonValue& root, Arch arch, Job& job);

}  // namespace relane::runner
