#include "emulator.hpp"

#include <bit>
#include <utility>

namespace example {
namespace {

constexpr VkDeviceSize kConstantBytes = 4 << 20;
/// No device asks for more.
constexpr VkDeviceSize kOffsetAlignment = 256;

relane::RecompilerOptions options_for(const Gpu& gpu) {
  return {.arch = relane::Arch::Ps4,
          .hosts = gpu.support().hosts(),
          .layout = {.page_table = BufferCache::kShape}};
}

/// As docs/registers.md has it, for a target without depth.
VkViewport viewport_of(std::span<const std::uint32_t> registers,
                       const relane::StageInterface& vertices) {
  if (vertices.unclipped) throw std::runtime_error("this emulator always clips");
  const auto field = [&](std::uint32_t index) {
    return std::bit_cast<float>(registers[reg::kPaClVportXscale + index]);
  };
  const float shift = vertices.whole_pixel_centres ? 0.5F : 0;
  return {
      field(1) - field(0) + shift, field(3) - field(2) + shift, 2 * field(0), 2 * field(2), 0, 1};
}

}  // namespace

Emulator::Emulator(Gpu& gpu, Ram& ram, relane::OnMiss on_miss, relane::ShaderCache cache)
    : gpu_(gpu),
      glue_(options_for(gpu), std::move(cache), on_miss),
      buffers_(gpu, ram),
      textures_(gpu, buffers_),
      pipelines_(gpu),
      constants_(gpu.make_buffer(kConstantBytes)) {}

void Emulator::run(std::span<const Command> commands) {
  while (!commands.empty()) {
    const std::vector<std::uint32_t> registers_before = registers_;
    buffers_.refresh();
    record_batch(commands);
    gpu_.submit();
    if (buffers_.commit()) {
      commands = commands.subspan(batch_.commands);
      totals_.draws += batch_.counts.draws;
      totals_.dispatches += batch_.counts.dispatches;
      totals_.generic += batch_.counts.generic;
    } else {
      registers_ = registers_before;
      ++totals_.reruns;
    }
  }
  if (!glue_.misses.empty()) compile_misses();
}

/// On another thread, while the game goes on with generic pipelines.
void Emulator::compile_misses() {
  const auto compile = [this](const std::vector<relane::Miss>& misses) {
    for (const relane::Miss& miss : misses) (void)glue_.recompiler.compile(miss);
  };
  compiling_.push_back(std::async(std::launch::async, compile, std::exchange(glue_.misses, {})));
}

void Emulator::record_batch(std::span<const Command> commands) {
  batch_ = {};
  while (batch_.commands < commands.size() && !batch_.is_closed) {
    std::visit([this](const auto& command) { record(command); }, commands[batch_.commands++]);
    if (batch_.counts.draws + batch_.counts.dispatches == Gpu::kMaxSets / 2) break;
  }
}

void Emulator::record(const SetRegister& command) {
  registers_.at(command.address) = command.value;
}

void Emulator::record(const Barrier& /*command*/) {
  gpu_.barrier();
  // Where those writes went is known only once they have run, and relane may need to read them.
  batch_.is_closed = batch_.wrote_through_pointers;
}

void Emulator::record(const Dispatch& command) {
  gpu_.barrier();
  const relane::Draw size{.dimensions = {command.groups, 1, 1}};
  const relane::PreparedDraw prepared =
      glue_.prepare(relane::CommandKind::Dispatch, registers_, buffers_, size);
  bind(prepared, VK_PIPELINE_BIND_POINT_COMPUTE, false);
  const auto [x, y, z] = relane::pass_size(prepared.pipeline->program, 0, size);
  vkCmdDispatch(gpu_.commands(), x, y, z);
  ++batch_.counts.dispatches;
}

void Emulator::record(const Draw& command) {
  const std::uint32_t blend = registers_[reg::kCbBlend0Control];
  if (registers_[reg::kCbColor0Info] != reg::kRgba16Target || (blend && blend != reg::kBlendOver))
    throw std::runtime_error("this emulator has one kind of target, and one of blending");
  const relane::PreparedDraw prepared =
      glue_.prepare(relane::CommandKind::Draw, registers_, buffers_,
                    {.count = command.count,
                     .index_bytes = command.indices != 0 ? 2U : 0,
                     .index_address = command.indices});
  bind(prepared, VK_PIPELINE_BIND_POINT_GRAPHICS, blend != 0);

  const std::uint32_t corner = registers_[reg::kPaScScreenScissorBr];
  textures_.draw_to(std::uint64_t{registers_[reg::kCbColor0Base]} << 8,
                    {corner & 0xffff, corner >> 16});
  const auto& stages = prepared.pipeline->stages;
  const VkViewport viewport = viewport_of(registers_, stages.at(stages.size() - 2).module.stage);
  vkCmdSetViewport(gpu_.commands(), 0, 1, &viewport);

  if (command.indices == 0) {
    vkCmdDraw(gpu_.commands(), command.count, 1, 0, 0);
  } else {
    const VkDescriptorBufferInfo indices =
        buffers_.find({command.indices, sizeof(std::uint16_t) * command.count});
    vkCmdBindIndexBuffer(gpu_.commands(), indices.buffer, indices.offset, VK_INDEX_TYPE_UINT16);
    vkCmdDrawIndexed(gpu_.commands(), command.count, 1, 0, 0, 0);
  }
  ++batch_.counts.draws;
}

void Emulator::bind(const relane::PreparedDraw& prepared, VkPipelineBindPoint point, bool blends) {
  const HostPipeline& host = pipelines_.find(*prepared.pipeline, blends);
  const VkDescriptorSet sets[] = {gpu_.allocate_set(host.set_layouts[0]),
                                  gpu_.allocate_set(host.set_layouts[1])};
  for (std::size_t index = 0; index < prepared.resolutions.size(); ++index) {
    const relane::PipelineStage& stage = prepared.pipeline->stages[index];
    const relane::Resolution& resolution = prepared.resolutions[index];
    for (const relane::Binding& binding : stage.module.bindings)
      write_binding(sets[stage.layout.set], binding, resolution);
    if (stage.module.push_constant_bytes != 0) {
      vkCmdPushConstants(gpu_.commands(), host.layout, stage.vk_stage,
                         stage.layout.push_constant_offset, stage.module.push_constant_bytes,
                         resolution.constants().data());
    }
    note_writes(resolution);
  }
  vkCmdBindPipeline(gpu_.commands(), point, host.handle);
  vkCmdBindDescriptorSets(gpu_.commands(), point, host.layout, 0, 2, sets, 0, nullptr);
  if (prepared.pipeline->is_generic) ++batch_.counts.generic;
}

void Emulator::write_binding(VkDescriptorSet set, const relane::Binding& binding,
                             const relane::Resolution& resolution) {
  for (std::uint32_t element = 0; element < binding.count; ++element) {
    VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer{};
    if (binding.kind == relane::BindingKind::SampledImage) {
      image.imageView = textures_.find_view(relane::describe_image(resolution, binding, element));
    } else if (binding.kind == relane::BindingKind::Sampler) {
      image.sampler =
          textures_.find_sampler(relane::describe_sampler(resolution, binding, element));
    } else {
      buffer = find_buffer(binding, resolution);
    }
    const VkWriteDescriptorSet write{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding.binding,
        .dstArrayElement = element,
        .descriptorCount = 1,
        .descriptorType = relane::vulkan::descriptor_type(binding.kind),
        .pImageInfo = &image,
        .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
  }
}

VkDescriptorBufferInfo Emulator::find_buffer(const relane::Binding& binding,
                                             const relane::Resolution& resolution) {
  using enum relane::BindingKind;
  switch (binding.kind) {
    case StorageBuffer:
    case UniformBuffer: return buffers_.find(resolution.buffers()[binding.index]);
    case Constants: return stream(resolution.constants());
    case DescriptorMap: return stream(resolution.descriptor_map());
    case Faults: return buffers_.faults().whole();
    case PageTable:
      batch_.wrote_through_pointers |= binding.written;
      return buffers_.page_table().whole();
    default: throw std::runtime_error("a shader needs a kind of binding that this emulator lacks");
  }
}

VkDescriptorBufferInfo Emulator::stream(std::span<const std::uint32_t> words) {
  const VkDeviceSize offset = batch_.constant_bytes;
  const VkDeviceSize size = (words.size_bytes() / kOffsetAlignment + 1) * kOffsetAlignment;
  if (size > kConstantBytes - offset) throw std::runtime_error("a batch has too many constants");
  std::ranges::copy(std::as_bytes(words), &constants_.bytes[offset]);
  batch_.constant_bytes += size;
  return {constants_.handle, offset, size};
}

void Emulator::note_writes(const relane::Resolution& resolution) {
  for (std::uint32_t index = 0; index < resolution.buffers().size(); ++index) {
    const relane::BufferInfo buffer = resolution.describe_buffer(index);
    if (buffer.written) buffers_.give_to_gpu(buffer.written_range);
  }
}

void Emulator::save_shaders(const std::filesystem::path& path) {
  const relane::Result<void> saved = glue_.recompiler.save(path);
  if (!saved) throw std::runtime_error(relane::describe(saved.error()));
}

Statistics Emulator::statistics() const {
  Statistics all = totals_;
  all.pages_faulted_in = buffers_.pages_faulted_in();
  all.pipelines = pipelines_.size();
  return all;
}

}  // namespace example
