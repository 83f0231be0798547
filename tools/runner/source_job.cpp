#include "runner/source_job.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstring>
#include <deque>
#include <spirv/unified1/spirv.hpp>
#include <tuple>

#include "runner/draw.hpp"
#include "runner/failure.hpp"
#include "runner/vulkan/compute_pipeline.hpp"
#include "runner/vulkan/image.hpp"

namespace relane::runner {

namespace {

constexpr size_t kHeaderWords = 5;
constexpr u32 kLastCoreFormat = VK_FORMAT_D32_SFLOAT;

std::vector<u32> read_module(const JsonValue& name) {
  const ByteVector bytes = name.file_contents();
  std::vector<u32> words(bytes.size() / sizeof(u32));
  if (words.size() < kHeaderWords) name.reject("not a SPIR-V module");
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(u32));
  return words;
}

/// That of the first entry point.
VkShaderStageFlagBits read_module_stage(const JsonValue& name, std::span<const u32> words) {
  for (size_t at = kHeaderWords; at + 1 < words.size();
       at += std::max(words[at] >> spv::WordCountShift, 1U)) {
    if ((words[at] & spv::OpCodeMask) != spv::OpEntryPoint) continue;
    // Vulkan's first six stages have a bit each, in the order of these.
    if (words[at + 1] > spv::ExecutionModelGLCompute) name.reject("a job cannot run this stage");
    return static_cast<VkShaderStageFlagBits>(1U << words[at + 1]);
  }
  name.reject("the module has no entry point");
}

/// A driver may crash on stages that make no pipeline.
void read_source_stages(const JsonValue& object, const Job& job, SourceJob& source) {
  const JsonValue names = object["modules"];
  VkShaderStageFlags stages = 0;
  for (const JsonValue& name : names.elements()) {
    const VkShaderStageFlags stage = source.stages.emplace_back(
        read_module_stage(name, source.modules.emplace_back(read_module(name))));
    if (stage <= stages) name.reject("expected each stage once, in the order in which they run");
    stages |= stage;
  }
  if (!job.draw) {
    if (stages != VK_SHADER_STAGE_COMPUTE_BIT) names.reject("expected one compute module");
    return;
  }
  const bool patches = job.draw->topology == isa::PrimitiveType::Patches;
  VkShaderStageFlags needed = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
  if (patches)
    needed |=
        VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
  if ((stages & ~VkShaderStageFlags{VK_SHADER_STAGE_GEOMETRY_BIT}) != needed) {
    names.reject("expected vertex and fragment modules, and both of tessellation only for patches");
  }
  if (patches) source.patch_size = object["patch_size"].word(1, isa::kMostControlPoints);
}

/// A shader copies the samples in and out, through views of an integer format.
void read_source_samples(const JsonValue& samples, SourceJob::Texture& texture) {
  vulkan::ImageShape& shape = texture.shape;
  shape.samples = samples.word(2, 16);
  if (!std::has_single_bit(shape.samples)) samples.reject("expected 2, 4, 8 or 16");
  if (shape.type != VK_IMAGE_TYPE_2D || vulkan::is_cube(texture.view) || shape.levels != 1 ||
      shape.format >= VK_FORMAT_D16_UNORM || !std::has_single_bit(texture.texel_bytes)) {
    samples.reject(
        "expected a 2D colour image of one level, with texels of 1, 2, 4, 8 or 16 bytes");
  }
  shape.format = vulkan::integer_format(texture.texel_bytes);
  shape.general = true;
}

SourceJob::Texture read_source_texture(const JsonValue& image) {
  image.allow_keys(
      {"vk_format", "vk_view_type", "extent", "layers", "levels", "texel_bytes", "samples"});
  const ImageView view{.extent = image["extent"].extent(),
                       .vk_format = image["vk_format"].word(1, kLastCoreFormat),
                       .vk_view_type = image["vk_view_type"].word(0, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY),
                       .levels = image["levels"].word(1, 16),
                       .layers = image["layers"].word(1)};
  constexpr VkImageType kTypes[] = {VK_IMAGE_TYPE_1D, VK_IMAGE_TYPE_2D, VK_IMAGE_TYPE_3D,
                                    VK_IMAGE_TYPE_2D, VK_IMAGE_TYPE_1D, VK_IMAGE_TYPE_2D,
                                    VK_IMAGE_TYPE_2D};
  SourceJob::Texture texture{{kTypes[view.vk_view_type], static_cast<VkFormat>(view.vk_format),
                              view.extent, view.levels, view.layers},
                             view,
                             image["texel_bytes"].word(1, 16)};
  if (const auto samples = image.find("samples")) read_source_samples(*samples, texture);
  return texture;
}

SamplerState read_source_sampler(const JsonValue& sampler) {
  sampler.allow_keys({"linear", "vk_address_mode", "shadow"});
  const u32 linear = sampler["linear"].boolean() ? 1 : 0;
  const u32 mode = sampler["vk_address_mode"].word(0, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER);
  return {.vk_mag_filter = linear,
          .vk_min_filter = linear,
          .vk_mipmap_mode = linear,
          .vk_address_mode = {mode, mode, mode},
          .vk_compare_op = VK_COMPARE_OP_LESS_OR_EQUAL,
          .compares = sampler["shadow"].boolean(),
          .max_lod = VK_LOD_CLAMP_NONE};
}

BufferRange read_source_range(const JsonValue& object) {
  return {object["address"].number(), object["size"].number(1, kMaxJobBytes)};
}

SourceJob::Resource read_source_resource(const JsonValue& object) {
  object.allow_keys({"set", "binding", "vk_type", "address", "size", "image", "sampler"});
  const auto type =
      static_cast<VkDescriptorType>(object["vk_type"].word(0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER));
  SourceJob::Resource resource{{object["set"].word(), object["binding"].word(), type}};
  if (type != VK_DESCRIPTOR_TYPE_SAMPLER) resource.range = read_source_range(object);
  if (type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
    resource.sampler = read_source_sampler(object["sampler"]);
  if (type != VK_DESCRIPTOR_TYPE_SAMPLER && type < VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
    resource.texture = read_source_texture(object["image"]);
    if (type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) resource.texture->shape.general = true;
  }
  return resource;
}

BufferRange read_stream_buffer(const JsonValue& object, const Job& job) {
  object.allow_keys({"address", "size"});
  const BufferRange range = read_source_range(object);
  if (range.address % sizeof(u32) != 0 || job.memory.from(range.address).size() < range.size)
    object.reject(R"(expected a range within "memory", from a multiple of 4)");
  return range;
}

void read_source_vertices(const JsonValue& buffer, SourceJob& source) {
  buffer.allow_keys({"address", "size", "stride", "instanced", "attributes"});
  const auto binding = static_cast<u32>(source.vertex_buffers.size());
  source.vertex_buffers.push_back(read_source_range(buffer));
  source.input.bindings.push_back({binding, buffer["stride"].word(0, 2048),
                                   buffer["instanced"].boolean() ? VK_VERTEX_INPUT_RATE_INSTANCE
                                                                 : VK_VERTEX_INPUT_RATE_VERTEX});
  for (const JsonValue& attribute : buffer["attributes"].elements()) {
    attribute.allow_keys({"location", "vk_format", "offset"});
    source.input.attributes.push_back(
        {attribute["location"].word(0, 15), binding,
         static_cast<VkFormat>(attribute["vk_format"].word(1, kLastCoreFormat)),
         attribute["offset"].word(0, 2047)});
  }
}

/// Given a capability that it lacks, a driver may crash or give a wrong answer. These are the
/// optional ones that plain GLSL brings in.
void check_capabilities(const vulkan::Device& device, std::span<const u32> module) {
  const VkPhysicalDeviceFeatures& core = device.offers().features.features;
  const VkPhysicalDeviceVulkan12Features& later = device.offers().features12;
  const std::tuple<spv::Capability, VkBool32, std::string_view> offers[] = {
      {spv::CapabilityGeometry, core.geometryShader, "geometryShader"},
      {spv::CapabilityTessellation, core.tessellationShader, "tessellationShader"},
      {spv::CapabilityGeometryPointSize, core.shaderTessellationAndGeometryPointSize,
       "shaderTessellationAndGeometryPointSize"},
      {spv::CapabilityTessellationPointSize, core.shaderTessellationAndGeometryPointSize,
       "shaderTessellationAndGeometryPointSize"},
      {spv::CapabilityTransformFeedback, device.capabilities().streams.transformFeedback,
       "transformFeedback"},
      {spv::CapabilityGeometryStreams, device.capabilities().streams.geometryStreams,
       "geometryStreams"},
      {spv::CapabilityFloat16, later.shaderFloat16, "shaderFloat16"},
      {spv::CapabilityFloat64, core.shaderFloat64, "shaderFloat64"},
      {spv::CapabilityInt8, later.shaderInt8, "shaderInt8"},
      {spv::CapabilityInt16, core.shaderInt16, "shaderInt16"},
      {spv::CapabilityInt64, core.shaderInt64, "shaderInt64"},
      {spv::CapabilityImageGatherExtended, core.shaderImageGatherExtended,
       "shaderImageGatherExtended"},
      {spv::CapabilityStorageImageMultisample, core.shaderStorageImageMultisample,
       "shaderStorageImageMultisample"},
      {spv::CapabilityRuntimeDescriptorArray, later.runtimeDescriptorArray,
       "runtimeDescriptorArray"},
      {spv::CapabilitySampledImageArrayNonUniformIndexing,
       later.shaderSampledImageArrayNonUniformIndexing,
       "shaderSampledImageArrayNonUniformIndexing"},
      {spv::CapabilityStorageImageArrayNonUniformIndexing,
       later.shaderStorageImageArrayNonUniformIndexing,
       "shaderStorageImageArrayNonUniformIndexing"},
      {spv::CapabilitySparseResidency, core.shaderResourceResidency, "shaderResourceResidency"},
      {spv::CapabilityMinLod, core.shaderResourceMinLod, "shaderResourceMinLod"}};
  constexpr u32 kDeclaration = 2U << spv::WordCountShift | spv::OpCapability;
  for (size_t at = kHeaderWords; at + 1 < module.size() && module[at] == kDeclaration; at += 2) {
    for (const auto& [capability, offered, name] : offers) {
      if (module[at + 1] != static_cast<u32>(capability) || offered == VK_TRUE) continue;
      give_up(ErrorKind::MissingFeature, "the source needs {}, which the device lacks", name);
    }
  }
}

/// A texel buffer is described as an image that is one texel high.
vulkan::Handle<VkBufferView> view_source_texels(vulkan::Device& device,
                                                const SourceJob::Resource& resource,
                                                const DeviceMemory& memory) {
  const auto& [shape, view, texel_bytes] = *resource.texture;
  const bool storage = resource.binding.type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  const VkDescriptorBufferInfo place = memory.find(resource.range);
  if (place.range != u64{texel_bytes} * shape.extent[0])
    refuse("a source texel buffer must fill its range, which must be mapped");
  VkFormatProperties format{};
  vkGetPhysicalDeviceFormatProperties(device.physical(), shape.format, &format);
  if ((format.bufferFeatures & (storage ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                        : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT)) == 0 ||
      shape.extent[0] > device.limits().maxTexelBufferElements ||
      place.offset % device.limits().minTexelBufferOffsetAlignment != 0) {
    give_up(ErrorKind::MissingFeature,
            "the device has no texel buffer of VkFormat {}, with {} texels, at {:#x}",
            view.vk_format, shape.extent[0], resource.range.address);
  }
  return {device, vkCreateBufferView, vkDestroyBufferView,
          VkBufferViewCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                 .buffer = place.buffer,
                                 .format = shape.format,
                                 .offset = place.offset,
                                 .range = place.range}};
}

/// The descriptors of a source job, and what they point to.
class SourceResources {
 public:
  SourceResources(vulkan::Device& device, Job& job, const DeviceMemory& memory) : job_(job) {
    for (const SourceJob::Resource& resource : job.source->resources) {
      if (bindings_.empty() || bindings_.back().set != resource.binding.set ||
          bindings_.back().binding != resource.binding.binding) {
        bindings_.push_back(resource.binding);
      }
      vulkan::Binding& binding = bindings_.back();
      if (binding.type != resource.binding.type) refuse("an array's descriptors differ in type");
      if (!resource.texture && !resource.sampler) {
        binding.buffers.push_back(memory.find(resource.range));
        continue;
      }
      if (binding.type >= VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER) {
        binding.texel_buffers.push_back(
            texel_views_.emplace_back(view_source_texels(device, resource, memory)));
        continue;
      }
      VkDescriptorImageInfo& info = binding.images.emplace_back();
      if (resource.sampler)
        info.sampler = samplers_.emplace_back(make_sampler(device, *resource.sampler));
      if (resource.texture) info.imageView = upload(device, resource);
      info.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    }
  }

  std::span<const vulkan::Binding> bindings() const { return bindings_; }

  void download_images() {
    for (const auto& [image, range] : storage_images_) {
      ByteVector texels(range.size);
      image->read({.layers = image->shape().layers}, texels);
      job_.memory.store(range.address, texels);
    }
  }

 private:
  VkImageView upload(vulkan::Device& device, const SourceJob::Resource& resource) {
    const auto& [shape, view, texel_bytes] = *resource.texture;
    const bool storage = resource.binding.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    vulkan::Image& image = images_.emplace_back(device, shape);
    if (storage) storage_images_.emplace_back(&image, resource.range);
    u64 offset = 0;
    for (u32 level = 0; level < shape.levels; ++level) {
      u64 size = u64{texel_bytes} * shape.layers * shape.samples;
      for (const u32 side : shape.extent) size *= std::max(side >> level, 1U);
      if (offset + size > resource.range.size) refuse("a source image is larger than its range");
      image.write({.level = level, .layers = shape.layers},
                  job_.read(resource.range.address + offset, size));
      offset += size;
    }
    return image.view(view, storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT);
  }

  Job& job_;
  std::deque<vulkan::Image> images_;
  std::vector<std::pair<vulkan::Image*, BufferRange>> storage_images_;
  std::vector<vulkan::Handle<VkBufferView>> texel_views_;
  std::vector<vulkan::Handle<VkSampler>> samplers_;
  std::vector<vulkan::Binding> bindings_;
};

}  // namespace

void read_source(const JsonValue& object, Job& job) {
  object.allow_keys(
      {"modules", "push_constants", "bindings", "vertex_buffers", "patch_size", "stream_buffers"});
  SourceJob source{.push_constants = object["push_constants"].words()};
  read_source_stages(object, job, source);
  for (const JsonValue& binding : object["bindings"].elements()) {
    source.resources.push_back(read_source_resource(binding));
  }
  for (const JsonValue& buffer : object["vertex_buffers"].elements())
    read_source_vertices(buffer, source);
  if (const auto buffers = object.find("stream_buffers")) {
    for (const JsonValue& buffer : buffers->elements())
      source.stream_buffers.push_back(read_stream_buffer(buffer, job));
  }
  job.source = std::make_shared<SourceJob>(std::move(source));
}

RunReport run_source_on_vulkan(vulkan::Device& device, Job& job, u32 timed_runs) {
  const SourceJob& source = *job.source;
  for (const std::vector<u32>& module : source.modules) check_capabilities(device, module);
  DeviceMemory memory(device, job);
  SourceResources resources(device, job, memory);
  const vulkan::BoundResources bound(device, resources.bindings(), source.push_constants);
  RunReport report;
  if (job.draw) {
    vulkan::DrawModules modules{.topology = vulkan::topology_of(job.draw->topology),
                                .patch_size = source.patch_size,
                                .input = source.input};
    for (size_t i = 0; i < source.modules.size(); ++i)
      modules.stages.push_back({source.stages[i], source.modules[i]});
    for (const BufferRange& range : source.stream_buffers)
      modules.stream_buffers.push_back(memory.find(range));
    for (const BufferRange& range : source.vertex_buffers)
      modules.input.buffers.push_back(memory.find(range));
    submit_draw(device, job, memory, modules, bound,
                {.drawn = [&] { resources.download_images(); }, .timed_runs = timed_runs}, report);
    return report;
  }

  const auto start = std::chrono::steady_clock::now();
  const vulkan::ComputePipeline pipeline(device, source.modules[0], bound);
  report.pipeline_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const vulkan::Recording dispatch = pipeline.dispatch(job.groups);
  device.submit(dispatch);
  memory.download(job.memory);
  resources.download_images();
  report.run_seconds = device.fastest_of(timed_runs, dispatch);
  return report;
}

}  // namespace relane::runner
