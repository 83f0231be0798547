#include "harness/case_run.hpp"

#include <array>
#include <utility>

#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "harness/expression.hpp"
#include "harness/generation.hpp"
#include "ir/text/text.hpp"
#include "runner/run.hpp"
#include "support/bytes.hpp"
#include "support/error.hpp"

namespace relane::test {
namespace {

constexpr u32 kCaseDataAddress = 0x10'0000;
constexpr u32 kCaseDataDwords = 1024;
constexpr u32 kCaseResultsAddress = 0x20'0000;
constexpr u32 kUnwritten = 0xdead'beef;
constexpr u64 kCaseStepLimit = 1 << 18;

runner::GuestShader case_shader(const Case& test, isa::Dialect target, std::vector<std::byte> code,
                                u32 result_bytes) {
  const u32 mode = test.mode.bits;
  const u32 vgpr_blocks = std::max(test.vgprs / (target.wave_size == 32 ? 8 : 4), 1U) - 1;
  const u32 rsrc1 = vgpr_blocks | bit_field(mode, 0, 8) << 12 | bit_field(mode, 8, 1) << 21 |
                    bit_field(mode, 9, 1) << 23;
  const u32 raw_buffer = is_gfx10(target.arch) ? 0x3101'6fac : 0x0002'7fac;
  return {.program = {.arch = target.arch,
                      .wave_size = target.wave_size,
                      .code = std::make_shared<const std::vector<std::byte>>(std::move(code)),
                      .registers = {{Register::ComputePgmRsrc1, rsrc1}},
                      .user_sgpr_count = 8,
                      .workgroup_size = test.workgroup_size(target),
                      .lds_bytes = test.lds_bytes,
                      .scratch_bytes = test.scratch_bytes},
          .user_data = {kCaseResultsAddress, 0, result_bytes, raw_buffer,  //
                        kCaseDataAddress, 0, 4 * kCaseDataDwords, raw_buffer}};
}

u32 job_dword(const runner::Job& job, u32 address, u32 index) {
  return load_le<u32>(job.memory.from(address), u64{4} * index);
}

void set_job_dword(runner::Job& job, u32 address, u32 index, u32 value) {
  job.memory.store(address + u64{4} * index, std::as_bytes(std::span(&value, 1)));
}

}  // namespace

Result<CaseRun> CaseRun::assemble(const Case& test, isa::Dialect target) {
  auto code = try_assemble(case_source(test, target), target);
  if (!code) return pass_on(code);
  return CaseRun(test, target, *std::move(code));
}

CaseRun::CaseRun(const Case& test, isa::Dialect target, std::vector<std::byte> code)
    : test_(test), target_(target) {
  const u32 results = std::max<u32>(test.observations.size() * thread_count() * test.groups, 1);
  job_.groups[0] = test.groups;
  job_.map(kCaseDataAddress, std::vector<std::byte>(std::size_t{4} * kCaseDataDwords));
  job_.map(kCaseResultsAddress, std::vector<std::byte>(std::size_t{4} * results));
  for (u32 i = 0; i < results; ++i) set_job_dword(job_, kCaseResultsAddress, i, kUnwritten);
  job_.add_shader(case_shader(test, target, std::move(code), 4 * results));
}

u32 CaseRun::thread_count() const {
  const auto [x, y, z] = test_.workgroup_size(target_);
  return x * y * z;
}

/// `index` numbers either a dword of the data or a thread of the dispatch.
Result<u32> CaseRun::value_of(const std::string& expression, u32 index) const {
  const u32 thread = index % thread_count();
  const std::array<Variable, 8> variables{{{"i", index},
                                           {"group", index / thread_count()},
                                           {"thread", thread},
                                           {"wave", thread / target_.wave_size},
                                           {"lane", thread % target_.wave_size},
                                           {"wave_size", target_.wave_size},
                                           {"data_address", kCaseDataAddress},
                                           {"unwritten", kUnwritten}}};
  return evaluate(expression, variables).map(low_half);
}

Result<void> CaseRun::fill_data() {
  for (u32 i = 0; i < kCaseDataDwords; ++i) {
    const auto value = value_of(test_.data, i);
    if (!value) return pass_on(value);
    set_job_dword(job_, kCaseDataAddress, i, *value);
  }
  return {};
}

Result<void> CaseRun::check_expectations() const {
  const auto check = [&](std::string_view name, const std::string& expression, u32 index,
                         u32 actual) -> Result<void> {
    const auto expected = expression.empty() ? actual : value_of(expression, index);
    if (!expected) return pass_on(expected);
    if (*expected == actual) return {};
    return fail(ErrorKind::Internal, "{}[{}] is {:#x} on the interpreter; the case expects {:#x}",
                name, index, actual, *expected);
  };
  const auto columns = static_cast<u32>(test_.observations.size());
  for (u32 i = 0; i < thread_count() * test_.groups * columns; ++i) {
    const auto& [name, expected] = test_.observations[i % columns];
    if (auto same =
            check(name, expected, i / columns, job_dword(reference_, kCaseResultsAddress, i));
        !same)
      return same;
  }
  for (u32 i = 0; i < kCaseDataDwords; ++i) {
    if (auto same =
            check("data", test_.expected_data, i, job_dword(reference_, kCaseDataAddress, i));
        !same)
      return same;
  }
  return {};
}

Result<void> CaseRun::interpret() {
  if (auto filled = fill_data(); !filled) return filled;
  reference_ = job_;
  if (auto ran = runner::run_on_interpreter(reference_, kCaseStepLimit); !ran) return ran;
  return check_expectations();
}

Result<void> CaseRun::compare_with_reference(const runner::Job& job,
                                             std::string_view runner) const {
  const auto columns = static_cast<u32>(test_.observations.size());
  for (const u32 address : {kCaseResultsAddress, kCaseDataAddress}) {
    const bool is_data = address == kCaseDataAddress;
    for (u32 i = 0; i < (is_data ? kCaseDataDwords : thread_count() * test_.groups * columns);
         ++i) {
      const u32 actual = job_dword(job, address, i);
      const u32 expected = job_dword(reference_, address, i);
      if (actual == expected) continue;
      return fail(ErrorKind::Internal,
                  "{}[{}] is {:#x} on the {} lowering; the interpreter gives {:#x}",
                  is_data ? "data" : test_.observations[i % columns].name,
                  is_data ? i : i / columns, actual, runner, expected);
    }
  }
  return {};
}

Result<Lowering> CaseRun::compare_on_vulkan(const IrListener& listener) const {
  std::optional<Error> invalid_ir;
  const IrListener verify_ir = [&](std::string_view pass, std::string_view text) {
    if (listener) listener(pass, text);
    if (const auto parsed = ir::parse(text); !parsed && !invalid_ir) {
      invalid_ir = fail(ErrorKind::Internal, "after {}: {}", pass, parsed.error().message).value();
    }
  };
  const auto run = [&](bool keep_waves) -> Result<runner::RunReport> {
    runner::Job job = job_;
    auto report =
        runner::run_on_vulkan(device(), job,
                              {.compile = {.float_policy = test_.policy,
                                           .keep_waves = keep_waves,
                                           .without = test_.without,
                                           .ir_listener = verify_ir,
                                           .compact = test_.compact,
                                           .spill_scratch = test_.compact && keep_waves}});
    if (invalid_ir) return tl::unexpected(*invalid_ir);
    if (!report) return report;
    const auto same =
        compare_with_reference(job, lowering_name(report->shaders[0].module.lowering));
    if (!same) return pass_on(same);
    return report;
  };

  const auto unforced = run(false);
  if (!test_.refusal.empty()) {
    if (!unforced && describe(unforced.error()).find(test_.refusal) != std::string::npos)
      return Lowering::PerLane;
    if (!unforced && unforced.error().kind == ErrorKind::MissingFeature) return pass_on(unforced);
    return fail(ErrorKind::Internal, "the case is not refused for `{}`: {}", test_.refusal,
                unforced ? "it runs" : describe(unforced.error()));
  }
  if (!unforced) return pass_on(unforced);
  const Analysis& analysis = unforced->shaders[0].analysis;
  if (test_.lowering && test_.lowering != analysis.lowering()) {
    return fail(
        ErrorKind::Internal, "the case takes the {} lowering: {}",
        lowering_name(analysis.lowering()),
        analysis.lowering_cause() ? describe(*analysis.lowering_cause()) : "nothing rules it out");
  }
  if (analysis.lowering() == Lowering::PerLane) {
    if (const auto forced = run(true); !forced) return pass_on(forced);
  }
  return analysis.lowering();
}

Result<void> check_case(std::string text) {
  const auto test = parse_case(std::move(text));
  if (!test) return pass_on(test);
  // A target that the device can't run must not hide a later one's wrong result.
  Result<void> verdict;
  for (const isa::Dialect target : test->targets) {
    auto run = CaseRun::assemble(*test, target);
    auto checked = run.and_then(&CaseRun::interpret);
    const bool needs_hardware = !checked && checked.error().kind == ErrorKind::Unsupported;
    if (checked || (run && needs_hardware && !test->refusal.empty()))
      checked = run->compare_on_vulkan().map([](Lowering) {});
    if (checked) continue;
    verdict = fail(checked.error().kind, "{}: {}", target_name(target), describe(checked.error()));
    if (checked.error().kind != ErrorKind::MissingFeature) break;
  }
  return verdict;
}

}  // namespace relane::test
