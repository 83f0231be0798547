// The C API's calls for programs.
#include <memory>

#include "embedding/c_handles.hpp"

namespace relane::embedding {
namespace {

Result<Program> analyse_parts_from_c(std::span<const relane_shader* const> parts,
                                     const relane_memory* memory, u64 features) {
  const MemoryFromC guest(memory);
  AnalyseOptions options{.memory = &guest, .features = features_from_c(features)};
  std::vector<ShaderFromC> owners;
  std::vector<Shader> shaders;
  for (const relane_shader* part : parts) {
    Result<ShaderFromC> given = from_c(part);
    if (!given) {
      given.error().part = static_cast<u32>(shaders.size());
      return pass_on(given);
    }
    options.keep_waves = options.keep_waves || given->keep_waves;
    // Moving a vector leaves its elements where the shader points.
    shaders.push_back(owners.emplace_back(*std::move(given)).shader);
  }
  return analyse_program(shaders, options);
}

Result<void> emit_program_from_c(const Program& program, const relane_key* keys,
                                 const relane_target* const* targets,
                                 std::span<relane_module*> modules) {
  if (modules.size() != program.shaders.size()) {
    return fail(ErrorKind::InvalidInput, "the program has {} shaders, not {}",
                program.shaders.size(), modules.size());
  }
  std::vector<VariantKey> variants;
  std::vector<EmitOptions> options;
  for (size_t i = 0; i < modules.size(); ++i) {
    Result<EmitOptions> given = from_c(targets[i]);
    if (!given) return pass_on(given);
    options.push_back(*std::move(given));
    variants.push_back(from_c(keys[i]));
  }
  Result<std::vector<Module>> made = emit_program(program.shaders, variants, options);
  if (!made) return pass_on(made);
  // The caller gets all of them or none.
  std::vector<std::unique_ptr<relane_module>> owned;
  for (Module& module : *made) owned.push_back(std::make_unique<relane_module>(std::move(module)));
  for (size_t i = 0; i < modules.size(); ++i) modules[i] = owned[i].release();
  return {};
}

}  // namespace
}  // namespace relane::embedding

// GCC would not export these from within a namespace.
using namespace relane;
using namespace relane::embedding;

relane_status relane_analyse_program(const relane_shader* const* parts, size_t part_count,
                                     const relane_memory* memory, uint64_t features,
                                     relane_program** program, relane_error** error) {
  return make_handle({static_cast<const void*>(parts)}, program, error,
                     [&] { return analyse_parts_from_c({parts, part_count}, memory, features); });
}
uint32_t relane_program_route(const relane_program* program) {
  return program != nullptr ? static_cast<u32>(program->program.route) : 0;
}
const relane_error* relane_program_route_cause(const relane_program* program) {
  return program != nullptr && program->route_cause ? &*program->route_cause : nullptr;
}
uint32_t relane_program_shader_count(const relane_program* program) {
  return program != nullptr ? static_cast<u32>(program->shaders.size()) : 0;
}
const relane_analysis* relane_program_shader(const relane_program* program, uint32_t index) {
  return index < relane_program_shader_count(program) ? &program->shaders[index] : nullptr;
}
bool relane_program_pass(const relane_program* program, uint32_t index, relane_pass* pass) {
  if (program == nullptr || index >= program->program.passes.size()) return false;
  give_struct(to_c(program->program.passes[index]), pass);
  return true;
}
relane_status relane_emit_program(const relane_program* program, const relane_key* keys,
                                  const relane_target* const* targets, relane_module** modules,
                                  size_t count, relane_error** error) {
  if (modules != nullptr) std::fill_n(modules, count, nullptr);
  return guarded(
      {program, keys, static_cast<const void*>(targets), static_cast<const void*>(modules)}, error,
      [&] { return emit_program_from_c(program->program, keys, targets, {modules, count}); });
}
bool relane_pass_size(const relane_program* program, uint32_t index, const relane_draw* draw,
                      uint32_t size[3]) {
  if (program == nullptr || size == nullptr || index >= program->program.passes.size())
    return false;
  const Pass& pass = program->program.passes[index];
  if (pass.kind <= PassKind::GuestDraw || pass.indirect_offset) return false;
  const std::array<u32, 3> counts = pass_size(program->program, index, from_c(draw));
  std::copy(counts.begin(), counts.end(), size);
  return true;
}
bool relane_dispatch_size(const relane_program* program, const relane_draw* draw,
                          uint32_t size[3]) {
  if (program == nullptr || size == nullptr ||
      program->program.passes[0].kind != PassKind::GuestDispatch) {
    return false;
  }
  std::ranges::copy(pass_size(program->program, 0, from_c(draw)), size);
  return true;
}
uint64_t relane_ring_bytes(const relane_program* program, const relane_draw* draw) {
  return program != nullptr ? ring_bytes(program->program, from_c(draw)) : 0;
}
bool relane_program_needs_arguments(const relane_program* program) {
  return program != nullptr && program->program.needs_arguments;
}
void relane_program_destroy(relane_program* program) { delete program; }
