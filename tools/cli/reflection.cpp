#include "cli/reflection.hpp"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "embedding/names.hpp"
#include "isa/traits.hpp"

namespace relane::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string_view binding_kind_name(BindingKind kind) {
  switch (kind) {
    case BindingKind::StorageBuffer: return "storage-buffer";
    case BindingKind::UniformBuffer: return "uniform-buffer";
    case BindingKind::Constants: return "constants";
    case BindingKind::PageTable: return "page-table";
    case BindingKind::Gds: return "gds";
    case BindingKind::LdsSpill: return "lds-spill";
    case BindingKind::Rings: return "rings";
    case BindingKind::ScratchSpill: return "scratch-spill";
    case BindingKind::SampledImage: return "sampled-image";
    case BindingKind::StorageImage: return "storage-image";
    case BindingKind::Sampler: return "sampler";
    case BindingKind::DescriptorMap: return "descriptor-map";
    case BindingKind::DescriptorHeap: return "descriptor-heap";
    case BindingKind::MissingDescriptors: return "missing-descriptors";
    case BindingKind::Faults: return "faults";
  }
  return "unknown";
}

std::string_view pass_kind_name(PassKind kind) {
  switch (kind) {
    case PassKind::GuestDispatch: return "guest-dispatch";
    case PassKind::GuestDraw: return "guest-draw";
    case PassKind::Dispatch: return "dispatch";
    case PassKind::Draw: return "draw";
    case PassKind::MeshDraw: return "mesh-draw";
  }
  return "unknown";
}

std::string_view host_stage_name(u32 vk_stage) {
  switch (vk_stage) {
    case VK_SHADER_STAGE_VERTEX_BIT: return "vertex";
    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT: return "hull";
    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT: return "domain";
    case VK_SHADER_STAGE_GEOMETRY_BIT: return "geometry";
    case VK_SHADER_STAGE_MESH_BIT_EXT: return "mesh";
    case VK_SHADER_STAGE_FRAGMENT_BIT: return "pixel";
    default: return "compute";
  }
}

Json reflect_pass(const Pass& pass) {
  Json result = {{"kind", pass_kind_name(pass.kind)},
                 {"first_shader", pass.first_shader},
                 {"shader_count", pass.shader_count}};
  if (pass.vk_topology) result["vk_topology"] = *pass.vk_topology;
  if (pass.patch_size != 0) result["patch_size"] = pass.patch_size;
  if (pass.indirect_offset) result["indirect_offset"] = *pass.indirect_offset;
  return result;
}

}  // namespace

std::string module_name(const Program& program, size_t shader) {
  std::string name(host_stage_name(program.shaders[shader].vk_stage()));
  const auto pass = std::ranges::find(program.passes, shader, &Pass::first_shader);
  if (pass != program.passes.end() && pass->kind == PassKind::Dispatch)
    name += std::to_string(pass - program.passes.begin());
  return name;
}

std::vector<std::pair<std::filesystem::path, Bytes>> module_files(
    const runner::CompiledProgram& compiled, const std::filesystem::path& output) {
  std::vector<std::pair<std::filesystem::path, Bytes>> files;
  for (size_t index = 0; index < compiled.shaders.size(); ++index) {
    std::filesystem::path path = output;
    if (compiled.shaders.size() > 1) {
      path.replace_extension(module_name(compiled.program, index));
      path += output.extension();
    }
    files.emplace_back(path, std::as_bytes(std::span(compiled.shaders[index].module.spirv)));
  }
  return files;
}

Json reflect_binding(const Binding& binding) {
  return {{"binding", binding.binding}, {"kind", binding_kind_name(binding.kind)},
          {"index", binding.index},     {"count", binding.count},
          {"bytes", binding.bytes},     {"read", binding.read},
          {"written", binding.written}};
}

Json reflect(const Error& cause) {
  Json result = {{"message", cause.message}};
  if (cause.offset) result["offset"] = *cause.offset;
  if (!cause.instruction.empty()) result["instruction"] = cause.instruction;
  if (!cause.approximation.empty()) result["approximation"] = cause.approximation;
  return result;
}

Json reflect(const container::StoredShader& program, const runner::CompiledShader& shader) {
  const Module& module = shader.module;
  const std::optional<Error>& cause = shader.analysis.lowering_cause();
  Json result = {{"name", program.name},
                 {"arch", isa::arch_name(program.arch)},
                 {"stage", embedding::name_of(program.stage)},
                 {"wave", program.wave_size},
                 {"lowering", lowering_name(module.lowering)},
                 {"lowering_cause", cause ? reflect(*cause) : Json()},
                 {"subgroup_size", module.subgroup_size},
                 {"workgroup_size", module.workgroup_size},
                 {"features", Json::array()},
                 {"approximations", module.approximations},
                 {"push_constant_bytes", module.push_constant_bytes},
                 {"bindings", Json::array()},
                 {"spirv_words", module.spirv.size()}};
  for (const Feature feature : all_features()) {
    if (module.features.has(feature)) result["features"].push_back(feature_name(feature));
  }
  for (const Binding& binding : module.bindings) {
    result["bindings"].push_back(reflect_binding(binding));
  }
  return result;
}

Json reflect_program(std::span<const container::StoredShader> parts,
                     const runner::CompiledProgram& compiled) {
  const Program& program = compiled.program;
  Json result = {{"route", route_name(program.route)},
                 {"route_cause", program.route_cause ? reflect(*program.route_cause) : Json()}};
  for (const Pass& pass : program.passes) result["passes"].push_back(reflect_pass(pass));
  for (size_t index = 0; index < compiled.shaders.size(); ++index) {
    const runner::CompiledShader& shader = compiled.shaders[index];
    Json module = reflect(parts[shader.analysis.part()], shader);
    module["module"] = module_name(program, index);
    module["vk_stage"] = shader.analysis.vk_stage();
    module["set"] = shader.layout.set;
    module["push_constant_offset"] = shader.layout.push_constant_offset;
    result["shaders"].push_back(std::move(module));
  }
  return result;
}

Json reflect_modules(std::span<const container::StoredShader> parts,
                     const runner::CompiledProgram& compiled) {
  if (compiled.shaders.size() != 1) return reflect_program(parts, compiled);
  return reflect(parts[compiled.shaders[0].analysis.part()], compiled.shaders[0]);
}

std::string json_text(const Json& value, bool indented) {
  return value.dump(indented ? 2 : -1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace relane::cli
