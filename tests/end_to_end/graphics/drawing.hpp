// A draw through any stages, written in assembly, that runs on the interpreter and on each route.
#pragma once

#include <fmt/format.h>

#include <map>
#include <set>

#include "end_to_end/graphics/scene.hpp"
#include "runner/run.hpp"

namespace relane::test {

/// x and y in pixels, a value to show, and nothing.
using Vertex = std::array<float, 4>;

/// Loads vertex v0 into v[4:7]. s[0:3] is the vertices' V#, and s[4:7] the output's.
inline constexpr std::string_view kFetch = "buffer_load_dwordx4 v[4:7], v0, s[0:3], 0 idxen\n";
inline constexpr std::string_view kExportVertex = R"(
    v_fma_f32 v4, v4, 0.5, -1.0
    v_fma_f32 v5, v5, 0.5, -1.0
    v_mov_b32 v8, 1.0
    exp pos0 v4, v5, v8, v8 done
    exp param0 v6, v6, v6, v6
    s_endpgm)";

/// The target has four pixels by four, and each shows the vertices' value.
struct Drawing {
  static constexpr u32 kOutputWords = 16;
  static constexpr u64 kArgumentsAddress = kDataAddress + 2048;

  Arch arch = Arch::Gfx700;
  std::string topology = "triangles";
  std::vector<Vertex> vertices;
  std::vector<u16> indices;
  nlohmann::json registers = nlohmann::json::object();
  /// By the job's keys.
  std::map<std::string, std::string> stages{{"vertex", fmt::format("{}{}", kFetch, kExportVertex)}};
  /// Leaves what the pixel shows in v2.
  std::string pixel = "v_interp_p1_f32 v2, v0, attr0.x\nv_interp_p2_f32 v2, v1, attr0.x";
  /// The geometry stage's.
  std::string back_half;
  /// At kArgumentsAddress, for a job that is "indirect".
  std::vector<u32> arguments;
  /// Merged into the job.
  nlohmann::json job = nlohmann::json::object();

  struct Outcome {
    /// Each pixel's value to three digits, row after row; or the error.
    std::string picture;
    std::vector<float> output;
    /// What Vulkan took, with all the device's stages and then with fewer.
    std::set<Route> routes;
    runner::RunReport last_report;
  };
  /// Every run must give the same. None has barycentrics.
  Outcome run() const;
  std::string picture() const { return run().picture; }
  /// The error of the job, or else of the compiler.
  std::string refusal() const;
  Result<runner::Job> make_job() const;
};

}  // namespace relane::test
