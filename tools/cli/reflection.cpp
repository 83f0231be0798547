#include "cli/reflection.hpp"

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
    case BindingKind::Faults: return "faults";
  }
  return "unknown";
}

}  // namespace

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

std::string json_text(const Json& value, bool indented) {
  return value.dump(indented ? 2 : -1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace relane::cli
