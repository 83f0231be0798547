// The text of `relane info`.

#include <fmt/core.h>

#include "container/container.hpp"
#include "container/printable.hpp"
#include "embedding/names.hpp"
#include "isa/traits.hpp"

namespace relane::container {
namespace {

constexpr std::array<std::string_view, 7> kFormatNames{"raw code",
                                                       "hex text",
                                                       "job file",
                                                       "AMDGPU code object",
                                                       "PS4 code with an OrbShdr footer",
                                                       "PS4 shader binary (.sb)",
                                                       "PS5 shader"};

void add_fact(std::string& text, std::string_view name, std::string_view value) {
  text += fmt::format("{:<28} {}\n", name, printable(value));
}

void add_kernel(std::string& text, const Kernel& kernel) {
  u32 position = 0;
  for (const Argument& argument : kernel.arguments) {
    std::string value =
        fmt::format("{}, {} bytes at {}", argument.kind, argument.size, argument.offset);
    for (const std::string& word : {argument.type_name, argument.name}) {
      if (!word.empty()) value += ", " + word;
    }
    if (!argument.hidden()) add_fact(text, fmt::format("  argument {}", position++), value);
  }
  if (position < kernel.arguments.size()) {
    add_fact(text, "  hidden arguments", std::to_string(kernel.arguments.size() - position));
  }
}

void add_shader(std::string& text, const StoredShader& stored) {
  text += fmt::format("\n{}\n", printable(stored.name));
  add_fact(text, "  stage", embedding::name_of(stored.stage));
  add_fact(text, "  entry", fmt::format("{:#x}", stored.entry));
  add_fact(text, "  wave size", std::to_string(stored.wave_size));
  if (stored.kernel && !stored.kernel->required_workgroup_size) {
    add_fact(text, "  workgroup", fmt::format("up to {}", stored.kernel->max_workgroup_threads));
  } else if (stored.stage == Stage::Compute) {
    const auto [x, y, z] = stored.workgroup_size;
    add_fact(text, "  workgroup", fmt::format("{}x{}x{}", x, y, z));
  }
  if (stored.lds_bytes != 0) add_fact(text, "  LDS", fmt::format("{} bytes", stored.lds_bytes));
  if (stored.scratch_bytes != 0) {
    add_fact(text, "  scratch", fmt::format("{} bytes a lane", stored.scratch_bytes));
  }
  for (const auto [address, value] : stored.registers) {
    std::string name = register_name(address);
    if (name.empty()) name = fmt::format("register {:#x}", static_cast<u32>(address));
    add_fact(text, "  " + name, fmt::format("{:#010x}", value));
  }
  if (stored.kernel) add_kernel(text, *stored.kernel);
}

}  // namespace

std::string summarise(const Container& container) {
  u64 code_bytes = 0;
  for (const CodeRange& range : container.text) code_bytes += range.size;
  std::string text;
  add_fact(text, "format", kFormatNames[static_cast<u32>(container.format)]);
  add_fact(text, "architecture", isa::arch_name(container.arch));
  add_fact(text, "code", fmt::format("{} bytes", code_bytes));
  for (const Fact& fact : container.facts) add_fact(text, fact.name, fact.value);
  if (container.obstacle) add_fact(text, "can't run", container.obstacle->message);
  for (const StoredShader& stored : container.shaders) add_shader(text, stored);
  return text;
}

}  // namespace relane::container
