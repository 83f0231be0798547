// A tiny emulator: it owns a Vulkan device and guest memory, and runs one PS4 shader over several
// dispatches. docs/embedding.md walks through it.

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <map>
#include <relane/relane.hpp>
#include <stdexcept>

#include "../scale_shader.h"
#include "gpu.hpp"

namespace {

template <typename T>
T value_or_throw(relane::Result<T> result) {
  if (!result) throw std::runtime_error(relane::describe(result.error()));
  return *std::move(result);
}

/// The guest's memory is the GPU's one buffer, mapped at kBase.
class Ram final : public relane::GuestMemory {
 public:
  static constexpr std::uint64_t kBase = 0x2'0000'0000;
  static constexpr std::size_t kBytes = 1 << 16;

  explicit Ram(std::span<std::byte> bytes) : bytes_(bytes) {}

  /// As much of the range as is mapped.
  std::span<std::byte> mapped(std::uint64_t address, std::uint64_t size) const {
    const std::uint64_t offset = std::min<std::uint64_t>(address - kBase, kBytes);
    return bytes_.subspan(offset, std::min(size, kBytes - offset));
  }

  relane::ReadStatus read(std::uint64_t address, std::span<std::byte> out) const noexcept override {
    const std::span<std::byte> found = mapped(address, out.size());
    if (found.size() < out.size()) return relane::ReadStatus::Unmapped;
    std::copy(found.begin(), found.end(), out.begin());
    return relane::ReadStatus::Ok;
  }

  template <typename T>
  void write(std::uint64_t address, const T& value) {
    std::memcpy(mapped(address, sizeof value).data(), &value, sizeof value);
  }

 private:
  std::span<std::byte> bytes_;
};

/// This host enables no optional feature, and keeps binding 0 for itself.
relane::EmitOptions options_for(const Gpu& gpu) {
  const VkPhysicalDeviceLimits& limits = gpu.properties().limits;
  const VkDeviceSize alignment =
      std::max(limits.minStorageBufferOffsetAlignment, limits.minUniformBufferOffsetAlignment);
  relane::FeatureSet features;
  if (gpu.preserves_special_floats()) features.add(relane::Feature::PreserveSpecialFloats);
  return {.host = {.features = features,
                   .shared_memory_bytes = limits.maxComputeSharedMemorySize,
                   .max_workgroup_invocations = limits.maxComputeWorkGroupInvocations,
                   .max_uniform_buffer_bytes = limits.maxUniformBufferRange,
                   .buffer_offset_alignment = static_cast<std::uint32_t>(alignment)},
          .layout = {.first_binding = 1, .push_constant_bytes = Gpu::kPushConstantBytes}};
}

VkDescriptorType descriptor_type(const relane::Binding& binding) {
  switch (binding.kind) {
    case relane::BindingKind::StorageBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case relane::BindingKind::UniformBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    default: throw std::runtime_error("this host binds only the guest's buffers");
  }
}

/// One guest shader, and a pipeline for each key that it has been drawn with.
class Program {
 public:
  // 1. Analyse, once.
  Program(Gpu& gpu, const relane::Shader& shader)
      : gpu_(gpu),
        options_(options_for(gpu)),
        analysis_(value_or_throw(relane::analyse(shader))),
        resolution_(analysis_, options_.host) {}

  void dispatch(const relane::Draw& draw, const Ram& ram, std::uint32_t groups) {
    // 2. Resolve, every time.
    relane::resolve(draw, ram, resolution_);
    const Variant& variant = variant_for(resolution_.key());

    // 4. Bind what the module asks for, where the resolution says that it is.
    std::vector<BoundRange> ranges;
    for (const relane::Binding& binding : variant.module.bindings) {
      const relane::BufferRange wanted = resolution_.buffers()[binding.index];
      const std::size_t size = ram.mapped(wanted.address, wanted.size).size();
      // The last bytes of memory stand in for an empty buffer.
      ranges.push_back({binding.binding, descriptor_type(binding),
                        size != 0 ? wanted.address - Ram::kBase : Ram::kBytes - 256,
                        size != 0 ? size : 256});
    }
    const auto constants = std::as_bytes(resolution_.constants());
    gpu_.dispatch(variant.pipeline, ranges, constants.first(variant.module.push_constant_bytes),
                  groups);
  }

  std::size_t variant_count() const { return variants_.size(); }

 private:
  struct Variant {
    relane::Module module;
    Pipeline pipeline;
  };

  const Variant& variant_for(const relane::VariantKey& key) {
    if (const auto known = variants_.find(key.words); known != variants_.end())
      return known->second;

    // 3. Emit, for a key not seen before.
    relane::Module module = value_or_throw(relane::emit(analysis_, key, options_));
    std::vector<VkDescriptorSetLayoutBinding> layout;
    for (const relane::Binding& binding : module.bindings) {
      layout.push_back({binding.binding, descriptor_type(binding), 1, VK_SHADER_STAGE_COMPUTE_BIT});
    }
    const Pipeline pipeline = gpu_.create_pipeline(module.spirv, layout);
    return variants_[key.words] = {std::move(module), pipeline};
  }

  Gpu& gpu_;
  relane::EmitOptions options_;
  relane::Analysis analysis_;
  relane::Resolution resolution_;
  std::map<std::vector<std::uint32_t>, Variant> variants_;
};

// What follows plays the game.

constexpr std::uint32_t kCount = 128;
constexpr std::uint64_t kTable = Ram::kBase;
constexpr std::uint64_t kInput = Ram::kBase + 0x1000;

/// A V# of kCount elements.
template <typename Element>
std::array<std::uint32_t, 4> descriptor_of(std::uint64_t address) {
  // 32-bit floats, or 8-bit unsigned numbers that load as floats.
  constexpr std::uint32_t kFormat = sizeof(Element) == 4 ? 4 << 15 | 7 << 12 : 1 << 15 | 2 << 12;
  return {static_cast<std::uint32_t>(address),
          static_cast<std::uint32_t>(address >> 32 | sizeof(Element) << 16), kCount,
          kFormat | 0xfac};
}

template <typename Element>
void scale_and_check(Program& program, Ram& ram, float scale, std::uint64_t output) {
  for (std::uint32_t i = 0; i < kCount; ++i) {
    ram.write(kInput + i * sizeof(Element), static_cast<Element>(i));
  }
  ram.write(kTable, descriptor_of<Element>(kInput));
  ram.write(kTable + 16, descriptor_of<float>(output));
  const std::uint32_t user_data[] = {static_cast<std::uint32_t>(kTable), kTable >> 32,
                                     std::bit_cast<std::uint32_t>(scale)};
  program.dispatch({.user_data = user_data}, ram, kCount / 64);

  std::array<float, kCount> results{};
  ram.read(output, std::as_writable_bytes(std::span(results)));
  for (std::uint32_t i = 0; i < kCount; ++i) {
    if (results[i] != scale * static_cast<float>(i)) throw std::runtime_error("a wrong result");
  }
  std::printf("%zu-byte input times %g: 0, %g, %g, ... with %zu variant(s) so far\n",
              sizeof(Element), scale, results[1], results[2], program.variant_count());
}

}  // namespace

int main() try {
  Gpu gpu(Ram::kBytes);
  Ram ram(gpu.memory());
  std::printf("%s\n", gpu.properties().deviceName);
  Program program(gpu, {.arch = relane::Arch::Ps4,
                        .code = std::as_bytes(std::span(kScaleShader)),
                        .user_sgpr_count = 3});

  scale_and_check<float>(program, ram, 2, Ram::kBase + 0x2000);
  // Other addresses and constants share the first variant; another format needs its own.
  scale_and_check<float>(program, ram, 0.5, Ram::kBase + 0x3000);
  scale_and_check<std::uint8_t>(program, ram, 10, Ram::kBase + 0x2000);
  return program.variant_count() == 2 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
