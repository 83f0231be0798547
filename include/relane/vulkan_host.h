/* Part of relane/vulkan.h: describes a device to relane, with all that is known of its driver. */
#ifndef RELANE_VULKAN_HOST_H
#define RELANE_VULKAN_HOST_H

/* NOLINTBEGIN(readability-identifier-naming, modernize-*) */

#include "relane.h"
#include "vulkan_device.h"

/* The names that end in an underscore are not part of the API. */

typedef struct relane_vk_offer_ {
  const char* feature;
  VkBool32 is_offered;
} relane_vk_offer_;

RELANE_VK_INLINE uint64_t relane_vk_offered_(const relane_vk_offer_* offers, size_t count) {
  uint64_t features = 0;
  for (size_t i = 0; i < count; ++i) {
    if (offers[i].is_offered) features |= relane_feature(offers[i].feature);
  }
  return features;
}

RELANE_VK_INLINE bool relane_vk_has_all_(VkFlags flags, VkFlags wanted) {
  return (flags & wanted) == wanted;
}

/* Mesa's major version, or 0 for another driver or one that does not say. */
RELANE_VK_INLINE long relane_vk_lavapipe_version_(const relane_vk_support* s) {
  const char* info = s->properties12.driverInfo;
  if (s->properties12.driverID != VK_DRIVER_ID_MESA_LLVMPIPE) return 0;
  return strncmp(info, "Mesa ", 5) == 0 ? strtol(info + 5, NULL, 10) : 0;
}

/* Measured: Mesa 22.3 has the faults and Mesa 26 does not. Those between are taken to have them. */
RELANE_VK_INLINE bool relane_vk_is_old_lavapipe_(const relane_vk_support* s) {
  const long version = relane_vk_lavapipe_version_(s);
  return version > 0 && version < 26;
}

/* Vulkan has no query for how a driver behaves, so one that is not known gets none of these. */
RELANE_VK_INLINE uint64_t relane_vk_behaviour_(const relane_vk_support* s,
                                               VkShaderStageFlags stage) {
  const VkDriverId driver = s->properties12.driverID;
  const bool nvidia = driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
  const bool radv = driver == VK_DRIVER_ID_MESA_RADV;
  const bool lavapipe = driver == VK_DRIVER_ID_MESA_LLVMPIPE;
  const bool swiftshader = driver == VK_DRIVER_ID_GOOGLE_SWIFTSHADER;
  const bool old_lavapipe = relane_vk_is_old_lavapipe_(s);
  const bool new_lavapipe = relane_vk_lavapipe_version_(s) > 0 && !old_lavapipe;
  /* Its threads flush denormals when they draw, and by Mesa 26 when they compute too. */
  const bool lavapipe_keeps_denormals =
      relane_vk_lavapipe_version_(s) == 22 && stage == VK_SHADER_STAGE_COMPUTE_BIT;
  const relane_vk_offer_ offers[] = {
      /* RADV fuses from RDNA 2 on, which is also where it has shading rates. */
      {"fused-multiply-add", nvidia || (radv && s->has_shading_rates)},
      {"ordered-min-max", nvidia || radv},
      {"flushes-denormals32", nvidia || (radv && s->properties12.shaderDenormFlushToZeroFloat32)},
      {"keeps-denormals16", nvidia},
      {"keeps-denormals32", lavapipe_keeps_denormals},
      {"keeps-denormals64", nvidia || lavapipe_keeps_denormals},
      {"loop-results", nvidia || radv || new_lavapipe},
      {"unbounded-loops", nvidia || radv || new_lavapipe || swiftshader},
      {"subgroup-barriers", nvidia || radv || swiftshader},
      {"guarded-loads", nvidia || radv || swiftshader || old_lavapipe},
      {"in-order-memory", old_lavapipe},
      {"quad-derivatives", nvidia || radv || lavapipe || swiftshader},
      {"ieee-functions32", nvidia || radv || lavapipe},
      {"ieee-functions64", nvidia || lavapipe},
      {"converged-subgroups", radv || lavapipe || swiftshader},
      {"depth-at-sample", radv || lavapipe},
      {"depth-at-centre", nvidia},
      {"exact-divide", lavapipe},
      {"truncates-colors", radv},
  };
  return relane_vk_offered_(offers, sizeof offers / sizeof offers[0]);
}

RELANE_VK_INLINE uint64_t relane_vk_floats_(const relane_vk_support* s) {
  const VkPhysicalDeviceVulkan12Properties* p = &s->properties12;
  /* The feature covers every width, so drop a width that lacks it and keep it for f32. */
  const bool special = p->shaderSignedZeroInfNanPreserveFloat32;
  const bool float16 =
      s->features12.shaderFloat16 && (!special || p->shaderSignedZeroInfNanPreserveFloat16);
  const bool float64 =
      s->features.features.shaderFloat64 && (!special || p->shaderSignedZeroInfNanPreserveFloat64);
  const bool controls = p->denormBehaviorIndependence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  const bool controls16 =
      p->denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL ||
      (controls && p->shaderDenormPreserveFloat64);
  const relane_vk_offer_ offers[] = {
      {"float16", float16},
      {"float64", float64},
      {"preserve-special-floats", special},
      {"denorm-preserve16", controls16 && p->shaderDenormPreserveFloat16},
      {"denorm-preserve32", controls && p->shaderDenormPreserveFloat32},
      {"denorm-flush32", controls && p->shaderDenormFlushToZeroFloat32},
      {"denorm-preserve64", controls && p->shaderDenormPreserveFloat64},
      {"round-to-even16", p->shaderRoundingModeRTEFloat16 && p->shaderRoundingModeRTEFloat32 &&
                              (!float64 || p->shaderRoundingModeRTEFloat64)},
  };
  return relane_vk_offered_(offers, sizeof offers / sizeof offers[0]);
}

RELANE_VK_INLINE uint64_t relane_vk_subgroups_and_stages_(const relane_vk_support* s) {
  const VkPhysicalDeviceFeatures* core = &s->features.features;
  const VkPhysicalDeviceLimits* limits = &s->properties.properties.limits;
  const VkSubgroupFeatureFlags operations = s->properties11.subgroupSupportedOperations;
  const VkShaderStageFlags stages = s->properties11.subgroupSupportedStages;
  const bool subgroups =
      (s->features13.computeFullSubgroups || s->size_control.computeFullSubgroups) &&
      relane_vk_has_all_(operations, VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                         VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                         VK_SUBGROUP_FEATURE_SHUFFLE_BIT);
  const bool mesh_subgroups =
      relane_vk_has_all_(stages, VK_SHADER_STAGE_MESH_BIT_EXT) &&
      (s->subgroup_sizes.minSubgroupSize == s->subgroup_sizes.maxSubgroupSize ||
       relane_vk_can_pin_subgroups(s, VK_SHADER_STAGE_MESH_BIT_EXT));
  const relane_vk_offer_ offers[] = {
      {"subgroups", subgroups},
      {"subgroup-arithmetic", relane_vk_has_all_(operations, VK_SUBGROUP_FEATURE_ARITHMETIC_BIT)},
      {"subgroup-quads", relane_vk_has_all_(operations, VK_SUBGROUP_FEATURE_QUAD_BIT)},
      {"pixel-subgroups", relane_vk_has_all_(stages, VK_SHADER_STAGE_FRAGMENT_BIT)},
      {"reconvergence", s->reconvergence.shaderSubgroupUniformControlFlow},
      {"geometry-shaders", core->geometryShader && core->shaderTessellationAndGeometryPointSize &&
                               limits->maxGeometryInputComponents >= 64 &&
                               limits->maxGeometryOutputComponents >= 128 &&
                               limits->maxGeometryTotalOutputComponents >= 1024},
      {"tessellation-shaders", core->tessellationShader &&
                                   core->shaderTessellationAndGeometryPointSize &&
                                   limits->maxTessellationControlPerVertexInputComponents >= 128 &&
                                   limits->maxTessellationControlPerVertexOutputComponents >= 128 &&
                                   limits->maxTessellationEvaluationInputComponents >= 128 &&
                                   limits->maxTessellationEvaluationOutputComponents >= 128 &&
                                   limits->maxTessellationControlTotalOutputComponents >= 4096},
      {"mesh-shaders", s->mesh.meshShader && subgroups && mesh_subgroups},
  };
  return relane_vk_offered_(offers, sizeof offers / sizeof offers[0]);
}

RELANE_VK_INLINE uint64_t relane_vk_plain_features_(const relane_vk_support* s) {
  const VkPhysicalDeviceFeatures* core = &s->features.features;
  const VkPhysicalDeviceVulkan12Features* later = &s->features12;
  const relane_vk_offer_ offers[] = {
      {"int64", core->shaderInt64},
      {"storage8", later->storageBuffer8BitAccess},
      {"storage16", s->features11.storageBuffer16BitAccess},
      {"device-address", later->bufferDeviceAddress},
      {"buffer-atomics64", later->shaderBufferInt64Atomics},
      {"shared-atomics64", later->shaderSharedInt64Atomics},
      {"robust-buffers", s->robustness.robustBufferAccess2},
      {"robust-images", s->robustness.robustImageAccess2},
      {"descriptor-indexing", later->shaderSampledImageArrayNonUniformIndexing &&
                                  later->shaderStorageImageArrayNonUniformIndexing},
      {"dynamic-image-indexing", core->shaderSampledImageArrayDynamicIndexing &&
                                     core->shaderStorageImageArrayDynamicIndexing},
      {"image-read-without-format", core->shaderStorageImageReadWithoutFormat},
      {"image-write-without-format", core->shaderStorageImageWriteWithoutFormat},
      {"image-gather-extended", core->shaderImageGatherExtended},
      {"image-cube-array", core->imageCubeArray},
      {"image-min-lod", core->shaderResourceMinLod},
      {"image-atomics64", s->image_atomics.shaderImageInt64Atomics},
      {"storage-image-multisample", core->shaderStorageImageMultisample},
      {"barycentrics", s->barycentrics.fragmentShaderBarycentric},
      {"demote",
       s->features13.shaderDemoteToHelperInvocation || s->demote.shaderDemoteToHelperInvocation},
      {"draw-parameters", s->features11.shaderDrawParameters},
      {"sample-rate-shading", core->sampleRateShading},
      {"clip-distance", core->shaderClipDistance},
      {"cull-distance", core->shaderCullDistance},
      {"vertex-layer-and-viewport", later->shaderOutputLayer && later->shaderOutputViewportIndex},
      {"stencil-export", relane_vk_enables(s, "VK_EXT_shader_stencil_export")},
      {"shader-clock", s->clock.shaderSubgroupClock},
      {"fragment-stores", core->fragmentStoresAndAtomics},
      {"vertex-stores", core->vertexPipelineStoresAndAtomics},
  };
  return relane_vk_offered_(offers, sizeof offers / sizeof offers[0]);
}

/* Sets the device's features and limits in a target that has been through relane_target_init, for
 * modules of that stage. The layout and the other options stay as they are. */
RELANE_VK_INLINE void relane_vk_describe_host(const relane_vk_support* support,
                                              VkShaderStageFlags stage, relane_target* target) {
  const VkPhysicalDeviceLimits* limits = &support->properties.properties.limits;
  const VkPhysicalDeviceMeshShaderPropertiesEXT* mesh = &support->mesh_limits;
  const bool is_mesh = stage == VK_SHADER_STAGE_MESH_BIT_EXT && support->mesh.meshShader;
  const uint32_t storage = (uint32_t)limits->minStorageBufferOffsetAlignment;
  const uint32_t uniform = (uint32_t)limits->minUniformBufferOffsetAlignment;

  target->features = relane_vk_plain_features_(support) | relane_vk_floats_(support) |
                     relane_vk_subgroups_and_stages_(support) |
                     relane_vk_behaviour_(support, stage);
  target->subgroup_size = support->properties11.subgroupSize;
  target->shared_memory_bytes =
      is_mesh ? mesh->maxMeshSharedMemorySize : limits->maxComputeSharedMemorySize;
  target->max_workgroup_invocations =
      is_mesh ? mesh->maxMeshWorkGroupInvocations : limits->maxComputeWorkGroupInvocations;
  memcpy(target->max_workgroup_size,
         is_mesh ? mesh->maxMeshWorkGroupSize : limits->maxComputeWorkGroupSize,
         sizeof target->max_workgroup_size);
  target->max_uniform_buffer_bytes = limits->maxUniformBufferRange;
  target->max_storage_buffer_bytes = limits->maxStorageBufferRange;
  target->buffer_offset_alignment = storage;
  target->uniform_offset_alignment = uniform;
  target->uniform_bounds_granularity =
      (uint32_t)support->robustness_limits.robustUniformBufferAccessSizeAlignment;
  /* An H100 fails at 16 KiB, and its compiler needs some for itself. */
  target->private_memory_bytes =
      support->properties12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY ? 8192 : UINT32_MAX;
  memcpy(target->missing_formats, support->missing_formats, sizeof target->missing_formats);
}

/* NOLINTEND(readability-identifier-naming, modernize-*) */

#endif
