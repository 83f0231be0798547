#include "relane/vulkan.hpp"

#include <gmock/gmock.h>

#include "embedding/fake_device.hpp"
#include "embedding/scale_draw.hpp"
#include "harness/device.hpp"

namespace relane {
namespace {

using test::FakeDevice;
using FeatureNames = std::set<std::string_view>;

FakeDevice device_with_every_extension() {
  return {.extensions = {VK_EXT_ROBUSTNESS_2_EXTENSION_NAME, VK_EXT_MESH_SHADER_EXTENSION_NAME,
                         VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME,
                         VK_KHR_FRAGMENT_SHADER_BARYCENTRIC_EXTENSION_NAME,
                         VK_EXT_SHADER_IMAGE_ATOMIC_INT64_EXTENSION_NAME,
                         VK_KHR_SHADER_CLOCK_EXTENSION_NAME,
                         VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME,
                         VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME,
                         VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME,
                         VK_KHR_SWAPCHAIN_EXTENSION_NAME}};
}

FeatureNames features_only_in(const FeatureSet& one, const FeatureSet& other) {
  FeatureNames names;
  for (const Feature feature : all_features()) {
    if (one.has(feature) && !other.has(feature)) names.insert(feature_name(feature));
  }
  return names;
}

/// What a driver gets beyond an unknown one with the same capabilities.
FeatureNames behaviour_of(VkDriverId driver, const char* info,
                          VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT) {
  FakeDevice known{.driver = driver, .driver_info = info};
  return features_only_in(known.support().host(stage).features,
                          FakeDevice().support().host(stage).features);
}

TEST(VulkanHeader, AnUnknownDriverGetsEveryCapabilityAndNoBehaviour) {
  FeatureSet every;
  for (const Feature feature : all_features()) every.add(feature);
  FakeDevice device = device_with_every_extension();
  device.driver_info = "Mesa 22.3.6";
  EXPECT_EQ(
      features_only_in(every, device.support().hosts().compute.features),
      (FeatureNames{
          "fused-multiply-add", "ordered-min-max",   "flushes-denormals32", "keeps-denormals16",
          "keeps-denormals32",  "keeps-denormals64", "loop-results",        "unbounded-loops",
          "subgroup-barriers",  "guarded-loads",     "in-order-memory",     "quad-derivatives",
          "quad-control",       "ieee-functions32",  "ieee-functions64",    "converged-subgroups",
          "depth-at-sample",    "depth-at-centre",   "exact-divide",        "truncates-colors"}));
}

TEST(VulkanHeader, EachKnownDriverGetsItsOwnBehaviour) {
  EXPECT_EQ(
      behaviour_of(VK_DRIVER_ID_NVIDIA_PROPRIETARY, "570.86"),
      (FeatureNames{"fused-multiply-add", "ordered-min-max", "flushes-denormals32",
                    "keeps-denormals16", "keeps-denormals64", "loop-results", "unbounded-loops",
                    "subgroup-barriers", "guarded-loads", "quad-derivatives", "ieee-functions32",
                    "ieee-functions64", "depth-at-centre"}));
  EXPECT_EQ(
      behaviour_of(VK_DRIVER_ID_MESA_RADV, "Mesa 22.3.6"),
      (FeatureNames{"flushes-denormals32", "loop-results", "unbounded-loops", "subgroup-barriers",
                    "guarded-loads", "quad-derivatives", "ieee-functions32", "converged-subgroups",
                    "depth-at-sample", "ordered-min-max", "truncates-colors"}));
  FakeDevice rdna2{.driver = VK_DRIVER_ID_MESA_RADV,
                   .extensions = {VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME}};
  EXPECT_TRUE(rdna2.support().hosts().compute.features.has(Feature::FusedMultiplyAdd));
  EXPECT_EQ(behaviour_of(VK_DRIVER_ID_GOOGLE_SWIFTSHADER, ""),
            (FeatureNames{"unbounded-loops", "subgroup-barriers", "guarded-loads",
                          "quad-derivatives", "converged-subgroups"}));
  FakeDevice nvidia{.driver = VK_DRIVER_ID_NVIDIA_PROPRIETARY};
  EXPECT_EQ(nvidia.support().hosts().compute.private_memory_bytes, 8192);
}

TEST(VulkanHeader, LavapipeIsToldApartByVersionAndStage) {
  const auto and_also = [](FeatureNames more) {
    more.insert({"quad-derivatives", "ieee-functions32", "ieee-functions64", "converged-subgroups",
                 "depth-at-sample", "exact-divide"});
    return more;
  };
  const VkDriverId lavapipe = VK_DRIVER_ID_MESA_LLVMPIPE;
  EXPECT_EQ(
      behaviour_of(lavapipe, "Mesa 22.3.6 (LLVM 15.0.6)"),
      and_also({"guarded-loads", "in-order-memory", "keeps-denormals32", "keeps-denormals64"}));
  EXPECT_EQ(behaviour_of(lavapipe, "Mesa 22.3.6", VK_SHADER_STAGE_FRAGMENT_BIT),
            and_also({"guarded-loads", "in-order-memory"}));
  EXPECT_EQ(behaviour_of(lavapipe, "Mesa 26.0.1"), and_also({"loop-results", "unbounded-loops"}));
  EXPECT_EQ(behaviour_of(lavapipe, "a fork"), and_also({}));
}

TEST(VulkanHeader, GivesTheLimitsOfEachStage) {
  FakeDevice device = device_with_every_extension();
  device.unfiltered_formats = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32_UINT, VK_FORMAT_R32_SINT};
  const Hosts hosts = device.support().hosts();
  const Host& host = hosts.compute;
  EXPECT_EQ(host.subgroup_size, 16);
  EXPECT_EQ(host.shared_memory_bytes, 49152);
  EXPECT_EQ(hosts.mesh.shared_memory_bytes, 28672);
  EXPECT_EQ(host.max_workgroup_invocations, 512);
  EXPECT_THAT(host.max_workgroup_size, testing::ElementsAre(512, 256, 32));
  EXPECT_EQ(host.max_uniform_buffer_bytes, 16384);
  EXPECT_EQ(host.max_storage_buffer_bytes, 1U << 30);
  EXPECT_EQ(host.buffer_offset_alignment, 128);
  EXPECT_EQ(host.uniform_offset_alignment, 64);
  EXPECT_EQ(host.uniform_bounds_granularity, 4);
  EXPECT_EQ(host.missing_formats, (FormatSet{0, u64{1} << (VK_FORMAT_R32_SFLOAT - 64), 0}));
}

TEST(VulkanHeader, EnablesOnlyExtensionsThatAreOfferedAndUsed) {
  FakeDevice device{
      .extensions = {"VK_KHR_swapchain", "VK_EXT_robustness2", "VK_EXT_subgroup_size_control"}};
  const auto support = device.support();
  EXPECT_THAT(support.extensions(), testing::ElementsAre(testing::StrEq("VK_EXT_robustness2")));
  EXPECT_FALSE(device.asked.contains(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT));
  EXPECT_FALSE(support.hosts().mesh.features.has(Feature::MeshShaders));
}

TEST(VulkanHeader, Vulkan12UsesExtensionsInPlaceOf13) {
  const FeatureSet wanted = device_with_every_extension().support().hosts().compute.features;
  for (const bool is_old_device : {false, true}) {
    FakeDevice device = device_with_every_extension();
    if (is_old_device) device.api_version = VK_API_VERSION_1_2;
    const auto support = device.support(is_old_device ? VK_API_VERSION_1_3 : VK_API_VERSION_1_2);
    EXPECT_FALSE(device.asked.contains(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES));
    EXPECT_EQ(support.hosts().compute.features, wanted);
    EXPECT_TRUE(support.can_pin_subgroups(VK_SHADER_STAGE_COMPUTE_BIT));
    EXPECT_FALSE(support.can_pin_subgroups(VK_SHADER_STAGE_FRAGMENT_BIT));
  }
  FakeDevice bare{.api_version = VK_API_VERSION_1_2};
  EXPECT_EQ(features_only_in(FakeDevice().support().hosts().compute.features,
                             bare.support().hosts().compute.features),
            (FeatureNames{"subgroups", "demote"}));
}

TEST(VulkanHeader, ADeviceThatCannotBeUsedHasNothing) {
  FakeDevice old{.api_version = VK_API_VERSION_1_1};
  EXPECT_EQ(old.support().status(), VK_ERROR_INCOMPATIBLE_DRIVER);
  EXPECT_EQ(old.support().hosts().compute.features, FeatureSet());
  FakeDevice failing{.enumeration = VK_ERROR_OUT_OF_HOST_MEMORY};
  EXPECT_EQ(failing.support().status(), VK_ERROR_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(vulkan::DeviceSupport(nullptr, vulkan::Loader{VK_API_VERSION_1_3}).status(),
            VK_ERROR_INITIALIZATION_FAILED);
}

TEST(VulkanHeader, AFeatureSwitchedOffLeavesTheHost) {
  FakeDevice device = device_with_every_extension();
  auto support = device.support();
  const FeatureSet before = support.hosts().graphics.features;
  support.details().robustness.robustBufferAccess2 = VK_FALSE;
  EXPECT_EQ(features_only_in(before, support.hosts().graphics.features),
            FeatureNames{"robust-buffers"});
}

TEST(VulkanHeader, TheChainForVulkan12OpensARealDevice) {
  const VkPhysicalDevice physical = test::device().physical();
  const vulkan::DeviceSupport support(physical, VK_API_VERSION_1_2);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &support.features(),
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<u32>(support.extensions().size()),
      .ppEnabledExtensionNames = support.extensions().data()};
  VkDevice device = VK_NULL_HANDLE;
  ASSERT_EQ(vkCreateDevice(physical, &info, nullptr, &device), VK_SUCCESS);
  vkDestroyDevice(device, nullptr);
  EXPECT_NO_THROW(test::device().check_messages());
}

auto is_layout_binding(u32 binding, VkDescriptorType type, u32 count, VkShaderStageFlags stage) {
  return testing::FieldsAre(binding, type, count, stage, nullptr);
}

TEST(VulkanHeader, LaysOutEachSetOfEachPass) {
  const auto stage = [](u32 vk_stage, Layout layout, Binding binding, u32 pushed) {
    return PipelineStage{vk_stage, {.bindings = {binding}, .push_constant_bytes = pushed}, layout};
  };
  Pipeline pipeline;
  pipeline.program.passes = {{.shader_count = 1}, {.first_shader = 1, .shader_count = 3}};
  pipeline.stages = {stage(VK_SHADER_STAGE_COMPUTE_BIT, {}, {BindingKind::Rings}, 4),
                     stage(VK_SHADER_STAGE_VERTEX_BIT, {}, {BindingKind::Constants}, 8),
                     stage(VK_SHADER_STAGE_GEOMETRY_BIT, {}, {BindingKind::Sampler, 1}, 0),
                     stage(VK_SHADER_STAGE_FRAGMENT_BIT, {.set = 1, .push_constant_offset = 64},
                           {.kind = BindingKind::SampledImage, .count = 5}, 16)};
  using testing::ElementsAre;
  EXPECT_THAT(vulkan::set_layout(pipeline, 0, 0),
              ElementsAre(is_layout_binding(0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_COMPUTE_BIT)));
  EXPECT_THAT(
      vulkan::set_layout(pipeline, 1, 0),
      ElementsAre(
          is_layout_binding(0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT),
          is_layout_binding(1, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_GEOMETRY_BIT)));
  EXPECT_THAT(vulkan::set_layout(pipeline, 1, 1),
              ElementsAre(is_layout_binding(0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 5,
                                            VK_SHADER_STAGE_FRAGMENT_BIT)));
  EXPECT_THAT(vulkan::set_layout(pipeline, 2, 0), testing::IsEmpty());
  EXPECT_THAT(vulkan::push_constant_ranges(pipeline, 1),
              ElementsAre(testing::FieldsAre(VK_SHADER_STAGE_VERTEX_BIT, 0, 8),
                          testing::FieldsAre(VK_SHADER_STAGE_FRAGMENT_BIT, 64, 16)));
}

TEST(VulkanHeader, LaysOutAModuleFromC) {
  relane_shader shader;
  relane_shader_init(&shader, sizeof shader);
  shader.arch = RELANE_PS4;
  shader.code = kScaleShader;
  shader.code_size = sizeof kScaleShader;
  shader.user_sgpr_count = 3;
  relane_target target;
  relane_target_init(&target, sizeof target);
  target.first_binding = 7;
  relane_vk_describe_host(&test::device().offers(), VK_SHADER_STAGE_COMPUTE_BIT, &target);
  relane_analysis* analysis = nullptr;
  relane_module* module = nullptr;
  ASSERT_EQ(relane_analyse(&shader, nullptr, &analysis, nullptr), RELANE_OK);
  ASSERT_EQ(relane_emit(analysis, relane_analysis_default_key(analysis), &target, &module, nullptr),
            RELANE_OK);

  relane_module_info info{sizeof info};
  relane_module_describe(module, &info);
  EXPECT_GT(info.binding_count, 1);
  std::array<VkDescriptorSetLayoutBinding, 2> bindings{};
  EXPECT_EQ(relane_vk_set_layout(module, VK_SHADER_STAGE_COMPUTE_BIT, bindings.data(), 1),
            info.binding_count);
  EXPECT_THAT(bindings[0], is_layout_binding(7, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                             VK_SHADER_STAGE_COMPUTE_BIT));
  EXPECT_EQ(bindings[1].descriptorCount, 0);
  relane_module_destroy(module);
  relane_analysis_destroy(analysis);
}

}  // namespace
}  // namespace relane
