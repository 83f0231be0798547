#include "runner/compile.hpp"

#include <algorithm>

#include "inspect/inspect.hpp"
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

/// May lower the host's limit on a binding.
Resolution resolve_part(const Analysis& analysis, const Draw& draw, const GuestMemory& memory,
                        const CompileOptions& options, Host& host) {
  const PartlyGpuOwned readable(memory, options.gpu_owned);
  while (true) {
    Resolution resolution(analysis, host);
    resolve(draw, readable, resolution);
    if (!leave_unbindable_to_pointers(resolution, options, host)) return resolution;
  }
}

}  // namespace

std::vector<CompiledShader> compile_parts(std::span<const Part> parts, const GuestMemory* memory,
                                          const CompileOptions& options) {
  std::vector<Shader> shaders;
  for (const Part& part : parts) {
    Shader& shader = shaders.emplace_back(part.shader);
    if (options.float_policy != FloatPolicy::Default) shader.float_policy = options.float_policy;
  }
  const std::vector<Analysis> analyses =
      must(inspect::analyse_probed(shaders,
                                   {.memory = memory,
                                    .keep_waves = options.keep_waves,
                                    .ir_listener = options.ir_listener},
                                   options.probe))
          .shaders;

  std::vector<CompiledShader> compiled;
  std::vector<VariantKey> keys;
  std::vector<EmitOptions> emit_options;
  for (const Part& part : parts) {
    const Analysis& analysis = analyses[compiled.size()];
    Host host = part.host;
    for (const Feature feature : options.without) host.features.remove(feature);
    if (options.spill_scratch) host.private_memory_bytes = 0;
    host.max_table_entries = std::max(host.max_table_entries, options.table_entries);
    compiled.push_back({analysis, memory != nullptr
                                      ? resolve_part(analysis, part.draw, *memory, options, host)
                                      : Resolution(analysis, host)});
    keys.push_back(memory != nullptr ? compiled.back().resolution.key() : analysis.default_key());
    emit_options.push_back({.host = host,
                            .layout = part.layout,
                            .allowed_approximations = options.allowed_approximations,
                            .ir_listener = options.ir_listener,
                            .guest_offsets = options.guest_offsets});
  }

  std::vector<Module> modules = must(inspect::emit_repeating(
      analyses, keys, emit_options, options.compact ? 0 : inspect::kMostRepeated));
  for (size_t i = 0; i < modules.size(); ++i) compiled[i].module = std::move(modules[i]);
  return compiled;
}

Part part_of(const GuestShader& shader, const Host& host, const Layout& layout) {
  const Draw draw{.user_data = shader.user_data, .code_address = shader.code_address};
  return {shader.shader(), draw, host, layout};
}

CompiledShader compile_shader(const GuestShader& shader, const GuestMemory& memory,
                              const Host& host, const Layout& layout,
                              const CompileOptions& options) {
  const Part part = part_of(shader, host, layout);
  return std::move(compile_parts({&part, 1}, &memory, options).front());
}

CompiledShader compile_program(const container::StoredShader& program, const Host& host,
                               const Layout& layout, const CompileOptions& options) {
  const Part part{program.shader(), {}, host, layout};
  return std::move(compile_parts({&part, 1}, nullptr, options).front());
}

}  // namespace relane::runner
