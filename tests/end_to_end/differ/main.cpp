// relane_differ: runs cases and random programs on the interpreter and on Vulkan.

#include <CLI/CLI.hpp>
#include <array>
#include <cstdio>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "end_to_end/differ/shrink.hpp"
#include "harness/assemble.hpp"
#include "harness/case_run.hpp"
#include "runner/failure.hpp"
#include "runner/files.hpp"
#include "support/bytes.hpp"

namespace relane::test {
namespace {

using runner::must;

/// Starting the assembler costs more than a program does, so so many seeds share its runs.
constexpr u32 kSeedsInBatch = 100;

std::string read_text(const std::filesystem::path& path) {
  return std::string(as_text(runner::read_file(path)));
}

Result<Lowering> compare(CaseRun run, const IrListener& listener = {}) {
  return run.interpret().and_then([&] { return run.compare_on_vulkan(listener); });
}

class Seeds {
 public:
  RandomProgram program(u32 seed) const { return generate_program(grammar_, seed); }
  Case as_case(u32 seed) const { return must(parse_case(program(seed).text())); }

  const std::vector<std::byte>& code(u32 seed) {
    if (!code_.contains(seed)) assemble_batch(seed);
    return code_.at(seed);
  }

  Result<Lowering> run(u32 seed) {
    return compare({as_case(seed), random_target(seed), code(seed)});
  }

 private:
  /// Each program follows its length.
  void assemble_batch(u32 seed) {
    const isa::Dialect target = random_target(seed);
    const u32 first = seed - seed % kSeedsInBatch + seed % kRandomTargets;
    std::string source;
    for (u32 i = 0; i < kSeedsInBatch; i += kRandomTargets) {
      source += fmt::format(".long 9f - 8f\n8:\n{}9:\n", case_source(as_case(first + i), target));
    }
    const std::vector<std::byte> bytes = must(try_assemble(source, target));
    Bytes rest = bytes;
    for (u32 i = 0; i < kSeedsInBatch; i += kRandomTargets) {
      const Bytes one = rest.subspan(4, load_le<u32>(rest, 0));
      code_[first + i].assign(one.begin(), one.end());
      rest = rest.subspan(4 + one.size());
    }
  }

  Grammar grammar_ =
      parse_grammar(read_text(tests_folder() / "end_to_end/differ/programs.grammar"));
  std::map<u32, std::vector<std::byte>> code_;
};

/// One line for each verdict, at once: if the driver crashes, the next one was the cause.
bool report(std::string_view name, const Result<Lowering>& verdict) {
  fmt::print("{} {}: {}\n", verdict ? "pass" : "FAIL", name,
             verdict ? std::string(lowering_name(*verdict)) : describe(verdict.error()));
  std::fflush(stdout);
  return verdict.has_value();
}

bool run_files(const std::vector<std::string>& paths, bool print_ir) {
  const IrListener print = [](std::string_view pass, std::string_view text) {
    fmt::print("; after {}\n{}\n", pass, text);
  };
  bool passed = true;
  for (const std::string& path : paths) {
    const Case test = must(parse_case(read_text(path)));
    for (const isa::Dialect target : test.targets) {
      passed &= report(path + " " + target_name(target),
                       CaseRun::assemble(test, target).and_then([&](const CaseRun& run) {
                         return compare(run, print_ir ? print : IrListener());
                       }));
    }
  }
  return passed;
}

bool run_seeds(u32 first, u32 count, bool prepare_only) {
  Seeds seeds;
  bool passed = true;
  for (u32 seed = first; seed < first + count; ++seed) {
    seeds.code(seed);
    if (!prepare_only) passed &= report(std::to_string(seed), seeds.run(seed));
  }
  return passed;
}

/// Answers ["seed", "17"] and ["case", "FILE"] as `relane batch` would, for scripts/conformance.
void serve() {
  std::optional<Seeds> seeds;
  const auto run = [&](std::string_view kind, const std::string& name) -> Result<std::string_view> {
    if (kind == "case") return check_case(read_text(name)).map([] { return std::string_view(); });
    if (!seeds) seeds.emplace();
    return seeds->run(std::stoul(name)).map(lowering_name);
  };
  for (std::string line; std::getline(std::cin, line);) {
    const auto [kind, name] = nlohmann::json::parse(line).get<std::array<std::string, 2>>();
    const auto verdict = run(kind, name);
    const nlohmann::json reply{
        {"status", verdict ? 0 : 1},
        {"output", verdict.value_or("")},
        {"errors", verdict ? "" : describe(verdict.error())},
        {"lacks_feature", !verdict && verdict.error().kind == ErrorKind::MissingFeature}};
    std::cout << reply << '\n' << std::flush;
  }
}

/// Prints the seed's program; if it fails, cut down to what it needs to.
void show_seed(u32 seed, bool shrunk) {
  std::string failure;
  const auto fails = [&](const RandomProgram& program) {
    auto run = CaseRun::assemble(must(parse_case(program.text())), random_target(seed));
    if (!run || !run->interpret()) return false;
    const auto verdict = run->compare_on_vulkan();
    if (verdict || verdict.error().kind == ErrorKind::MissingFeature) return false;
    failure = fmt::format("; {}\n", describe(verdict.error()));
    return true;
  };
  RandomProgram program = Seeds().program(seed);
  if (shrunk && fails(program)) program = shrink(program, fails);
  fmt::print("{}{}", failure, program.text());
}

int run_differ(int argc, char** argv) {
  CLI::App app("Compares the interpreter with Vulkan, on both lowerings.");
  app.require_subcommand(1);
  bool passed = true;
  bool flag = false;
  u32 seed = 0;
  u32 count = 1;
  std::vector<std::string> paths;

  CLI::App* files = app.add_subcommand("cases", "Run case files");
  files->add_option("FILE", paths)->required();
  files->add_flag("--ir", flag, "Print the IR after each pass");
  files->callback([&] { passed = run_files(paths, flag); });

  CLI::App* random = app.add_subcommand("random", "Run random programs");
  random->add_option("--first", seed, "The first seed");
  random->add_option("--count", count, "How many seeds");
  random->add_flag("--prepare-only", flag, "Only assemble them, into the cache");
  random->callback([&] { passed = run_seeds(seed, count, flag); });

  CLI::App* show = app.add_subcommand("show", "Print a random program as a case file");
  show->add_option("SEED", seed)->required();
  show->add_flag("--shrink", flag, "Cut it down to what it needs to fail");
  show->callback([&] { show_seed(seed, flag); });

  app.add_subcommand("batch", "Run the seeds and cases that standard input names")->callback(serve);

  CLI11_PARSE(app, argc, argv);
  return passed ? 0 : 1;
}

}  // namespace
}  // namespace relane::test

int main(int argc, char** argv) {
  try {
    return relane::test::run_differ(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "relane_differ: %s\n", error.what());
    return 1;
  }
}
