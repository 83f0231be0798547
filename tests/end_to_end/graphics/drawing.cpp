#include "end_to_end/graphics/drawing.hpp"

#include <gtest/gtest.h>

#include "harness/device.hpp"
#include "runner/failure.hpp"

namespace relane::test {
namespace {

constexpr u32 kDrawingSide = 4;
constexpr u32 kOutputAddress = target_address(1);

std::vector<float> floats_at(const runner::Job& job, u64 address, u32 count) {
  std::vector<float> values(count);
  job.memory.load(address, std::as_writable_bytes(std::span(values)));
  return values;
}

std::string picture_in(const runner::Job& job) {
  std::string text;
  u32 shown = 0;
  for (const float value : floats_at(job, target_address(0), kDrawingSide * kDrawingSide)) {
    const bool starts_row = shown != 0 && shown % kDrawingSide == 0;
    text += fmt::format("{}{:.3g}", starts_row ? " " : "", value);
    ++shown;
  }
  return text;
}

}  // namespace

Result<runner::Job> Drawing::make_job() const {
  constexpr u32 kFourFloats = 0x27fac;
  const nlohmann::json user_data{kDataAddress,   16 << 16, ~0U, kFourFloats,
                                 kOutputAddress, 0,        ~0U, kFourFloats};
  Scene scene{.arch = arch,
              .pixel = pixel + "\nexp mrt0 v2, off, off, off done vm\ns_endpgm",
              .job = {{"vertex", nullptr},
                      {"topology", topology},
                      {"count", indices.empty() ? vertices.size() : indices.size()},
                      {"size", {kDrawingSide, kDrawingSide}},
                      {"targets", {{{"address", target_address(0)}, {"format", "32_float"}}}},
                      {"registers", {{"SPI_SHADER_COL_FORMAT", 1}, {"SPI_PS_INPUT_ENA", 2}}}}};
  for (const auto& [key, text] : stages) {
    scene.more_code[key + ".bin"] = text;
    scene.job[key] = {{"code", key + ".bin"}, {"user_data", user_data}};
  }
  if (!back_half.empty()) {
    scene.more_code["back"] = back_half;
    scene.job["geometry"]["back_half"] = {{"code", "back"}};
  }
  for (const Vertex& vertex : vertices) {
    for (const float each : vertex) scene.data.push_back(std::bit_cast<u32>(each));
  }
  if (!indices.empty()) {
    // They start in the middle of a dword.
    const size_t first = scene.data.size();
    scene.job["indices"] = {{"address", kDataAddress + 4 * first + 2}, {"bits", 16}};
    scene.data.resize(first + indices.size() / 2 + 1);
    for (size_t at = 1; at <= indices.size(); ++at)
      scene.data[first + at / 2] |= u32{indices[at - 1]} << 16 * (at % 2);
  }
  if (!arguments.empty()) {
    scene.data.resize((kArgumentsAddress - kDataAddress) / 4);
    scene.data.insert(scene.data.end(), arguments.begin(), arguments.end());
    scene.job["count"] = nullptr;
  }
  scene.job["registers"].update(registers);
  scene.job.update(job);
  return scene.make_job();
}

Drawing::Outcome Drawing::run() const {
  const Result<runner::Job> made = make_job();
  if (!made) return {describe(made.error())};
  runner::Job interpreted = *made;
  if (const auto ran = runner::run_on_interpreter(interpreted); !ran)
    return {describe(ran.error())};
  Outcome outcome{picture_in(interpreted), floats_at(interpreted, kOutputAddress, kOutputWords)};

  using enum Feature;
  for (const auto& without : std::vector<std::vector<Feature>>{
           {Barycentrics},
           {Barycentrics, GeometryShaders, TessellationShaders},
           {Barycentrics, GeometryShaders, TessellationShaders, MeshShaders}}) {
    SCOPED_TRACE(fmt::format("on Vulkan, without {} features", without.size()));
    runner::Job recompiled = *made;
    auto ran = runner::run_on_vulkan(device(), recompiled, {.compile = {.without = without}});
    if (!ran) return {"on Vulkan: " + describe(ran.error())};
    EXPECT_EQ(picture_in(recompiled), outcome.picture);
    EXPECT_EQ(floats_at(recompiled, kOutputAddress, kOutputWords), outcome.output);
    outcome.routes.insert(ran->program.route);
    outcome.last_report = std::move(*ran);
    if (outcome.last_report.program.route == Route::Compute) break;
  }
  return outcome;
}

std::string Drawing::refusal() const {
  const Result<void> compiled = make_job().and_then([](const runner::Job& made) {
    return runner::catching([&] {
      runner::compile_parts(runner::parts_of(made), &made.memory, runner::target_of({}, {}), {});
    });
  });
  return compiled ? "it compiles" : describe(compiled.error());
}

}  // namespace relane::test
