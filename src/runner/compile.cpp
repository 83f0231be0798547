#include "runner/compile.hpp"

#include "pipeline/analysis.hpp"
#include "runner/failure.hpp"

namespace relane::runner {
namespace {

CompiledShader compile_for(Shader shader, const Draw& draw, const GuestMemory* memory, Host host,
                           const Layout& layout, const CompileOptions& options) {
  for (const Feature feature : options.without) host.features.remove(feature);
  shader.float_policy = options.float_policy;
  Analysis analysis = must(analyse_with_probe(
      shader,
      {.memory = memory, .keep_waves = options.keep_waves, .ir_listener = options.ir_listener},
      options.probe));

  Resolution resolution(analysis, host);
  if (memory != nullptr) resolve(draw, *memory, resolution);

  Module module = must(emit(analysis, memory != nullptr ? resolution.key() : analysis.default_key(),
                            {.host = host,
                             .layout = layout,
                             .allowed_approximations = options.allowed_approximations,
                             .ir_listener = options.ir_listener,
                             .next_stage_inputs = options.next_stage_inputs,
                             .guest_offsets = options.guest_offsets}));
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
