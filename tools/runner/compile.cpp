#include "runner/compile.hpp"

#include <algorithm>

#include "pipeline/analysis.hpp"
#include "runner/failure.hpp"

namespace relane::runner {
namespace {

class PartlyGpuOwned final : public GuestMemory {
 public:
  PartlyGpuOwned(const GuestMemory& memory, std::span<const BufferRange> owned)
      : memory_(memory), owned_(owned) {}

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    for (const auto& [first, size] : owned_) {
      if (address < first + size && first < address + out.size()) return ReadStatus::GpuOwned;
    }
    return memory_.read(address, out);
  }

 private:
  const GuestMemory& memory_;
  std::span<const BufferRange> owned_;
};

/// Lowers the host's limit to below each range that has a hole in it. True if it changed.
bool leave_unbindable_to_pointers(const Resolution& resolution, const CompileOptions& options,
                                  Host& host) {
  const u32 before = host.max_storage_buffer_bytes;
  for (const BufferRange range : resolution.buffers()) {
    if (range.size == 0 || range.size > host.max_storage_buffer_bytes) continue;
    if (options.can_bind && !options.can_bind(range)) {
      host.max_storage_buffer_bytes = low_half(range.size - 1);
    }
  }
  return host.max_storage_buffer_bytes != before;
}

CompiledShader compile_for(Shader shader, const Draw& draw, const GuestMemory* memory, Host host,
                           const Layout& layout, const CompileOptions& options) {
  for (const Feature feature : options.without) host.features.remove(feature);
  host.max_table_entries = std::max(host.max_table_entries, options.table_entries);
  if (options.float_policy != FloatPolicy::Default) shader.float_policy = options.float_policy;
  Analysis analysis = must(analyse_with_probe(
      shader,
      {.memory = memory, .keep_waves = options.keep_waves, .ir_listener = options.ir_listener},
      options.probe));

  Resolution resolution(analysis, host);
  if (memory != nullptr) {
    const PartlyGpuOwned readable(*memory, options.gpu_owned);
    resolve(draw, readable, resolution);
    while (leave_unbindable_to_pointers(resolution, options, host)) {
      resolution = Resolution(analysis, host);
      resolve(draw, readable, resolution);
    }
  }

  Module module =
      must(emit_repeating(analysis, memory != nullptr ? resolution.key() : analysis.default_key(),
                          {.host = host,
                           .layout = layout,
                           .allowed_approximations = options.allowed_approximations,
                           .ir_listener = options.ir_listener,
                           .next_stage_inputs = options.next_stage_inputs,
                           .guest_offsets = options.guest_offsets},
                          options.compact ? 0 : kMostRepeated));
  return {std::move(analysis), std::move(resolution), std::move(module)};
}

}  // namespace

CompiledShader compile_shader(const GuestShader& shader, const GuestMemory& memory,
                              const Host& host, const Layout& layout,
                              const CompileOptions& options) {
  const Draw draw{.user_data = shader.user_data, .code_address = shader.code_address};
  return compile_for(shader.shader(), draw, &memory, host, layout, options);
}

CompiledShader compile_program(const container::Program& program, const Host& host,
                               const Layout& layout, const CompileOptions& options) {
  return compile_for(program.shader(), {}, nullptr, host, layout, options);
}

}  // namespace relane::runner
