#include "runner/compile.hpp"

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

CompiledShader compile_for(Shader shader, const Draw& draw, const GuestMemory* memory, Host host,
                           const Layout& layout, const CompileOptions& options) {
  for (const Feature feature : options.without) host.features.remove(feature);
  if (options.float_policy != FloatPolicy::Default) shader.float_policy = options.float_policy;
  Analysis analysis = must(analyse_with_probe(
      shader,
      {.memory = memory, .keep_waves = options.keep_waves, .ir_listener = options.ir_listener},
      options.probe));

  Resolution resolution(analysis, host);
  if (memory != nullptr) resolve(draw, PartlyGpuOwned(*memory, options.gpu_owned), resolution);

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
