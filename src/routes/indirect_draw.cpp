#include "routes/indirect_draw.hpp"

#include "ir/draw_value.hpp"
#include "ir/rewriter.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::SystemValue;
using ir::Value;

std::optional<SystemValue> host_value_of_argument(const ir::Inst& inst) {
  if (inst.op != Op::DrawValue) return std::nullopt;
  switch (ir::DrawField{inst.imm}) {
    case ir::DrawField::FirstVertex: return SystemValue::BaseVertex;
    case ir::DrawField::StartInstance: return SystemValue::BaseInstance;
    default: return std::nullopt;
  }
}

bool reads_an_argument(const ir::Function& function) {
  if (!function.uses(Op::DrawValue)) return false;
  const ir::Liveness live = ir::find_live(function);
  for (Value value{1}; value.id < function.size(); ++value.id) {
    if (live[value] != 0 && host_value_of_argument(function[value])) return true;
  }
  return false;
}

ir::Function with_host_arguments(const ir::Function& vertex) {
  ir::Rewriter rewriter(vertex);
  ir::Builder& b = rewriter.builder();
  const auto of_host = [&](SystemValue which) {
    return b.op_imm(Op::System, static_cast<u32>(which));
  };
  return rewriter.run_past_arithmetic([&](Value old, const ir::Inst& inst) {
    if (const auto which = host_value_of_argument(inst)) return of_host(*which);
    if (inst.op != Op::System || inst.imm != static_cast<u32>(SystemValue::VertexIndex))
      return rewriter.keep(old, inst);
    const Value with_first = of_host(SystemValue::VertexIndex);
    const Value index = b.sub(with_first, of_host(SystemValue::BaseVertex));
    return b.add(index, ir::draw_field(b, ir::DrawField::BaseVertex));
  });
}

}  // namespace

bool take_arguments_from_host(Plan& plan, FeatureSet features) {
  if (plan.route != Route::Fast || plan.passes.size() != 1 ||
      plan.passes[0].kind != PassKind::GuestDraw || !features.has(Feature::DrawParameters)) {
    return false;
  }
  for (const HostShader& shader : plan.shaders) {
    if (shader.function.header.stage != ir::HostStage::Vertex && reads_an_argument(shader.function))
      return false;
  }
  ir::Function& first = plan.shaders.front().function;
  if (first.header.stage == ir::HostStage::Vertex) first = with_host_arguments(first);
  return true;
}

}  // namespace relane::routes
