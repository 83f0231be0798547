#include "runner/coverage.hpp"

#include <span>

#include "isa/fields/registers.hpp"
#include "relane/relane.hpp"
#include "runner/opcode_samples.hpp"

namespace relane::runner {
namespace {

Result<Module> compile_sample(const std::vector<u32>& program, Arch arch, Stage stage) {
  EmitOptions options;
  for (const Feature feature : all_features()) options.host.features.add(feature);
  // A pixel shader may interpolate in 16 bits only an attribute that holds halves.
  const RegisterValue halves{spi_ps_input_cntl(0),
                             isa::fields::SPI_PS_INPUT_CNTL::FP16_INTERP_MODE.mask()};
  const Shader shader{.arch = arch,
                      .stage = stage,
                      .code = std::as_bytes(std::span(program)),
                      .registers = {&halves, stage == Stage::Pixel ? 1U : 0},
                      .lds_bytes = stage == Stage::Compute ? 256U : 0,
                      .scratch_bytes = 16};
  return analyse(shader).and_then(
      [&](const Analysis& analysis) { return emit(analysis, analysis.default_key(), options); });
}

std::optional<std::string> refusal_of(isa::Opcode opcode, Arch arch) {
  std::optional<Error> refusal;
  for (const std::vector<u32>& program : sample_programs(opcode, arch)) {
    for (const Stage stage : {Stage::Compute, Stage::Pixel, Stage::Vertex}) {
      const Result<Module> module = compile_sample(program, arch, stage);
      if (module) return std::nullopt;
      // That the opcode is invalid in one stage is not why another lacks it.
      const auto is_invalid = [](const Error& error) {
        return error.kind == ErrorKind::InvalidInput;
      };
      if (!refusal || (is_invalid(*refusal) && !is_invalid(module.error())))
        refusal = module.error();
    }
  }
  return refusal ? std::optional(refusal->message) : std::nullopt;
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
