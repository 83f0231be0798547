// Compiles the shaders of job files, and prints a line of JSON for each. scripts/bench drives it.
//
//   bench_jobs described|default JOB...
//
// A draw counts as two: its pixel shader, and all that runs before the rasteriser.
#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <span>
#include <string_view>

#include "container/hex_text.hpp"
#include "described_host.hpp"
#include "runner/compile.hpp"
#include "runner/failure.hpp"
#include "runner/guest_blocks.hpp"
#include "runner/job_file.hpp"

namespace {

using namespace relane;

runner::CompileTarget target;

}  // namespace

/// callgrind counts within this function alone, and writes a profile after each call.
extern "C" [[gnu::noinline]] void counted_compile(std::span<const runner::Part> parts,
                                                  const runner::Job& job,
                                                  runner::CompiledProgram& compiled) {
  compiled = runner::compile_parts(parts, &job.memory, target, {});
}

namespace {

std::string_view kind_of(Stage stage) {
  if (stage == Stage::Compute) return "compute";
  return stage == Stage::Pixel ? "pixel" : "vertex";
}

size_t count_instructions(std::span<const runner::GuestShader> shaders) {
  size_t count = 0;
  for (const runner::GuestShader& shader : shaders) {
    for (const auto& block : runner::find_guest_blocks(shader.program))
      count += block.instructions.size();
  }
  return count;
}

void measure(const char* file, const runner::Job& job, size_t first, size_t count) {
  const std::vector<runner::Part> all = runner::parts_of(job);
  const auto parts = std::span(all).subspan(first, count);
  nlohmann::json line{{"job", file}, {"kind", kind_of(parts[0].shader.stage)}};
  try {
    // This one warms the allocator, and meets any refusal.
    const auto warm = runner::compile_parts(parts, &job.memory, target, {});
    runner::CompiledProgram compiled;
    counted_compile(parts, job, compiled);
    Lowering lowering = Lowering::PerLane;
    size_t words = 0;
    for (const runner::CompiledShader& shader : compiled.shaders) {
      if (shader.module.lowering != Lowering::PerLane) lowering = shader.module.lowering;
      words += shader.module.spirv.size();
    }
    line["instructions"] = count_instructions(std::span(job.shaders).subspan(first, count));
    line["lowering"] = lowering_name(lowering);
    line["words"] = words;
  } catch (const runner::Failure& failure) {
    line["refusal"] = failure.what();
  }
  fmt::print("{}\n", line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void measure_job(const char* file) {
  const std::string text = container::read_text(runner::read_file(file)).value_or("");
  auto job = runner::parse_job(text, std::filesystem::path(file).parent_path());
  if (!job) runner::refuse("{}: {}", file, job.error().message);
  const size_t last = job->shaders.size() - 1;
  if (last > 0) measure(file, *job, 0, last);
  measure(file, *job, last, 1);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) runner::refuse("usage: bench_jobs HOST JOB...");
  const Host host = std::string_view(argv[1]) == "described" ? described_host() : Host{};
  target = runner::target_of(host, {});
  for (int i = 2; i < argc; ++i) measure_job(argv[i]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
