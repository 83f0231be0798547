// Every arithmetic opcode in the table, on Vulkan against the interpreter.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "end_to_end/alu/row_job.hpp"
#include "end_to_end/alu/samples.hpp"
#include "harness/assemble.hpp"
#include "harness/device.hpp"

namespace relane::test {
namespace {

/// What docs/floats.md allows a result to be off by; either bound suffices.
struct Tolerance {
  u64 ulps = 0;
  double absolute = 0;
};

Tolerance tolerance_for(const Sample& sample, const Setting& setting, double expected) {
  const auto is = [&](const char* prefix) { return sample.text.starts_with(prefix); };
  const bool circular = is("v_sin") || is("v_cos");
  const bool algebraic = is("v_rcp") || is("v_rsq") || is("v_sqrt");
  if (!circular && !algebraic && !is("v_exp") && !is("v_log")) return {};
  if (!std::isfinite(expected)) return {};
  const Kind kind = kind_of(sample.info().dst);
  if (kind == Kind::Double) return {.ulps = u64{1} << 29};
  const bool series = setting.policy == FloatPolicy::Strict || setting.mode.ieee();
  // Otherwise the bounds are Vulkan's. An output modifier may multiply an absolute one by four.
  const double scale = sample.decorated ? 4 : 1;
  if (circular && !series) return {.ulps = 1, .absolute = scale * 0x1p-11};
  if (kind == Kind::Half) return {.ulps = 1};
  if (algebraic || series) return {.ulps = 2};
  if (is("v_log")) return {.ulps = 3, .absolute = scale * 0x1p-21};
  return {.ulps = 3 + 2 * static_cast<u64>(std::min(std::abs(std::log2(expected)), 128.0))};
}

bool floats_agree(const Sample& sample, const Setting& setting, u64 actual, u64 expected) {
  const Kind kind = kind_of(sample.info().dst);
  const double wanted = value_of_float(kind, expected);
  const double got = value_of_float(kind, actual);
  const Tolerance tolerance = tolerance_for(sample, setting, wanted);
  if (ulps_between(kind, actual, expected) <= tolerance.ulps) return true;
  return std::abs(got - wanted) < tolerance.absolute;
}

bool results_agree(const Sample& sample, const Setting& setting, std::span<const u32> actual,
                   std::span<const u32> expected) {
  if (std::ranges::equal(actual, expected)) return true;
  const u32 dwords = sample.result_dwords();
  if (!std::ranges::equal(actual.subspan(dwords), expected.subspan(dwords))) return false;
  if (sample.opcode == isa::Opcode::v_cvt_pkrtz_f16_f32 ||
      sample.opcode == isa::Opcode::v_pack_b32_f16) {
    return ulps_between(Kind::Half, actual[0], expected[0]) == 0 &&
           ulps_between(Kind::Half, actual[0] >> 16, expected[0] >> 16) == 0;
  }
  switch (kind_of(sample.info().dst)) {
    case Kind::Double:
      return floats_agree(sample, setting, join_halves(actual[0], actual[1]),
                          join_halves(expected[0], expected[1]));
    case Kind::Float: return floats_agree(sample, setting, actual[0], expected[0]);
    case Kind::Half:
      return floats_agree(sample, setting, actual[0], expected[0]) &&
             floats_agree(sample, setting, actual[0] >> 16, expected[0] >> 16);
    default: return false;
  }
}

std::string hex_dwords(std::span<const u32> dwords) {
  std::string text;
  for (const u32 dword : dwords) text += fmt::format(" {:08x}", dword);
  return text;
}

std::string operands_text(const Sample& sample, const Row& row) {
  std::string text;
  for (u32 i = 0; i < 3 && (sample.info().src[i] != isa::Type::None || i == 2); ++i) {
    const isa::Type type =
        sample.info().src[i] == isa::Type::None ? sample.info().dst : sample.info().src[i];
    text += fmt::format(" {:#x}", operand_of(row, kind_of(type), i));
  }
  return text;
}

bool has_operand(const Sample& sample, bool (*test)(isa::Type)) {
  return test(sample.info().dst) || std::ranges::any_of(sample.info().src, test);
}

bool has_double(const Sample& sample) {
  return has_operand(sample, [](isa::Type type) { return type == isa::Type::F64; });
}

void check_batch(std::span<const Sample> samples, const Setting& setting) {
  const Batch batch = make_batch(samples, setting.target);
  auto code = assemble(batch.source, setting.target.arch, setting.target.wave_size);
  if (only_prepares()) return;
  const RowJob job(setting, std::move(code), batch.threads, batch.columns);
  const auto expected = job.on_interpreter();
  ASSERT_TRUE(expected) << describe(expected.error());
  const auto actual = job.on_vulkan();
  if (samples.size() > 1 && !has_double(samples[0]) && is_excused(actual)) {
    // One refusal must not keep the rest from running.
    check_batch(samples.first(samples.size() / 2), setting);
    return check_batch(samples.subspan(samples.size() / 2), setting);
  }
  if (is_excused(actual)) return;
  ASSERT_TRUE(actual) << describe(actual.error());

  u32 column = 0;
  for (const Sample& sample : samples) {
    for (u32 row = 0; row < kRowCount; ++row) {
      const size_t first = size_t{row} * batch.columns + column;
      const auto got = std::span(*actual).subspan(first, sample.columns());
      const auto wanted = std::span(*expected).subspan(first, sample.columns());
      if (results_agree(sample, setting, got, wanted)) continue;
      ADD_FAILURE() << fmt::format("{} on{} (row {}) gives{}, and on the interpreter{}",
                                   sample.text, operands_text(sample, operand_rows()[row]), row,
                                   hex_dwords(got), hex_dwords(wanted));
      break;
    }
    column += sample.columns();
  }
}

void check_in_batches(std::span<const Sample> samples, const Setting& setting) {
  constexpr size_t kLargestBatch = 48;
  while (!samples.empty()) {
    size_t size = 1;
    while (size < std::min(kLargestBatch, samples.size()) &&
           samples[size].is_scalar() == samples[0].is_scalar())
      ++size;
    check_batch(samples.first(size), setting);
    samples = samples.subspan(size);
  }
}

/// Leaves out what cannot differ from another setting's run.
bool is_worth_running(const Sample& sample, const Setting& setting) {
  return setting.policy == FloatPolicy::Default || has_operand(sample, isa::is_float);
}

const std::vector<Feature> kWithheld{Feature::Int64,
                                     Feature::Float16,
                                     Feature::FusedMultiplyAdd,
                                     Feature::ExactDivide,
                                     Feature::OrderedMinMax,
                                     Feature::IeeeFunctions32,
                                     Feature::IeeeFunctions64,
                                     Feature::DenormPreserve32,
                                     Feature::DenormPreserve64,
                                     Feature::KeepsDenormals32,
                                     Feature::KeepsDenormals64,
                                     Feature::FlushesDenormals32};

std::vector<Setting> all_settings() {
  std::vector<Setting> settings;
  for (const isa::Dialect target : {isa::Dialect{Arch::Gfx700, 64},
                                    {Arch::Ps4Pro, 64},
                                    {Arch::Gfx1013, 64},
                                    {Arch::Gfx1030, 32}}) {
    const auto add = [&](const char* name, FloatPolicy policy, isa::Mode mode,
                         std::vector<Feature> without = {}) {
      settings.push_back({fmt::format("{}_{}", isa::arch_name(target.arch), name), target, policy,
                          mode, std::move(without)});
    };
    add("shader", FloatPolicy::Default, kShaderMode);
    add("kernel", FloatPolicy::Default, kKernelMode,
        {Feature::Int64, Feature::Float64, Feature::FusedMultiplyAdd, Feature::KeepsDenormals32});
    add("strict_kernel", FloatPolicy::Strict, kKernelMode);
    add("strict_flushing", FloatPolicy::Strict, kFlushingMode);
    add("strict_without_features", FloatPolicy::Strict, kKernelMode, kWithheld);
    if (target.arch == Arch::Gfx1013) continue;
    // Each width rounds in another way than the other.
    add("rounding_up_down", FloatPolicy::Default, isa::Mode{kShaderMode.bits | 0x9});
    add("rounding_down_in", FloatPolicy::Default, isa::Mode{kKernelMode.bits | 0xe});
    add("rounding_in_up", FloatPolicy::Default, isa::Mode{kFlushingMode.bits | 0x7});
    if (target.arch != Arch::Gfx1030) continue;
    add("in_integers", FloatPolicy::Default, kShaderMode, {Feature::PreserveSpecialFloats});
    add("kernel_in_integers", FloatPolicy::Default, kKernelMode, {Feature::PreserveSpecialFloats});
    add("keeping_sources", FloatPolicy::Default, isa::Mode{0x150});
    add("keeping_results", FloatPolicy::Default, isa::Mode{0x1a0});
  }
  return settings;
}

std::vector<Setting> settings_with_doubles() {
  std::vector<Setting> settings = all_settings();
  std::erase_if(settings, [](const Setting& setting) {
    // The PS4 Pro's samples are of its own 16-bit operations alone.
    return setting.target.arch == Arch::Ps4Pro;
  });
  return settings;
}

/// A quick run takes each opcode once, on the first target that has it, and a share of the rest.
void check_samples(const Setting& setting, bool doubles) {
  constexpr u32 kQuickShare = 41;
  const auto is_first_run = [&](const Sample& sample) {
    const Arch arch = setting.target.arch;
    return setting.name.ends_with("shader") && !sample.decorated &&
           (arch == Arch::Gfx700 || !isa::exists_on(sample.opcode, Arch::Gfx700)) &&
           (arch != Arch::Gfx1030 || !isa::exists_on(sample.opcode, Arch::Gfx1013));
  };
  std::vector<Sample> chosen;
  size_t count = setting.name.size();
  for (const Sample& sample : make_samples(setting.target)) {
    if (has_double(sample) != doubles || !is_worth_running(sample, setting)) continue;
    if (is_thorough() || is_first_run(sample) || ++count % kQuickShare == 0)
      chosen.push_back(sample);
  }
  ASSERT_FALSE(chosen.empty());
  testing::Test::RecordProperty("samples", static_cast<int>(chosen.size()));
  check_in_batches(chosen, setting);
}

// Doubles go apart, since they may be done in integers, and then compile slowly.
class EveryOpcode : public testing::TestWithParam<Setting> {};
class EveryDoubleOpcode : public testing::TestWithParam<Setting> {};

TEST_P(EveryOpcode, AgreesWithTheInterpreter) { check_samples(GetParam(), false); }
TEST_P(EveryDoubleOpcode, AgreesWithTheInterpreter) { check_samples(GetParam(), true); }

INSTANTIATE_TEST_SUITE_P(Alu, EveryOpcode, testing::ValuesIn(all_settings()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Alu, EveryDoubleOpcode, testing::ValuesIn(settings_with_doubles()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace relane::test
