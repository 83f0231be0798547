#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "relane/export.h"

namespace relane {

/// Something that a Vulkan device may lack. Values are only ever appended.
enum class Feature : std::uint32_t {
  Int64,
  Float16,
  Float64,
  Storage8,   ///< storageBuffer8BitAccess
  Storage16,  ///< storageBuffer16BitAccess
  DeviceAddress,
  BufferAtomics64,
  SharedAtomics64,
  /// GLSL.std.450 Fma rounds once, which Vulkan does not promise.
  FusedMultiplyAdd,
  /// shaderSignedZeroInfNanPreserve for every float width that the device has.
  PreserveSpecialFloats,
  /// These four are Vulkan's float controls. Leave all out if denormBehaviorIndependence is NONE,
  /// and unless it is ALL, leave out the first without the last.
  DenormPreserve16,
  DenormPreserve32,
  DenormFlush32,
  DenormPreserve64,
  /// shaderRoundingModeRTE for 16 bits, and for every wider float that the device has.
  RoundToEven16,
  /// Basic, vote, ballot and shuffle operations, with full subgroups of `Host::subgroup_size`.
  Subgroups,
  SubgroupArithmetic,
  SubgroupQuads,
  /// shaderSubgroupUniformControlFlow
  Reconvergence,
  /// robustBufferAccess2 is enabled, so the host's bounds checks can stand in for the guest's.
  RobustBuffers,
  /// Non-uniform indexing of sampled and storage image arrays.
  DescriptorIndexing,
  ImageReadWithoutFormat,
  ImageWriteWithoutFormat,
  ImageGatherExtended,
  ImageCubeArray,
  ImageMinLod,
  StorageImageMultisample,
  Barycentrics,
  Demote,
  DrawParameters,
  SampleRateShading,
  ClipDistance,
  CullDistance,
  VertexLayerAndViewport,
  StencilExport,
  ShaderClock,
  /// robustImageAccess2 is enabled, so the host's bounds checks can stand in for the guest's.
  RobustImages,
  ImageAtomics64,
  /// OpFDiv rounds correctly, as it does on a CPU.
  ExactDivide,
  /// GLSL.std.450 NMin, NMax and NClamp order -0 below +0.
  OrderedMinMax,
  /// A value made in a loop outlasts the trips that other invocations go on to make. Vulkan
  /// promises this, but Mesa 22.3's lavapipe keeps only values that pass through a phi.
  LoopResults,
  /// A subgroup's barrier waits for that subgroup alone. Vulkan promises this, but Mesa 26's
  /// lavapipe waits for the workgroup.
  SubgroupBarriers,
  /// A load in a branch that no invocation takes is not made. Vulkan promises this, but Mesa 26's
  /// lavapipe makes one whose address is the same in all of them.
  GuardedLoads,
  FragmentStores,  ///< fragmentStoresAndAtomics
  VertexStores,    ///< vertexPipelineStoresAndAtomics
  /// shaderSampledImageArrayDynamicIndexing and shaderStorageImageArrayDynamicIndexing
  DynamicImageIndexing,
  /// shaderQuadControl and shaderMaximalReconvergence
  QuadControl,
  /// subgroupSupportedStages has the fragment stage.
  PixelSubgroups,
  /// A loop makes all its trips. Vulkan promises this, but Mesa 22.3's lavapipe stops a shader's
  /// loops after 65,535 in all.
  UnboundedLoops,
  /// f32 addition, multiplication, fma, comparison and square root take a denormal operand for
  /// zero, and flush a denormal result: under DenormFlush32 if the host has that, or else always.
  FlushesDenormals32,
  /// Arithmetic of that width keeps denormals without being asked to.
  KeepsDenormals32,
  KeepsDenormals64,
  /// A derivative needs only its own quad, without being asked to.
  QuadDerivatives,
  /// f32 roots, exp2, log2, sin and cos give IEEE 754's answers for zeros, negatives, infinities
  /// and NaNs, and an unsigned integer converts to the nearest f32. sin and cos are as good over
  /// 64 turns as Vulkan has them over one.
  IeeeFunctions32,
  /// So do f64 roots and reciprocals, and for denormals too.
  IeeeFunctions64,
  /// f16 arithmetic and conversions keep denormals without being asked to.
  KeepsDenormals16,
  /// A compute subgroup is whole again after a branch, without being asked to be.
  ConvergedSubgroups,
  /// Where FragCoord's depth is taken when each sample is shaded. Vulkan does not say.
  DepthAtSample,
  DepthAtCentre,
  /// The stage, with shaderTessellationAndGeometryPointSize, 64 input and 128 output components,
  /// and 1,024 in all.
  GeometryShaders,
  /// Both stages, with shaderTessellationAndGeometryPointSize, 128 components for each vertex, and
  /// 4,096 for each patch.
  TessellationShaders,
  /// VK_EXT_mesh_shader's meshShader, with subgroups of `Host::subgroup_size`.
  MeshShaders,
  /// A subgroup runs in lock-step, and all see its volatile accesses in order, so it needs no
  /// memory barrier. Mesa 22.3's lavapipe has this, and takes a memory barrier for the workgroup's.
  InOrderMemory,
  /// A colour is truncated to an f16 on its way to a target of f16s or smaller floats, or of two or
  /// more normalised channels of up to 10 bits, as on the guest.
  TruncatesColors,
};

class FeatureSet {
 public:
  constexpr FeatureSet() = default;
  constexpr FeatureSet(std::initializer_list<Feature> features) {
    for (const Feature feature : features) add(feature);
  }

  constexpr bool has(Feature feature) const { return (bits_ & bit(feature)) != 0; }
  constexpr void add(Feature feature) { bits_ |= bit(feature); }
  constexpr void remove(Feature feature) { bits_ &= ~bit(feature); }
  constexpr bool operator==(const FeatureSet&) const = default;

 private:
  static constexpr std::uint64_t bit(Feature feature) {
    return std::uint64_t{1} << static_cast<std::uint32_t>(feature);
  }
  std::uint64_t bits_ = 0;
};

RELANE_API std::span<const Feature> all_features();
/// The name that `--without` takes, such as "storage8".
RELANE_API std::string_view feature_name(Feature feature);
RELANE_API std::optional<Feature> find_feature(std::string_view name);

/// A bit for each VkFormat below 192.
using FormatSet = std::array<std::uint64_t, 3>;

/// The device that will run the module. By default it has a desktop GPU's capabilities, which a
/// module declares and Vulkan can check, and none of the behaviour that nothing can check.
struct Host {
  FeatureSet features{Feature::Int64,
                      Feature::Float16,
                      Feature::Float64,
                      Feature::Storage8,
                      Feature::Storage16,
                      Feature::DeviceAddress,
                      Feature::BufferAtomics64,
                      Feature::SharedAtomics64,
                      Feature::PreserveSpecialFloats,
                      Feature::Subgroups,
                      Feature::SubgroupArithmetic,
                      Feature::SubgroupQuads,
                      Feature::DescriptorIndexing,
                      Feature::ImageReadWithoutFormat,
                      Feature::ImageWriteWithoutFormat,
                      Feature::ImageGatherExtended,
                      Feature::ImageCubeArray,
                      Feature::ImageMinLod,
                      Feature::Demote,
                      Feature::DrawParameters,
                      Feature::SampleRateShading,
                      Feature::ClipDistance,
                      Feature::CullDistance,
                      Feature::VertexLayerAndViewport,
                      Feature::FragmentStores,
                      Feature::VertexStores,
                      Feature::DynamicImageIndexing,
                      Feature::PixelSubgroups,
                      Feature::GeometryShaders,
                      Feature::TessellationShaders};
  std::uint32_t subgroup_size = 32;
  std::uint32_t shared_memory_bytes = 32768;
  std::uint32_t max_workgroup_invocations = 1024;
  std::uint32_t max_uniform_buffer_bytes = 65536;
  /// minStorageBufferOffsetAlignment. Without `uniform_offset_alignment`, the larger of the two.
  std::uint32_t buffer_offset_alignment = 256;
  /// The most entries that `resolve` reads of a table of T#s or S#s that the shader picks from. An
  /// index past them is FaultKind::IndexPastTable.
  std::uint32_t max_table_entries = 1024;
  /// robustUniformBufferAccessSizeAlignment. Constants that a shader indexes are bound as a uniform
  /// buffer, which is faster on some GPUs, if their size is a multiple of this.
  std::uint32_t uniform_bounds_granularity = 256;
  /// maxComputeWorkGroupSize
  std::array<std::uint32_t, 3> max_workgroup_size{1024, 1024, 64};
  /// maxStorageBufferRange. A buffer that may reach further is not bound, but reached by pointers.
  std::uint32_t max_storage_buffer_bytes = 1U << 27;
  /// The most scratch memory that the driver gives a compute invocation. Vulkan states no limit:
  /// past its own, a driver fails to make the pipeline.
  std::uint32_t private_memory_bytes = ~0U;
  /// The uncompressed colour formats that the device can't sample, or can't filter though they are
  /// not integers. The shader reads their texels as integers, and converts and filters them.
  FormatSet missing_formats{};
  /// minUniformBufferOffsetAlignment. Zero stands for `buffer_offset_alignment`.
  std::uint32_t uniform_offset_alignment = 0;
};

/// One device, whose limits and behaviour may differ from one kind of stage to another.
struct Hosts {
  Host graphics;
  Host compute;
  Host mesh;
};

}  // namespace relane
