#include <spirv-tools/libspirv.hpp>

#include "targets.hpp"

namespace relane::fuzz {

Outcome refusal(const Error& error) {
  if (error.message.empty()) return {.fault = "an error without a message"};
  return {.fault = error.kind == ErrorKind::Internal ? describe(error) : ""};
}

Outcome judge_module(const Result<Module>& module) {
  if (!module) return refusal(module.error());
  Outcome outcome{.accepted = true};
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* message) { outcome.fault += message; });
  spvtools::ValidatorOptions options;
  options.SetFriendlyNames(false);
  if (!tools.Validate(module->spirv.data(), module->spirv.size(), options)) {
    outcome.fault = "invalid SPIR-V: " + outcome.fault;
  }
  return outcome;
}

}  // namespace relane::fuzz
