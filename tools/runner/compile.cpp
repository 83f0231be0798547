#include "runner/compile.hpp"

#include <vulkan/vulkan_core.h>

#include <algorithm>

#include "embedding/names.hpp"
#include "inspect/inspect.hpp"
#include "relane/indirect.hpp"
#include "runner/draw_job.hpp"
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
                        const CompileOptions& options, Host& host, bool uses_uniform_buffers) {
  const PartlyGpuOwned readable(memory, options.gpu_owned);
  while (true) {
    Host limits = host;
    if (!uses_uniform_buffers) limits.max_uniform_buffer_bytes = 0;
    Resolution resolution(analysis, limits);
    resolve(draw, readable, resolution);
    if (DescriptorHeap heap = options.heap; options.prefers_heap || needs_heap(resolution))
      resolve(draw, readable, heap, resolution);
    if (options.generic) make_generic(resolution);
    if (options.generic || !leave_unbindable_to_pointers(resolution, options, host))
      return resolution;
  }
}

Host host_for(const CompileTarget& target, u32 vk_stage, const CompileOptions& options) {
  Host host = target.host(vk_stage);
  for (const Feature feature : options.without) host.features.remove(feature);
  if (options.spill_scratch) host.private_memory_bytes = 0;
  for (size_t i = 0; i < host.missing_formats.size(); ++i)
    host.missing_formats[i] |= options.missing_formats[i];
  return host;
}

/// Each stage of a pass has an equal share of the push constants, and a set of its own while they
/// last.
Layout layout_for(const CompileTarget& target, u32 stage, u32 stages) {
  constexpr u32 kMostPushBytes = 64;
  constexpr u32 kBindingsOfAStage = 1024;
  Layout layout = target.layout;
  if (stages == 1) return layout;
  layout.set = stage % target.descriptor_sets;
  layout.first_binding = stage / target.descriptor_sets * kBindingsOfAStage;
  layout.push_constant_bytes =
      std::min(kMostPushBytes, target.push_constant_bytes / stages / 8 * 8);
  layout.push_constant_offset = stage * layout.push_constant_bytes;
  return layout;
}

/// Among more than a vertex and a pixel shader, an offset alone does not find the code.
template <typename T>
T must_compile(Result<T> result, std::span<const Part> parts) {
  if (!result && result.error().part < parts.size() && parts.size() > 1 &&
      (parts.size() > 2 || parts[0].shader.stage != Stage::Vertex)) {
    const Stage stage = parts[result.error().part].shader.stage;
    result.error().message.insert(0, fmt::format("{} shader: ", embedding::name_of(stage)));
  }
  return must(std::move(result));
}

Part part_of(const GuestShader& shader) {
  return {shader.shader(),
          {.user_data = shader.user_data,
           .code_address = shader.code_address,
           .registers = shader.program.registers,
           .dimensions = shader.threads.value_or(Draw().dimensions)}};
}

bool binds(const Module& module, BindingKind kind) {
  return std::ranges::count(module.bindings, kind, &Binding::kind) != 0;
}

/// Mesa 22's lavapipe loads no storage buffer in helper lanes, which derivatives would show.
bool is_better_without_uniforms(const CompiledShader& shader) {
  const Module& module = shader.module;
  const bool needs_helpers =
      shader.analysis.vk_stage() == VK_SHADER_STAGE_FRAGMENT_BIT &&
      (module.features.has(Feature::SubgroupQuads) || binds(module, BindingKind::Sampler));
  return module.features.has(Feature::Float64) && binds(module, BindingKind::UniformBuffer) &&
         !needs_helpers;
}

/// Resolves and emits each of the program's shaders.
void emit_shaders(CompiledProgram& compiled, std::span<const Part> parts, const GuestMemory* memory,
                  const CompileTarget& target, const CompileOptions& options,
                  const std::vector<bool>& avoids_uniforms) {
  const std::vector<Analysis>& analyses = compiled.program.shaders;
  compiled.shaders.clear();
  std::vector<Layout> layouts(analyses.size());
  for (const Pass& pass : compiled.program.passes) {
    for (u32 stage = 0; stage < pass.shader_count; ++stage)
      layouts[pass.first_shader + stage] = layout_for(target, stage, pass.shader_count);
  }
  std::vector<VariantKey> keys;
  std::vector<EmitOptions> emit_options;
  for (const Analysis& analysis : analyses) {
    const Layout& layout = layouts[keys.size()];
    Host host = host_for(target, analysis.vk_stage(), options);
    Resolution resolution = memory != nullptr
                                ? resolve_part(analysis, parts[analysis.part()].draw, *memory,
                                               options, host, !avoids_uniforms[keys.size()])
                                : Resolution(analysis, host);
    keys.push_back(memory != nullptr ? resolution.key()
                   : options.generic ? analysis.generic_key()
                                     : analysis.default_key());
    compiled.shaders.push_back({analysis, std::move(resolution), {}, layout, options.heap});
    emit_options.push_back({.host = host,
                            .layout = layout,
                            .allowed_approximations = options.allowed_approximations,
                            .ir_listener = options.ir_listener,
                            .guest_offsets = options.guest_offsets});
  }

  std::vector<Module> modules =
      must_compile(inspect::emit_repeating(analyses, keys, emit_options,
                                           options.compact ? 0 : inspect::kMostRepeated),
                   parts);
  for (size_t i = 0; i < modules.size(); ++i) compiled.shaders[i].module = std::move(modules[i]);
}

}  // namespace

std::vector<Part> parts_of(const Job& job) {
  std::vector<Part> parts;
  for (const GuestShader& shader : job.shaders) {
    Draw& draw = parts.emplace_back(part_of(shader)).draw;
    if (job.draw) {
      draw.base_vertex = job.draw->base_vertex;
      draw.index_bytes = job.draw->index_bits / 8;
    }
    // As in an emulator, the compiler is not told an indirect command's arguments.
    if (job.indirect) {
      draw.index_address = job.indirect->index_address;
      draw.indirect_address = job.indirect->indirect_address;
    } else if (job.draw) {
      draw.count = job.draw->count;
      draw.instances = job.draw->instances;
      draw.index_address = job.draw->index_address;
    } else if (!shader.threads) {
      draw.dimensions = job.groups;
    }
  }
  return parts;
}

CompileTarget target_of(const Host& host, const Layout& layout) {
  return {.host = [host](u32) { return host; }, .layout = layout};
}

CompiledProgram compile_parts(std::span<const Part> parts, const GuestMemory* memory,
                              const CompileTarget& target, const CompileOptions& options) {
  std::vector<Shader> shaders;
  for (const Part& part : parts) {
    Shader& shader = shaders.emplace_back(part.shader);
    if (options.float_policy != FloatPolicy::Default) shader.float_policy = options.float_policy;
  }
  const AnalyseOptions analyse_options{
      .memory = memory,
      .keep_waves = options.keep_waves,
      .ir_listener = options.ir_listener,
      .features = host_for(target, VK_SHADER_STAGE_VERTEX_BIT, options).features};
  CompiledProgram compiled{
      must_compile(inspect::analyse_probed(shaders, analyse_options, options.probe), parts)};
  std::vector<Part> completed(parts.begin(), parts.end());
  if (compiled.program.needs_arguments && memory != nullptr) {
    const bool is_dispatch = parts[0].shader.stage == Stage::Compute;
    for (Part& part : completed)
      read_arguments(is_dispatch ? CommandKind::Dispatch : CommandKind::Draw, *memory, part.draw);
  }
  parts = completed;
  compiled.command = parts[0].draw;
  std::vector<bool> avoids_uniforms(compiled.program.shaders.size());
  emit_shaders(compiled, parts, memory, target, options, avoids_uniforms);
  if (target.is_slow_on_uniforms &&
      std::ranges::any_of(compiled.shaders, is_better_without_uniforms)) {
    std::transform(compiled.shaders.begin(), compiled.shaders.end(), avoids_uniforms.begin(),
                   is_better_without_uniforms);
    emit_shaders(compiled, parts, memory, target, options, avoids_uniforms);
  }
  return compiled;
}

CompiledShader compile_shader(const GuestShader& shader, const GuestMemory& memory,
                              const Host& host, const Layout& layout,
                              const CompileOptions& options) {
  const Part part = part_of(shader);
  CompiledProgram compiled = compile_parts({&part, 1}, &memory, target_of(host, layout), options);
  if (compiled.shaders.size() != 1)
    give_up(ErrorKind::Unsupported, "the shader gives {} modules, not one",
            compiled.shaders.size());
  return std::move(compiled.shaders.front());
}

}  // namespace relane::runner
