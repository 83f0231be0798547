// The public side of the PowerVR back end.
#include "relane/usc.hpp"

#include "pipeline/called_code.hpp"
#include "pipeline/usc_pass_order.hpp"
#include "support/error.hpp"
#include "usc/isa.hpp"

namespace relane::usc {
namespace {

Result<Program> compile_guest(const Analysis::Contents& shader, const VariantKey& key,
                              const Options& options) {
  if (shader.function.header.stage > ir::HostStage::Fragment) {
    return fail(ErrorKind::Unsupported, "the USC runs only vertex, pixel and compute shaders");
  }
  auto approximations = Approximations::allowing(options.allowed_approximations);
  if (!approximations) return pass_on(approximations);
  std::vector<Binding> bindings;
  Result<Lowered> lowered = lower_for_usc(shader, key, options, *approximations, bindings);
  if (!lowered) return pass_on(lowered);
  Result<Program> program = generate(*lowered, options);
  if (!program) return program;
  program->bindings = std::move(bindings);
  program->approximations = approximations->names_of_made();
  return program;
}

Result<Program> compile_spirv(std::span<const u32> spirv, const Options& options) {
  Result<spirv_reader::ReadShader> shader = spirv_reader::read(spirv, options);
  if (!shader) return pass_on(shader);
  Result<Lowered> lowered = lower_for_usc(*std::move(shader), options);
  if (!lowered) return pass_on(lowered);
  return generate(*lowered, options);
}

}  // namespace

Host host() {
  using enum Feature;
  // The back end splits 64-bit integers itself, converts halves without a 16-bit type, and builds
  // subgroup operations from shared memory and derivatives.
  return {.features = {Int64,
                       DeviceAddress,
                       FusedMultiplyAdd,
                       PreserveSpecialFloats,
                       Float16,
                       DenormPreserve16,
                       RoundToEven16,
                       Demote,
                       DrawParameters,
                       SampleRateShading,
                       KeepsDenormals32,
                       IeeeFunctions32,
                       UnboundedLoops,
                       Subgroups,
                       SubgroupQuads,
                       PixelSubgroups,
                       ConvergedSubgroups,
                       SubgroupBarriers,
                       LoopResults,
                       DescriptorIndexing,
                       DynamicImageIndexing,
                       ImageGatherExtended,
                       ImageCubeArray,
                       QuadDerivatives,
                       ClipDistance,
                       CullDistance,
                       FragmentStores,
                       VertexStores,
                       VertexLayerAndViewport,
                       ImageMinLod,
                       StorageImageMultisample,
                       GuardedLoads,
                       ImageAtomics64,
                       BufferAtomics64},
          .subgroup_size = kTaskLanes,
          .shared_memory_bytes = kSharedMemoryBytes,
          .max_workgroup_invocations = kMaxInvocations,
          // Nothing checks a uniform buffer's bounds, so every guest buffer is a storage buffer.
          .max_uniform_buffer_bytes = 0};
}

Result<Program> compile(std::span<const u32> spirv, const Options& options) {
  return guarded([&] { return compile_spirv(spirv, options); });
}

Result<Program> compile(const Analysis& analysis, const VariantKey& key, const Options& options) {
  const Analysis::Contents& shader = Analysis::Contents::of(analysis);
  const auto descriptors = strip_called_code(shader.called, key);
  if (!descriptors) return pass_on(descriptors);
  return guarded([&] { return compile_guest(shader, *descriptors, options); })
      .map_error([&](Error error) { return shader.with_instruction(std::move(error)); });
}

}  // namespace relane::usc
