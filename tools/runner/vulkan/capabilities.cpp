#include "runner/vulkan/capabilities.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace relane::runner::vulkan {
namespace {

bool has_all(VkFlags flags, VkFlags wanted) { return (flags & wanted) == wanted; }

bool has_geometry_stage(const VkPhysicalDeviceFeatures& core,
                        const VkPhysicalDeviceLimits& limits) {
  return core.geometryShader && core.shaderTessellationAndGeometryPointSize &&
         limits.maxGeometryInputComponents >= 64 && limits.maxGeometryOutputComponents >= 128 &&
         limits.maxGeometryTotalOutputComponents >= 1024;
}

bool has_tessellation_stages(const VkPhysicalDeviceFeatures& core,
                             const VkPhysicalDeviceLimits& limits) {
  return core.tessellationShader && core.shaderTessellationAndGeometryPointSize &&
         std::min({limits.maxTessellationControlPerVertexInputComponents,
                   limits.maxTessellationControlPerVertexOutputComponents,
                   limits.maxTessellationEvaluationInputComponents,
                   limits.maxTessellationEvaluationOutputComponents}) >= 128 &&
         limits.maxTessellationControlTotalOutputComponents >= 4096;
}

FormatSet find_missing_formats(VkPhysicalDevice device) {
  // The formats of integers, which no device filters, come in pairs that start with these.
  constexpr std::array kUnsigned{VK_FORMAT_R8_UINT,           VK_FORMAT_R8G8_UINT,
                                 VK_FORMAT_R8G8B8A8_UINT,     VK_FORMAT_A2B10G10R10_UINT_PACK32,
                                 VK_FORMAT_R16_UINT,          VK_FORMAT_R16G16_UINT,
                                 VK_FORMAT_R16G16B16A16_UINT, VK_FORMAT_R32_UINT,
                                 VK_FORMAT_R32G32_UINT,       VK_FORMAT_R32G32B32A32_UINT};
  FormatSet missing{};
  for (u32 format = 1; format < VK_FORMAT_D16_UNORM; ++format) {
    VkFormatProperties properties{};
    vkGetPhysicalDeviceFormatProperties(device, static_cast<VkFormat>(format), &properties);
    const bool is_integer =
        std::ranges::any_of(kUnsigned, [&](VkFormat first) { return format - first < 2; });
    const u32 wanted = is_integer ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT
                                  : VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    if ((properties.optimalTilingFeatures & wanted) == 0)
      missing[format / 64] |= u64{1} << format % 64;
  }
  return missing;
}

}  // namespace

Capabilities::Capabilities(VkPhysicalDevice device) {
  properties.pNext = &properties11;
  properties11.pNext = &properties12;
  properties12.pNext = &properties13;
  vkGetPhysicalDeviceMemoryProperties(device, &memory);
  missing_formats = find_missing_formats(device);

  const auto offered =
      enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
  const auto use = [&](const char* name) {
    const bool found = std::ranges::any_of(offered, [&](const VkExtensionProperties& extension) {
      return std::string_view(name) == extension.extensionName;
    });
    if (found) extensions.push_back(name);
    return found;
  };
  const auto chain = [&](auto& more) { more.pNext = std::exchange(features.pNext, &more); };
  const auto ask = [&](auto& more) { more.pNext = std::exchange(properties.pNext, &more); };
  chain(features11);
  chain(features12);
  chain(features13);
  if (use(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME)) {
    chain(robustness);
    ask(robustness_limits);
  }
  if (use(VK_EXT_MESH_SHADER_EXTENSION_NAME)) {
    chain(mesh);
    ask(mesh_limits);
  }
  if (use(VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME)) {
    chain(streams);
    ask(stream_limits);
  }
  if (use(VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME)) chain(reconvergence);
  if (use(VK_KHR_FRAGMENT_SHADER_BARYCENTRIC_EXTENSION_NAME)) chain(barycentrics);
  if (use(VK_KHR_SHADER_CLOCK_EXTENSION_NAME)) chain(clock);
  if (use(VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME)) chain(border_colors);
  if (use(VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME)) chain(shared_layout);
  if (use(VK_EXT_SHADER_IMAGE_ATOMIC_INT64_EXTENSION_NAME)) chain(image_atomics);
  if (use(VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME)) chain(cube_seams);
  use(VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME);
  vkGetPhysicalDeviceProperties2(device, &properties);
  vkGetPhysicalDeviceFeatures2(device, &features);
  // It could be enabled only with an extension that the runner does not use.
  mesh.primitiveFragmentShadingRateMeshShader = VK_FALSE;
}

bool Capabilities::has_extension(std::string_view name) const {
  return std::ranges::find(extensions, name) != extensions.end();
}

bool Capabilities::is_old_lavapipe() const {
  // Measured: Mesa 22.3 has the faults and Mesa 26 does not. Those between are taken to have them.
  const std::string_view info = properties12.driverInfo;
  const std::string_view prefix = "Mesa ";
  return properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE && info.starts_with(prefix) &&
         std::strtol(&info[prefix.size()], nullptr, 10) < 26;
}

bool Capabilities::can_pin_subgroups(VkShaderStageFlags stage) const {
  return properties13.minSubgroupSize != properties13.maxSubgroupSize &&
         has_all(properties13.requiredSubgroupSizeStages, stage);
}

Host Capabilities::host(VkShaderStageFlags stage) const {
  const VkPhysicalDeviceFeatures& core = features.features;
  const VkPhysicalDeviceLimits& limits = properties.properties.limits;
  const VkSubgroupFeatureFlags subgroup = properties11.subgroupSupportedOperations;
  const bool subgroups =
      features13.computeFullSubgroups &&
      has_all(subgroup, VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                            VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT);
  const bool mesh_subgroups =
      has_all(properties11.subgroupSupportedStages, VK_SHADER_STAGE_MESH_BIT_EXT) &&
      (properties13.minSubgroupSize == properties13.maxSubgroupSize ||
       can_pin_subgroups(VK_SHADER_STAGE_MESH_BIT_EXT));
  // PreserveSpecialFloats covers every width, so drop a width that lacks it and keep it for f32.
  const bool special_floats = properties12.shaderSignedZeroInfNanPreserveFloat32;
  const bool float16 = features12.shaderFloat16 &&
                       (!special_floats || properties12.shaderSignedZeroInfNanPreserveFloat16);
  const bool float64 =
      core.shaderFloat64 && (!special_floats || properties12.shaderSignedZeroInfNanPreserveFloat64);

  const VkShaderFloatControlsIndependence independence = properties12.denormBehaviorIndependence;
  const bool controls = independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  const bool controls16 = independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL ||
                          (controls && properties12.shaderDenormPreserveFloat64);
  const bool rounds_to_even = properties12.shaderRoundingModeRTEFloat16 &&
                              properties12.shaderRoundingModeRTEFloat32 &&
                              (!float64 || properties12.shaderRoundingModeRTEFloat64);
  // Vulkan has no query for how a driver behaves, so one that is not known gets the safe answers.
  const bool nvidia = properties12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
  const bool radv = properties12.driverID == VK_DRIVER_ID_MESA_RADV;
  const bool lavapipe = properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  const bool swiftshader = properties12.driverID == VK_DRIVER_ID_GOOGLE_SWIFTSHADER;
  const bool new_lavapipe = lavapipe && !is_old_lavapipe();
  // Its threads flush denormals when they draw, and by Mesa 26 when they compute too.
  const bool lavapipe_keeps_denormals =
      lavapipe && stage == VK_SHADER_STAGE_COMPUTE_BIT &&
      std::string_view(properties12.driverInfo).starts_with("Mesa 22.");

  const std::pair<Feature, bool> offers[] = {
      {Feature::Int64, core.shaderInt64},
      {Feature::Float16, float16},
      {Feature::Float64, float64},
      {Feature::Storage8, features12.storageBuffer8BitAccess},
      {Feature::Storage16, features11.storageBuffer16BitAccess},
      {Feature::DeviceAddress, features12.bufferDeviceAddress},
      {Feature::BufferAtomics64, features12.shaderBufferInt64Atomics},
      {Feature::SharedAtomics64, features12.shaderSharedInt64Atomics},
      {Feature::FusedMultiplyAdd, nvidia},
      {Feature::OrderedMinMax, nvidia},
      {Feature::FlushesDenormals32,
       nvidia || (radv && properties12.shaderDenormFlushToZeroFloat32)},
      {Feature::KeepsDenormals32, lavapipe_keeps_denormals},
      {Feature::KeepsDenormals64, nvidia || lavapipe_keeps_denormals},
      {Feature::KeepsDenormals16, nvidia},
      {Feature::LoopResults, nvidia || radv || new_lavapipe},
      {Feature::UnboundedLoops, nvidia || radv || new_lavapipe || swiftshader},
      {Feature::SubgroupBarriers, nvidia || radv || swiftshader},
      {Feature::GuardedLoads, nvidia || radv || swiftshader || is_old_lavapipe()},
      {Feature::InOrderMemory, is_old_lavapipe()},
      {Feature::QuadDerivatives, nvidia || radv || lavapipe || swiftshader},
      {Feature::IeeeFunctions32, nvidia || radv || lavapipe},
      {Feature::IeeeFunctions64, nvidia || lavapipe},
      {Feature::ConvergedSubgroups, radv || lavapipe || swiftshader},
      {Feature::DepthAtSample, radv || lavapipe},
      {Feature::DepthAtCentre, nvidia},
      {Feature::ExactDivide, lavapipe},
      {Feature::PreserveSpecialFloats, special_floats},
      {Feature::DenormPreserve16, controls16 && properties12.shaderDenormPreserveFloat16},
      {Feature::DenormPreserve32, controls && properties12.shaderDenormPreserveFloat32},
      {Feature::DenormFlush32, controls && properties12.shaderDenormFlushToZeroFloat32},
      {Feature::DenormPreserve64, controls && properties12.shaderDenormPreserveFloat64},
      {Feature::RoundToEven16, rounds_to_even},
      {Feature::Subgroups, subgroups},
      {Feature::SubgroupArithmetic, has_all(subgroup, VK_SUBGROUP_FEATURE_ARITHMETIC_BIT)},
      {Feature::SubgroupQuads, has_all(subgroup, VK_SUBGROUP_FEATURE_QUAD_BIT)},
      {Feature::Reconvergence, reconvergence.shaderSubgroupUniformControlFlow},
      {Feature::RobustBuffers, robustness.robustBufferAccess2},
      {Feature::DescriptorIndexing, features12.shaderSampledImageArrayNonUniformIndexing &&
                                        features12.shaderStorageImageArrayNonUniformIndexing},
      {Feature::ImageReadWithoutFormat, core.shaderStorageImageReadWithoutFormat},
      {Feature::ImageWriteWithoutFormat, core.shaderStorageImageWriteWithoutFormat},
      {Feature::ImageGatherExtended, core.shaderImageGatherExtended},
      {Feature::ImageCubeArray, core.imageCubeArray},
      {Feature::ImageMinLod, core.shaderResourceMinLod},
      {Feature::StorageImageMultisample, core.shaderStorageImageMultisample},
      {Feature::Barycentrics, barycentrics.fragmentShaderBarycentric},
      {Feature::Demote, features13.shaderDemoteToHelperInvocation},
      {Feature::DrawParameters, features11.shaderDrawParameters},
      {Feature::SampleRateShading, core.sampleRateShading},
      {Feature::ClipDistance, core.shaderClipDistance},
      {Feature::CullDistance, core.shaderCullDistance},
      {Feature::VertexLayerAndViewport,
       features12.shaderOutputLayer && features12.shaderOutputViewportIndex},
      {Feature::StencilExport, has_extension(VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME)},
      {Feature::ShaderClock, clock.shaderSubgroupClock},
      {Feature::RobustImages, robustness.robustImageAccess2},
      {Feature::ImageAtomics64, image_atomics.shaderImageInt64Atomics},
      {Feature::FragmentStores, core.fragmentStoresAndAtomics},
      {Feature::VertexStores, core.vertexPipelineStoresAndAtomics},
      {Feature::DynamicImageIndexing,
       core.shaderSampledImageArrayDynamicIndexing && core.shaderStorageImageArrayDynamicIndexing},
      {Feature::PixelSubgroups,
       has_all(properties11.subgroupSupportedStages, VK_SHADER_STAGE_FRAGMENT_BIT)},
      {Feature::GeometryShaders, has_geometry_stage(core, limits)},
      {Feature::TessellationShaders, has_tessellation_stages(core, limits)},
      {Feature::MeshShaders, mesh.meshShader && subgroups && mesh_subgroups},
  };
  Host profile{.features = {},
               .subgroup_size = properties11.subgroupSize,
               .shared_memory_bytes = limits.maxComputeSharedMemorySize,
               .max_workgroup_invocations = limits.maxComputeWorkGroupInvocations,
               .max_uniform_buffer_bytes = limits.maxUniformBufferRange,
               .buffer_offset_alignment = low_half(std::max(
                   limits.minStorageBufferOffsetAlignment, limits.minUniformBufferOffsetAlignment)),
               .uniform_bounds_granularity =
                   low_half(robustness_limits.robustUniformBufferAccessSizeAlignment),
               .max_workgroup_size = std::to_array(limits.maxComputeWorkGroupSize),
               .max_storage_buffer_bytes = limits.maxStorageBufferRange,
               .missing_formats = missing_formats};
  if (stage == VK_SHADER_STAGE_MESH_BIT_EXT) {
    profile.shared_memory_bytes = mesh_limits.maxMeshSharedMemorySize;
    profile.max_workgroup_invocations = mesh_limits.maxMeshWorkGroupInvocations;
    profile.max_workgroup_size = std::to_array(mesh_limits.maxMeshWorkGroupSize);
  }
  // An H100 fails at 16 KiB, and its compiler needs some for itself.
  if (nvidia) profile.private_memory_bytes = 8192;
  for (const auto& [feature, offered] : offers) {
    if (offered) profile.features.add(feature);
  }
  return profile;
}

}  // namespace relane::runner::vulkan
