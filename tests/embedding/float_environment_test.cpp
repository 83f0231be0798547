// The calling thread's float environment changes nothing, and is left as it was.

#include <gtest/gtest.h>

#include <cfenv>
#include <string>
#include <vector>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "relane/usc.hpp"
#include "resources/images/image_job.hpp"
#include "support/float_environment.hpp"

namespace relane::test {
namespace {

/// Its translation needs constants that round, and compares denormal and NaN ones.
const std::string kFloatWork = R"(
    v_sin_f32 v4, v0
    v_log_f32 v5, v4
    v_mov_b32 v6, 0x200
    v_mov_b32 v7, 0x100
    v_med3_f32 v6, v5, v6, v7
    v_mov_b32 v7, 0x7f800001
    v_med3_f32 v7, v6, v7, 1.0
    buffer_store_dwordx4 v[4:7], off, s[12:15], 0
)";

struct Outputs {
  VariantKey key;
  std::vector<u32> spirv;
  std::vector<float> levels;
  std::vector<std::byte> usc_code;

  bool operator==(const Outputs&) const = default;
};

class FloatEnvironment : public testing::Test {
 protected:
  FloatEnvironment() { job_.map(kTexelsAddress, std::vector<std::byte>(0x1'0000)); }

  Outputs compile_everything() const {
    Outputs outputs;
    const Analysis analysis = analyse(sampling_.shader()).value();
    Resolution resolution(analysis, {});
    resolve({.user_data = sampling_.user_data}, job_.memory, resolution);
    outputs.key = resolution.key();
    const Module module = emit(analysis, outputs.key).value();
    outputs.spirv = module.spirv;
    for (const Binding& binding : module.bindings) {
      if (binding.kind != BindingKind::Sampler) continue;
      const SamplerState sampler = describe_sampler(resolution, binding, 0);
      outputs.levels.insert(outputs.levels.end(), {sampler.min_lod, sampler.max_lod});
    }
    const Analysis plain = analyse(plain_.shader()).value();
    const VariantKey key = key_of(plain, plain_.user_data, job_.memory, usc::host());
    outputs.usc_code = usc::compile(plain, key).value().code;
    return outputs;
  }

  const DefaultFloatEnvironment restored_afterwards_;

 private:
  runner::Job job_;
  runner::GuestShader plain_ = image_shader(kFloatWork, Arch::Gfx700);
  runner::GuestShader sampling_ = image_shader(
      "image_sample_lz v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf\n" + kFloatWork, Arch::Gfx700);
};

TEST_F(FloatEnvironment, TheRoundingModeChangesNothing) {
  const Outputs expected = compile_everything();
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    EXPECT_EQ(compile_everything(), expected) << mode;
    EXPECT_EQ(std::fegetround(), mode);
  }
}

TEST_F(FloatEnvironment, NoFlagIsRaisedOrCleared) {
  std::feclearexcept(FE_ALL_EXCEPT);
  std::feraiseexcept(FE_DIVBYZERO);
  compile_everything();
  EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), FE_DIVBYZERO);
}

#if defined(__x86_64__)
TEST_F(FloatEnvironment, FlushingAndTrapsChangeNothing) {
  const Outputs expected = compile_everything();
  constexpr u32 kFlushesAndTrapsOnEverything = 0x8040;
  _mm_setcsr(kFlushesAndTrapsOnEverything);
  const Outputs outputs = compile_everything();
  const u32 afterwards = _mm_getcsr();
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(outputs, expected);
  EXPECT_EQ(afterwards, kFlushesAndTrapsOnEverything);
}
#endif

}  // namespace
}  // namespace relane::test
