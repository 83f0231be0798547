#include "lift/stages/stage.hpp"

namespace relane::lift {

void lift_primitive_export(Context& context, ir::Value word) {
  const std::optional<u32> exported = context.b.function().constant(word);
  const u32 untouched = isa::ngg_exported_primitive(isa::kNggLonePrimitive);
  if (exported && (*exported & ~isa::kNggEdgeFlags) == untouched) return;
  context.refuse(
      "an NGG shader that culls or changes primitives is not supported (if it does neither, "
      "check VGT_SHADER_STAGES_EN and VGT_ESGS_RING_ITEMSIZE)");
}

void lift_ngg_allocation(Context& context) {
  if (!context.launch.graphics.vertex.ngg) return;
  if (context.b.function().is_constant(context.scalar(isa::kM0), isa::ngg_allocation(1, 1))) return;
  context.refuse("an NGG shader that culls or adds vertices or primitives is not supported");
}

}  // namespace relane::lift
