#include "runner/coverage.hpp"

#include <span>

#include "relane/relane.hpp"
#include "runner/opcode_samples.hpp"

namespace relane::runner {
namespace {

Result<Module> compile_sample(const std::vector<u32>& program, Arch arch, Stage stage) {
  EmitOptions options;
  for (const Feature feature : all_features()) options.host.features.add(feature);
  const Shader shader{.arch = arch,
                      .stage = stage,
                      .code = std::as_bytes(std::span(program)),
                      .lds_bytes = stage == Stage::Compute ? 256U : 0,
                      .scratch_bytes = 16};
  return analyse(shader).and_then(
      [&](const Analysis& analysis) { return emit(analysis, analysis.default_key(), options); });
}

std::optional<std::string> refusal_of(isa::Opcode opcode, Arch arch) {
  std::optional<std::string> first_refusal;
  for (const std::vector<u32>& program : sample_programs(opcode, arch)) {
    for (const Stage stage : {Stage::Compute, Stage::Pixel, Stage::Vertex}) {
      const Result<Module> module = compile_sample(program, arch, stage);
      if (module) return std::nullopt;
      if (!first_refusal) first_refusal = module.error().message;
    }
  }
  return first_refusal;
}

}  // namespace

std::vector<OpcodeCoverage> survey_opcodes(Arch arch) {
  std::vector<OpcodeCoverage> survey;
  for (u32 index = 0; index < isa::kOpcodeCount; ++index) {
    const auto opcode = static_cast<isa::Opcode>(index);
    if (isa::exists_on(opcode, arch)) survey.push_back({opcode, refusal_of(opcode, arch)});
  }
  return survey;
}

}  // namespace relane::runner
