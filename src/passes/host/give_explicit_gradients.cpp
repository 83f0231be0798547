#include "passes/host/give_explicit_gradients.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "analysis/uniformity.hpp"
#include "ir/image.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

/// The derivatives that only some of a primitive's quads may reach, in order.
std::vector<Value> find_divergent_derivatives(const ir::Function& function) {
  std::vector<Value> divergent;
  std::optional<ir::ValueMap<analysis::Uniform>> uniformity;
  SmallVector<Value, 16> regions;
  const auto may_diverge = [&](Value region) {
    if (!uniformity) uniformity = analysis::find_uniformity(function, analysis::Among::AllLanes);
    return (*uniformity)[analysis::condition_of(function, region)] !=
           analysis::Uniform::InWorkgroup;
  };
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const Op op = function[value].op;
    if (op == Op::If || op == Op::Loop) regions.push_back(value);
    if (op == Op::EndIf || op == Op::EndLoop) regions.pop_back();
    if (has(op, ir::kNeedsQuad) && std::any_of(regions.begin(), regions.end(), may_diverge)) {
      divergent.push_back(value);
    }
  }
  return divergent;
}

Value sample_with_gradients(ir::Builder& b, ir::Inst sample) {
  auto mode = ir::SampleMode::unpack(sample.imm);
  const auto shape = ir::ImageShape::unpack(b[b[sample.args[1]].args[0]].imm);
  const u32 axes = std::min(static_cast<u32>(shape.dim) + 1, 3U);
  ir::Inst operands = b[sample.args[3]];
  const Value scale = mode.lod == ir::LodMode::Bias ? b.op(Op::Exp2, operands.args[2]) : Value{};
  // The guest's hardware takes one gradient for the quad, from its first lane's two neighbours.
  for (const u32 neighbour : {1U, 2U}) {
    std::array<Value, 3> gradient;
    for (u32 axis = 0; axis < axes; ++axis) {
      const Value own = b.component(sample.args[2], axis);
      const Value there = b.op_imm(Op::QuadRead, neighbour, own);
      gradient[axis] = b.op(Op::FSub, there, b.op_imm(Op::QuadRead, 0, own));
      if (scale) gradient[axis] = b.op(Op::FMul, gradient[axis], scale);
    }
    operands.args[1 + neighbour] = b.compose(std::span(gradient).first(axes));
  }
  mode.lod = ir::LodMode::Gradients;
  sample.op = Op::ImageSample;
  sample.imm = mode.pack();
  sample.args[3] = b.make(operands);
  return b.make(sample);
}

}  // namespace

ir::Function give_explicit_gradients(ir::Function function, const Host& host) {
  const bool derives = function.uses(Op::ImageQuadSample) || function.uses(Op::ImageLod);
  if (!derives || (!function.uses(Op::If) && !function.uses(Op::Loop))) return function;
  const std::vector<Value> divergent = find_divergent_derivatives(function);
  if (divergent.empty()) return function;
  if (host.features.has(Feature::QuadControl) || host.features.has(Feature::QuadDerivatives)) {
    function.header.pixel.needs_quad_derivatives = true;
    return function;
  }
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  return rewriter.run_past_arithmetic([&](Value old, const ir::Inst& inst) {
    if (!std::ranges::binary_search(divergent, old.id, {}, &Value::id))
      return rewriter.keep(old, inst);
    if (inst.op == Op::ImageQuadSample) return sample_with_gradients(b, inst);
    // A query of the LOD takes no gradients.
    b.header().pixel.needs_quad_derivatives = true;
    return rewriter.keep(old, inst);
  });
}

}  // namespace relane::passes
