#include "lift/stages/adjusted_inputs.hpp"

#include "ir/draw_value.hpp"
#include "ir/liveness.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;

/// An Unset's `imm` is this more than its place in GraphicsLaunch::withheld.
constexpr u32 kFirstWithheld = 256;

void clamp_vertex_index(Context& context, isa::IndexClamp clamp) {
  const auto limit = [&](Register address) {
    return ir::draw_register(context.b, address,
                             isa::draw_default(isa::GivenRegisters(context.shader), address));
  };
  for (const isa::StageInput& input : context.launch.graphics.vgprs) {
    if (input.kind != isa::InputKind::VertexIndex) continue;
    const Value index = context.vector_in_all_lanes(input.index);
    const Value raised = context.b.op(Op::MaxU, index, limit(clamp.least));
    context.set_vector(input.index, context.b.op(Op::MinU, raised, limit(clamp.most)),
                       ir::Builder::kTrue);
  }
}

void withhold(Context& context, const isa::WithheldInput& input, u32 place) {
  ir::Builder& b = context.b;
  const Value unset = b.op_imm(Op::Unset, kFirstWithheld + place);
  if (input.is_vgpr) return context.set_vector(input.index, unset, ir::Builder::kTrue);
  const Value others = context.scalar(input.index);
  context.set_scalar(input.index, input.bits == 32 ? unset
                                                   : b.op(Op::Insert, others, unset, b.constant(0),
                                                          b.constant(input.bits)));
}

}  // namespace

void adjust_inputs(Context& context) {
  const isa::GraphicsLaunch& graphics = context.launch.graphics;
  if (graphics.index_clamp) clamp_vertex_index(context, *graphics.index_clamp);
  for (u32 place = 0; place < graphics.withheld.size(); ++place)
    withhold(context, graphics.withheld[place], place);
}

Result<void> refuse_withheld_reads(const ir::Function& function, const isa::Launch& launch) {
  if (launch.graphics.withheld.empty()) return {};
  const ir::Liveness live = ir::find_live(function);
  // For each value, the `imm` of a withheld input that it holds.
  ir::ValueMap<u32> holds(function);
  for (Value user{1}; user.id < function.size(); ++user.id) {
    const ir::Inst& inst = function[user];
    if (live[user] == 0) continue;
    if (inst.op == Op::Unset && inst.imm >= kFirstWithheld) holds[user] = inst.imm;
    for (const Value arg : inst.args) holds[user] = std::max(holds[user], holds[arg]);
    // What the launch itself does with one is no instruction's doing.
    if (holds[user] == 0 || function.offsets[user.id] == ir::kNoOffset) continue;
    return tl::unexpected(Error{ErrorKind::Unsupported,
                                launch.graphics.withheld[holds[user] - kFirstWithheld].why,
                                function.offsets[user.id]});
  }
  return {};
}

}  // namespace relane::lift
