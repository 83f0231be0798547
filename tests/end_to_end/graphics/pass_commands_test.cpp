// The runner's direct and indirect commands, with glslang's modules in place of relane's.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>

#include "end_to_end/graphics/scene.hpp"
#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "runner/draw.hpp"
#include "runner/vulkan/compute_pipeline.hpp"
#include "support/bytes.hpp"

namespace relane::test {
namespace {

namespace vulkan = runner::vulkan;

std::vector<u32> compile_stage(std::string_view stage, std::string_view text) {
  const auto bytes =
      run_tool(fmt::format("glslangValidator --target-env vulkan1.2 -S {} $IN -o $OUT >&2", stage),
               fmt::format("#version 460\n{}", text))
          .value();
  std::vector<u32> words(bytes.size() / sizeof(u32));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

/// Each draws a point on the pixel of its number, in the first row.
constexpr std::string_view kVertexPoints = R"(
  void main() {
    gl_Position = vec4((gl_VertexIndex + 0.5) / 4 - 1, -0.875, 0, 1);
    gl_PointSize = 1;
  })";
constexpr std::string_view kMeshPoints = R"(
  #extension GL_EXT_mesh_shader : require
  layout(local_size_x = 64) in;
  layout(points, max_vertices = 1, max_primitives = 1) out;
  void main() {
    SetMeshOutputsEXT(1, 1);
    if (gl_LocalInvocationIndex != 0) return;
    gl_MeshVerticesEXT[0].gl_Position = vec4((gl_WorkGroupID.x + 0.5) / 4 - 1, -0.875, 0, 1);
    gl_MeshVerticesEXT[0].gl_PointSize = 1;
    gl_PrimitivePointIndicesEXT[0] = 0;
  })";

/// How many points a pass of `first` draws: directly 3, or else as many as an indirect dispatch has
/// workgroups, which is 5.
u32 count_points(const vulkan::StageModule& first, bool indirect) {
  runner::Job job = Scene{}.make_job().value();
  runner::DeviceMemory memory(device(), job);
  const std::array<u32, 8> commands{5, 1, 1, 0, 0, 1, first.subgroup_size != 0 ? 1U : 0U, 0};
  const vulkan::Buffer rings(device(), std::as_bytes(std::span(commands)));
  const vulkan::Binding binding{.buffers = {rings.whole()}};
  const vulkan::BoundResources resources(device(), {&binding, 1});
  const vulkan::ComputePipeline counter(device(), compile_stage("comp", R"(
    layout(binding = 0) buffer Rings { uint words[]; };
    void main() { atomicAdd(words[4], 1); })"),
                                        resources);
  device().submit(counter.run({.indirect = rings}));

  const std::vector<u32> pixel =
      compile_stage("frag", "layout(location = 0) out vec4 c; void main() { c = vec4(0); }");
  const vulkan::Command command = indirect ? vulkan::Command{.indirect = rings, .offset = 16}
                                           : vulkan::Command{.size = {3, 1, 1}};
  runner::RunReport report;
  runner::submit_draw(device(), job, memory,
                      {.stages = {first, {VK_SHADER_STAGE_FRAGMENT_BIT, pixel}},
                       .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
                      resources, {.command = command}, report);
  u32 points = 0;
  for (u32 x = 0; x < kSide; ++x)
    points += load_le<u32>(job.read(target_address(0) + u64{16} * x, 4), 0) == 0 ? 1 : 0;
  return points;
}

TEST(PassCommands, DrawVertices) {
  const std::vector<u32> spirv = compile_stage("vert", kVertexPoints);
  EXPECT_EQ(count_points({VK_SHADER_STAGE_VERTEX_BIT, spirv}, false), 3U);
  EXPECT_EQ(count_points({VK_SHADER_STAGE_VERTEX_BIT, spirv}, true), 5U);
}

TEST(PassCommands, DrawMeshWorkgroups) {
  const Host host = device().host(VK_SHADER_STAGE_MESH_BIT_EXT);
  if (!host.features.has(Feature::MeshShaders)) GTEST_SKIP() << "the device has no mesh shaders";
  const std::vector<u32> spirv = compile_stage("mesh", kMeshPoints);
  const vulkan::StageModule mesh{VK_SHADER_STAGE_MESH_BIT_EXT, spirv, host.subgroup_size};
  EXPECT_EQ(count_points(mesh, false), 3U);
  EXPECT_EQ(count_points(mesh, true), 5U);
}

}  // namespace
}  // namespace relane::test
