// Every MIMG opcode meets random fields and random descriptors, in compute and pixel shaders.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <spirv-tools/libspirv.hpp>

#include "harness/generation.hpp"
#include "resources/images/image_job.hpp"
#include "runner/run.hpp"

namespace relane::test {
namespace {

constexpr u32 kTrialsForEachNumber = 24;

/// Random, but with a type, and more often than not with a format.
void randomise_descriptors(std::span<u32> user_data, bool gfx10, std::mt19937& random) {
  std::generate_n(user_data.begin(), 12, std::ref(random));
  user_data[3] |= 1U << 31;
  if (random() % 4 != 0) user_data[1] &= gfx10 ? ~(0x1c0U << 20) : ~(0x230U << 20);
  if (random() % 4 != 0) user_data[8] &= ~0b100'100'100U;
  if (random() % 8 == 0) return;
  // Without the fields that are always refused.
  if (!gfx10) user_data[2] &= ~(1U << 31);
  user_data[5] &= gfx10 ? ~0x180'000fU : ~0x1fffU;
  user_data[8] &= ~(1U << 19 | 1U << (29 + random() % 2));
  user_data[10] &= ~(1U << 31 | 1U << (26 + random() % 2));
}

Host random_host(std::mt19937& random) {
  Host host;
  for (const Feature feature : {Feature::RobustImages, Feature::ImageMinLod}) {
    if (random() % 2 != 0) host.features.remove(feature);
  }
  host.features.add(Feature::StorageImageMultisample);
  host.features.add(Feature::ImageAtomics64);
  return host;
}

TEST(Garbage, GivesAValidModuleOrAnError) {
  const std::string frame =
      "v_mov_b32 v4, v0\ns_nop 0\ns_nop 0\nbuffer_store_dwordx4 v[4:7], off, s[12:15], 0";
  constexpr u32 kImagePrefix = 0xf000'0000;
  // dim, dmask, unorm, glc and da; then v0, v4, s0 and s8.
  constexpr u32 kFreeFields = 0x7f38, kRegisters = 4 << 8 | 2 << 21;

  spvtools::SpirvTools validator(SPV_ENV_VULKAN_1_2);
  std::string complaint;
  validator.SetMessageConsumer([&](auto, auto, auto, const char* text) { complaint = text; });
  std::mt19937 random(5);
  u32 translated = 0;
  for (const Arch arch : {Arch::Gfx700, Arch::Gfx1030}) {
    const bool gfx10 = is_gfx10(arch);
    const runner::GuestShader blank = image_shader(frame, arch);
    for (u32 trial = 0; trial < (gfx10 ? 256 : 128) * kTrialsForEachNumber; ++trial) {
      const u32 number = trial / kTrialsForEachNumber;
      std::array<u32, 2> words{kImagePrefix | number % 128 << 18 | number / 128, kRegisters};
      words[0] |= random() & kFreeFields;
      if (random() % 2 != 0) words[0] = (words[0] & ~0xf00U) | 0x100;
      if (gfx10 && random() % 2 != 0) words[1] |= low_half(random()) << 30;

      runner::GuestShader shader = blank;
      std::vector<std::byte> code = *blank.program.code;
      std::memcpy(&code[4], words.data(), sizeof words);
      shader.program.code = std::make_shared<const std::vector<std::byte>>(std::move(code));
      randomise_descriptors(shader.user_data, gfx10, random);

      runner::Job job;
      job.add_shader(shader);
      const Result<void> ran = runner::run_on_interpreter(job);
      ASSERT_TRUE(ran || ran.error().kind != ErrorKind::Internal);

      shader.program.stage = trial % 2 == 0 ? Stage::Compute : Stage::Pixel;
      const Result<Module> module = module_of(shader, job.memory, random_host(random));
      ASSERT_TRUE(module || module.error().kind != ErrorKind::Internal) << describe(module.error());
      ASSERT_TRUE(!module || validator.Validate(module->spirv))
          << complaint << std::hex << " for " << words[0] << ' ' << words[1];
      translated += module ? 1 : 0;
    }
  }
  EXPECT_GT(translated, 500U);
}

}  // namespace
}  // namespace relane::test
