#include "spirv/stages/models.hpp"

namespace relane::spirv {

spv::ExecutionModel finish_vertex(StageOutputs& outputs, u32 next_stage_inputs) {
  for (u8 location = 0; location < 32; ++location) {
    if (test_bit(next_stage_inputs, location)) outputs.variable_for({.location = location});
  }
  return spv::ExecutionModelVertex;
}

}  // namespace relane::spirv
