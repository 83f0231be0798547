// The "program" target: the input picks a host, and then makes the choices of the grammar. It fails
// if a compile costs too much for each byte of code, with calls inlined.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "end_to_end/differ/random_program.hpp"
#include "harness/assemble.hpp"
#include "harness/case_file.hpp"
#include "meter.hpp"
#include "runner/failure.hpp"
#include "runner/files.hpp"
#include "targets.hpp"

namespace relane::fuzz {
namespace {

struct ProgramHeader {
  u8 target = 0;
  u8 subgroup = 0;
  u8 flags = 0;
};

enum ProgramFlag : u8 { kStrictFloats = 1, kWholeWaves = 2, kDirect = 4, kEveryFeature = 8 };

EmitOptions options_for(ProgramHeader header) {
  constexpr std::array kSubgroupSizes{32U, 32U, 64U, 16U, 8U, 4U, 1U};
  EmitOptions options;
  Host& host = options.host;
  if ((header.flags & kEveryFeature) != 0) {
    for (const Feature feature : all_features()) host.features.add(feature);
  }
  host.subgroup_size = kSubgroupSizes[header.subgroup % kSubgroupSizes.size()];
  if (host.subgroup_size == 1) host.features.remove(Feature::Subgroups);
  if ((header.flags & kDirect) != 0) options.layout.addressing = Addressing::Direct;
  return options;
}

u64 inlined_bytes(const test::RandomProgram& program, u64 code_bytes) {
  u64 lines = 0;
  for (const test::ProgramLine& line : program.lines) lines += line.inlined;
  return code_bytes * lines / program.lines.size();
}

const test::Grammar& grammar() {
  static const test::Grammar parsed = test::parse_grammar(
      as_text(runner::read_file(test::tests_folder() / "end_to_end/differ/programs.grammar")));
  return parsed;
}

}  // namespace

Outcome fuzz_program(Bytes input) {
  if (input.size() < sizeof(ProgramHeader)) return {};
  const auto header = load_le<ProgramHeader>(input, 0);
  const isa::Dialect target = test::random_target(header.target);
  const test::RandomProgram program =
      test::generate_large_program(grammar(), header.target, input.subspan(sizeof header));
  const test::Case parsed = runner::must(test::parse_case(program.text()));
  const std::string source = test::case_source(parsed, target);
  const bool shows = std::getenv("RELANE_FUZZ_SHOW") != nullptr;
  if (shows) fmt::print("{}", source);
  const auto code = test::try_assemble(source, target);
  if (!code) {
    const bool too_far = code.error().message.find("branch size exceeds") != std::string::npos;
    return {.fault = too_far ? "" : "the grammar is wrong: " + code.error().message};
  }

  const Shader shader{.arch = target.arch,
                      .wave_size = target.wave_size,
                      .code = *code,
                      .user_sgpr_count = 8,
                      .workgroup_size = parsed.workgroup_size(target),
                      .lds_bytes = parsed.lds_bytes,
                      .float_policy = (header.flags & kStrictFloats) != 0 ? FloatPolicy::Strict
                                                                          : FloatPolicy::Default};
  const EmitOptions options = options_for(header);
  const Meter meter;
  const Result<Module> module = analyse(shader, {.keep_waves = (header.flags & kWholeWaves) != 0})
                                    .and_then([&](const Analysis& analysis) {
                                      return emit(analysis, analysis.default_key(), options);
                                    });

  // Code that branches is repeated for each slot of a wave.
  const u64 slots = std::max(target.wave_size / options.host.subgroup_size, 4U);
  constexpr Cost kFixed{.work = 100'000'000, .heap_bytes = 32U << 20};
  const Cost each{.work = 5000 * slots, .heap_bytes = 1000 * slots};
  const u64 bytes = inlined_bytes(program, code->size());
  const std::string excess = meter.excess(kFixed, each, bytes);
  if (shows) {
    const Cost spent = meter.read();
    fmt::print("; {} bytes, {} lanes: {} loads, {} bytes of heap. {}\n", bytes,
               options.host.subgroup_size, spent.work, spent.heap_bytes,
               module ? "" : describe(module.error()));
  }
  if (!excess.empty()) return {.fault = excess};
  // spirv-val's own cost grows too fast for the largest.
  constexpr size_t kMostValidatedWords = 1U << 16;
  if (module && module->spirv.size() > kMostValidatedWords) return {.accepted = true};
  return judge_module(module);
}

}  // namespace relane::fuzz
