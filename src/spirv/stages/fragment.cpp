#include "spirv/stages/models.hpp"

namespace relane::spirv {
namespace {

/// Asks the host to keep quads together, in each way that it offers.
void keep_quads_together(Emitter& e) {
  // Of SPV_KHR_quad_control and SPV_KHR_maximal_reconvergence, which Debian 12's headers predate.
  constexpr auto kQuadControl = static_cast<spv::Capability>(5087);
  constexpr auto kQuadDerivatives = static_cast<spv::ExecutionMode>(5088);
  constexpr auto kRequireFullQuads = static_cast<spv::ExecutionMode>(5089);
  constexpr auto kMaximallyReconverges = static_cast<spv::ExecutionMode>(6023);

  Writer& writer = e.writer;
  const ir::Function& function = e.function;
  if (function.header.pixel.leaves_truncation_to_host) e.require(Feature::TruncatesColors);
  const bool derives = function.header.pixel.needs_quad_derivatives;
  const bool branches = function.uses(ir::Op::If) || function.uses(ir::Op::Loop);
  if (!derives && !(branches && e.module.features.has(Feature::SubgroupQuads))) return;
  if (e.rely_on(Feature::QuadControl)) {
    writer.extension("SPV_KHR_quad_control");
    writer.extension("SPV_KHR_maximal_reconvergence");
    writer.capability(kQuadControl);
    for (const auto mode : {kQuadDerivatives, kRequireFullQuads, kMaximallyReconverges}) {
      writer.execution_mode(mode);
    }
    return;
  }
  if (derives && !e.rely_on(Feature::QuadDerivatives)) e.require(Feature::QuadControl);
  if (e.host.features.has(Feature::PixelSubgroups) && e.rely_on(Feature::Reconvergence)) {
    e.require(Feature::PixelSubgroups);
    writer.extension("SPV_KHR_subgroup_uniform_control_flow");
    writer.execution_mode(spv::ExecutionModeSubgroupUniformControlFlowKHR);
  }
}

void kill_if_discarded(Emitter& e, Id discarded) {
  Writer& writer = e.writer;
  const Id kill = writer.new_id();
  const Id keep = writer.new_id();
  const Id condition = writer.op(spv::OpLoad, e.bool_type(), {discarded});
  writer.effect(spv::OpSelectionMerge, {keep, spv::SelectionControlMaskNone});
  writer.effect(spv::OpBranchConditional, {condition, kill, keep});
  e.label(kill);
  writer.effect(spv::OpKill, {});
  e.label(keep);
}

}  // namespace

spv::ExecutionModel finish_fragment(Emitter& e, const StageOutputs& outputs) {
  Writer& writer = e.writer;
  const ir::PixelModes& modes = e.function.header.pixel;
  StageInterface& reflected = e.module.stage;
  writer.execution_mode(spv::ExecutionModeOriginUpperLeft);
  keep_quads_together(e);
  reflected.discards = outputs.discarded() != 0;
  const bool can_tell = reflected.discards || e.module.features.has(Feature::FragmentStores);
  if (modes.early_tests || (modes.prefers_early_tests && can_tell)) {
    writer.execution_mode(spv::ExecutionModeEarlyFragmentTests);
  }
  if (reflected.writes_depth) {
    writer.execution_mode(spv::ExecutionModeDepthReplacing);
    if (modes.depth_bound == ir::DepthBound::Less)
      writer.execution_mode(spv::ExecutionModeDepthLess);
    if (modes.depth_bound == ir::DepthBound::Greater)
      writer.execution_mode(spv::ExecutionModeDepthGreater);
  }
  if (modes.per_sample) {
    // Naming SampleId is how a module asks to be run for each sample.
    e.require(Feature::SampleRateShading);
    writer.capability(spv::CapabilitySampleRateShading);
    e.load_builtin(spv::BuiltInSampleId, e.uint_type());
    reflected.per_sample = true;
  }
  if (reflected.discards) kill_if_discarded(e, outputs.discarded());
  return spv::ExecutionModelFragment;
}

}  // namespace relane::spirv
