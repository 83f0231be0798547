// A few lines of assembly through the three calls, as a module and as text.
#pragma once

#include <gtest/gtest.h>

#include <spirv-tools/libspirv.hpp>
#include <string>

#include "harness/assemble.hpp"
#include "relane/relane.hpp"

namespace relane::test {

struct Source {
  std::string text;
  Arch arch = Arch::Gfx700;
  std::array<u32, 3> workgroup_size{64, 1, 1};
  /// COMPUTE_PGM_RSRC1's float mode. This one flushes f32 denormals.
  u32 float_mode = 0xc0;
};

inline Result<Module> module_of(const Source& source, const EmitOptions& options = {}) {
  const std::vector<std::byte> code = assemble(source.text + "\ns_endpgm", source.arch);
  const RegisterValue rsrc1{Register::ComputePgmRsrc1, source.float_mode << 12 | 0x3f};
  return analyse({.arch = source.arch,
                  .code = code,
                  .registers = {&rsrc1, 1},
                  .workgroup_size = source.workgroup_size})
      .and_then([&](const Analysis& made) { return emit(made, made.default_key(), options); });
}

/// It must be valid.
inline std::string spirv_of(const Source& source, const EmitOptions& options = {}) {
  const Result<Module> module = module_of(source, options);
  if (!module) {
    ADD_FAILURE() << describe(module.error());
    return {};
  }
  const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  EXPECT_TRUE(tools.Validate(module->spirv));
  std::string text;
  tools.Disassemble(module->spirv, &text);
  return text;
}

inline EmitOptions host_with(std::initializer_list<Feature> features) {
  EmitOptions options;
  for (const Feature feature : features) options.host.features.add(feature);
  return options;
}

/// `body` takes v1 and v2 from a buffer and leaves its result in v1.
inline std::string between_load_and_store(const std::string& body) {
  return "v_lshlrev_b32 v0, 3, v0\nbuffer_load_dwordx2 v[1:2], v0, s[0:3], 0 offen\n" + body +
         "\nbuffer_store_dword v1, v0, s[4:7], 0 offen";
}

}  // namespace relane::test
