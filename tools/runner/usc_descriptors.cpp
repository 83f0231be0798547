#include "runner/usc_descriptors.hpp"

#include <algorithm>

#include "runner/failure.hpp"
#include "runner/source_job.hpp"
#include "runner/usc_formats.hpp"

namespace relane::runner {
namespace {

UscView view_of_source(const SourceJob::Resource& resource) {
  const auto& [shape, view, texel_bytes] = *resource.texture;
  const VkDescriptorType type = resource.binding.type;
  const UscView wanted{
      {.address = resource.range.address,
       .type = shape.type == VK_IMAGE_TYPE_3D ? isa::ImageType::D3 : isa::ImageType::D2Array,
       .format = simulator::layout_of(usc_format(view.vk_format).format),
       .extent = shape.extent,
       .total_layers = shape.type == VK_IMAGE_TYPE_3D ? 1 : shape.layers,
       .samples = shape.samples},
      view,
      type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
      type >= VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER};
  const isa::LinearLevel last = isa::linear_level(wanted.stored, shape.levels - 1);
  if (isa::texel_block(wanted.stored.format.data).bytes != texel_bytes ||
      last.address + last.bytes - resource.range.address > resource.range.size) {
    refuse("a source image is larger than its range, or its texels are not of its format's size");
  }
  return wanted;
}

void append_descriptor(usc::Content content, const SourceJob::Resource& resource, const Job& job,
                       UscMemory& memory, std::vector<u32>& words) {
  using enum usc::Content;
  const auto append = [&](const std::vector<u32>& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  const bool has_image = content == Image || content == CombinedImageSampler;
  const bool has_sampler = content == Sampler || content == CombinedImageSampler;
  if ((has_image && !resource.texture) || (has_sampler && !resource.sampler) ||
      (content == Buffer && (resource.texture || resource.sampler))) {
    refuse("set {}, binding {} has another type in the job than in the shader",
           resource.binding.set, resource.binding.binding);
  }
  if (content == Buffer) append(describe_usc_buffer(job, resource.range));
  if (has_image) append(memory.describe(view_of_source(resource)));
  if (has_sampler) append(describe_usc_sampler(*resource.sampler));
}

}  // namespace

std::vector<u32> describe_usc_buffer(const Job& job, BufferRange range) {
  const u64 mapped = std::min<u64>(range.size, job.memory.from(range.address).size());
  return {low_half(range.address), high_half(range.address), low_half(mapped)};
}

std::vector<u32> describe_for_source(const usc::Placement& wanted, const Job& job,
                                     UscMemory& memory) {
  std::vector<u32> words;
  u32 element = 0;
  for (const SourceJob::Resource& resource : job.source->resources) {
    if (resource.binding.set != wanted.set || resource.binding.binding != wanted.binding) continue;
    if (element++ == wanted.element || wanted.unsized) {
      append_descriptor(wanted.content, resource, job, memory, words);
    }
  }
  if (words.empty()) {
    refuse("the job has nothing for set {}, binding {}, element {}", wanted.set, wanted.binding,
           wanted.element);
  }
  return words;
}

std::vector<u32> UscGuestBindings::describe(const usc::Placement& wanted, const Binding& binding) {
  if (wanted.content == usc::Content::Buffer) return describe_usc_buffer(job_, buffer_for(binding));
  if (wanted.content == usc::Content::Image) return describe_view(binding, wanted.element);
  return describe_usc_sampler(describe_sampler(resolution_, binding, wanted.element));
}

BufferRange UscGuestBindings::buffer_for(const Binding& binding) {
  switch (binding.kind) {
    case BindingKind::StorageBuffer:
    case BindingKind::UniformBuffer: return resolution_.buffers()[binding.index];
    case BindingKind::Constants: return memory_.upload(resolution_.constants(), binding.bytes);
    case BindingKind::DescriptorMap: return memory_.upload(resolution_.descriptor_map());
    case BindingKind::Faults: return faults_ = memory_.allocate(binding.bytes);
    case BindingKind::Gds: return memory_.gds();
    case BindingKind::LdsSpill:
    case BindingKind::ScratchSpill: {
      u64 bytes = binding.bytes;
      for (const u32 groups : job_.groups) bytes = std::min(bytes * groups, kMaxJobBytes + 1);
      return memory_.allocate(bytes);
    }
    default: refuse("the simulator has no descriptor heap, page table or rings");
  }
}

std::vector<u32> UscGuestBindings::describe_view(const Binding& binding, u32 element) {
  UscView wanted{.view = describe_image(resolution_, binding, element),
                 .is_storage = binding.kind == BindingKind::StorageImage};
  const ImageView& view = wanted.view;
  if (view.is_null) {
    // Unmapped memory reads as zeroes.
    wanted.stored = {.type = view.vk_view_type == VK_IMAGE_VIEW_TYPE_3D ? isa::ImageType::D3
                                                                        : isa::ImageType::D2Array,
                     .total_layers = view.layers,
                     .samples = view.samples};
  } else {
    wanted.stored = isa::decode_image(view.words, arch_);
    wanted.stored.address = view.address;
  }
  return memory_.describe(wanted);
}

}  // namespace relane::runner
