#include "runner/stage_resources.hpp"

#include <algorithm>
#include <iterator>

#include "inspect/inspect.hpp"
#include "runner/failure.hpp"

namespace relane::runner {

void StageResources::add(const CompiledShader& shader, u64 workgroups) {
  const Layout& layout = shader.layout;
  for (const Binding& wanted : shader.module.bindings) {
    vulkan::Binding& binding = bindings_.emplace_back(make_binding(wanted, shader, workgroups));
    binding.set = layout.set;
    binding.binding = wanted.binding;
    binding.stages = shader.analysis.vk_stage();
    if (wanted.kind == BindingKind::MissingDescriptors)
      miss_buffers_.push_back(buffers_.size() - 1);
    if (wanted.kind == BindingKind::Faults)
      fault_buffers_.emplace_back(shader.analysis, buffers_.size() - 1);
  }
  const size_t first = layout.push_constant_offset / sizeof(u32);
  const size_t count = shader.module.push_constant_bytes / sizeof(u32);
  push_constants_.resize(std::max(push_constants_.size(), first + count));
  std::copy_n(shader.resolution.constants().data(), count, push_constants_.data() + first);
}

std::vector<Fault> StageResources::check_faults() const {
  std::vector<Fault> notes;
  for (const auto& [analysis, index] : fault_buffers_) {
    ByteVector contents(kFaultBufferBytes);
    buffers_[index].read(0, contents);
    const std::vector<Fault> faults = read_faults(contents);
    // What a shader does after it has missed a descriptor may be the cause of its other faults.
    for (const FaultKind kind :
         {FaultKind::MissingDescriptor, FaultKind::IndexPastTable, FaultKind::UnusableDescriptor}) {
      if (const auto miss = std::ranges::find(faults, kind, &Fault::kind); miss != faults.end())
        throw DescriptorsMissing(inspect::error_of(analysis, *miss), missing_descriptors());
    }
    for (const Fault& fault : faults) {
      if (fault.kind == FaultKind::RingsTooSmall)
        throw RingsTooSmall(inspect::error_of(analysis, fault), fault.value);
      if (fault.kind != FaultKind::UnmappedPage && fault.kind != FaultKind::WritePastBuffer)
        throw Failure(inspect::error_of(analysis, fault));
      notes.push_back(fault);
    }
  }
  return notes;
}

std::vector<MissingDescriptor> StageResources::missing_descriptors() const {
  std::vector<MissingDescriptor> all;
  for (const size_t index : miss_buffers_) {
    ByteVector contents(buffers_[index].size());
    buffers_[index].read(0, contents);
    std::ranges::copy(read_missing_descriptors(contents), std::back_inserter(all));
  }
  return all;
}

vulkan::Binding StageResources::make_binding(const Binding& wanted, const CompiledShader& shader,
                                             u64 workgroups) {
  const Resolution& resolution = shader.resolution;
  const auto bind = [&](VkDescriptorBufferInfo buffer) {
    return vulkan::Binding{.type = relane::vulkan::descriptor_type(wanted.kind),
                           .buffers = {buffer}};
  };
  const VkPhysicalDeviceLimits& limits = device_->limits();
  switch (wanted.kind) {
    case BindingKind::StorageBuffer:
      return bind(memory_->find(resolution.buffers()[wanted.index], limits.maxStorageBufferRange));
    case BindingKind::UniformBuffer:
      return bind(memory_->find(resolution.buffers()[wanted.index], limits.maxUniformBufferRange));
    case BindingKind::Constants: return bind(upload(resolution.constants(), wanted.bytes));
    case BindingKind::DescriptorMap: return bind(upload(resolution.descriptor_map(), 0));
    case BindingKind::PageTable: return bind(memory_->page_table());
    case BindingKind::DescriptorHeap: return bind(upload(shader.heap.words(), 0));
    case BindingKind::MissingDescriptors:
    case BindingKind::Faults: return bind(upload({}, wanted.bytes));
    case BindingKind::Gds: return bind(memory_->gds());
    case BindingKind::Rings:
      if (rings_ == VK_NULL_HANDLE) give_up(ErrorKind::Internal, "a module binds rings of no size");
      return bind({rings_, 0, VK_WHOLE_SIZE});
    case BindingKind::LdsSpill:
    case BindingKind::ScratchSpill:
      if (workgroups > limits.maxStorageBufferRange / std::max(wanted.bytes, 1U)) {
        give_up(ErrorKind::MissingFeature, "the device has no room for the {} of {} workgroups",
                wanted.kind == BindingKind::LdsSpill ? "LDS" : "scratch memory", workgroups);
      }
      return bind(upload({}, wanted.bytes * workgroups));
    default: return memory_->images().bind(resolution, wanted);
  }
}

VkDescriptorBufferInfo StageResources::upload(std::span<const u32> words, u64 least_bytes) {
  ByteVector contents(std::max<u64>(words.size_bytes(), least_bytes));
  std::ranges::copy(std::as_bytes(words), contents.begin());
  return buffers_.emplace_back(*device_, contents).whole();
}

}  // namespace relane::runner
