#include "end_to_end/graphics/scene.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <fstream>
#include <random>
#include <spirv-tools/libspirv.hpp>

#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "interp/framebuffer.hpp"
#include "runner/draw_job.hpp"
#include "runner/failure.hpp"
#include "runner/job_file.hpp"
#include "runner/run.hpp"

namespace relane::test {
namespace {

void write_file(const std::filesystem::path& path, Bytes bytes) {
  std::ofstream(path, std::ios::binary) << as_text(bytes);
}

Pixel read_pixel(const runner::Job& job, const interp::Target& target, u64 index) {
  const u64 size = isa::element_layout(target.format.data).bytes;
  const interp::Quad32 bits =
      interp::decode_pixel(target.format, job.read(target.address + index * size, size));
  Pixel pixel;
  for (u32 channel = 0; channel < 4; ++channel) {
    switch (target.format.number) {
      case isa::NumberFormat::Uint: pixel[channel] = bits[channel]; break;
      case isa::NumberFormat::Sint: pixel[channel] = static_cast<i32>(bits[channel]); break;
      default: pixel[channel] = std::bit_cast<float>(bits[channel]);
    }
  }
  return pixel;
}

void expect_pictures(const runner::Job& job, const std::vector<Picture>& pictures,
                     double tolerance) {
  const runner::DrawJob& draw = *job.draw;
  for (u32 index = 0; index < pictures.size(); ++index) {
    const interp::Target& target =
        index < draw.targets.size() ? draw.targets[index] : draw.depth.value();
    for (u32 at = 0; at < draw.pixel_count(); ++at) {
      const u32 x = at % draw.width;
      const u32 y = at / draw.width;
      ASSERT_THAT(read_pixel(job, target, at),
                  testing::Pointwise(testing::DoubleNear(tolerance), pictures[index](x, y)))
          << "at " << x << ", " << y << " of target " << index;
    }
  }
}

void expect_on_interpreter(runner::Job job, const std::vector<Picture>& pictures,
                           double tolerance) {
  SCOPED_TRACE("on the interpreter");
  const Result<void> ran = runner::run_on_interpreter(job);
  ASSERT_TRUE(ran) << describe(ran.error());
  expect_pictures(job, pictures, tolerance);
}

void expect_on_vulkan(runner::Job job, const std::vector<Picture>& pictures, double tolerance,
                      const std::vector<Feature>& without = {}) {
  SCOPED_TRACE(fmt::format("on Vulkan, without {} features", without.size()));
  const auto ran = runner::run_on_vulkan(device(), job, {.compile = {.without = without}});
  ASSERT_TRUE(ran) << describe(ran.error());
  expect_pictures(job, pictures, tolerance);
}

/// Compiles the shaders, and validates them.
Result<void> compile_scene(const runner::Job& job, const Host& host) {
  return runner::catching([&] {
    const runner::CompiledProgram compiled =
        runner::compile_parts(runner::parts_of(job), &job.memory, runner::target_of(host, {}), {});
    for (const runner::CompiledShader& shader : compiled.shaders) {
      spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
      tools.SetMessageConsumer(
          [](auto, auto, auto, const char* message) { ADD_FAILURE() << message; });
      EXPECT_TRUE(tools.Validate(shader.module.spirv));
    }
  });
}

}  // namespace

std::string big_triangle(std::string_view position_flags) {
  return fmt::format(R"(
    v_and_b32 v10, 1, v0
    v_bfe_u32 v11, v0, 1, 1
    v_and_b32 v14, 3, v0
    v_cvt_f32_u32 v10, v10
    v_cvt_f32_u32 v11, v11
    v_cvt_f32_u32 v14, v14
    v_mov_b32 v15, 0x41000000
    v_fma_f32 v12, v10, v15, -2.0
    v_fma_f32 v13, v11, v15, -2.0
    v_add_f32 v19, 1.0, v14
    v_mul_f32 v16, v12, v19
    v_mul_f32 v17, v13, v19
    v_mul_f32 v18, 0.5, v19
    exp pos0 v16, v17, v18, v19 {}
  )",
                     position_flags);
}

std::string corner_parameter() {
  return R"(
    v_add_f32 v14, 0x40e00000, v14
    v_mov_b32 v15, 1.0
    exp param0 v10, v11, v14, v15
  )";
}

std::array<double, 2> linear_weights(double x, double y) {
  return {(x / kSide + 0.5) / 4, (y / kSide + 0.5) / 4};
}

std::array<double, 2> perspective_weights(double x, double y) {
  const auto [i, j] = linear_weights(x, y);
  const double sum = (1 - i - j) + i / 2 + j / 3;
  return {i / 2 / sum, j / 3 / sum};
}

Result<runner::Job> Scene::make_job() const {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::filesystem::path folder =
      std::filesystem::path(testing::TempDir()) /
      fmt::format("relane-{}-{}", test.name(), std::random_device()());
  std::filesystem::create_directories(folder);
  const bool ends = pixel.find("s_endpgm") != std::string::npos;
  // LLVM does not know the consoles by name.
  const Arch assembled_as = *isa::find_arch(isa::traits_of(arch).llvm_processor);
  const runner::ByteVector vertex_code = assemble(vertex, assembled_as, wave_size);
  write_file(folder / "vertex", wrap_vertex ? wrap_vertex(vertex_code) : vertex_code);
  write_file(folder / "pixel",
             assemble(ends ? pixel : pixel + "\nexp mrt0 v20, v21, v22, v23 done vm\ns_endpgm",
                      assembled_as, wave_size));
  for (const auto& [name, text] : more_code)
    write_file(folder / name, assemble(text, assembled_as, wave_size));
  write_file(folder / "data", std::as_bytes(std::span(data)));

  nlohmann::json document = {
      {"version", 1},
      {"arch", isa::arch_name(arch)},
      {"stage", "draw"},
      {"vertex", {{"code", "vertex"}, {"wave", wave_size}}},
      {"pixel", {{"code", "pixel"}, {"wave", wave_size}}},
      {"count", 3},
      {"size", {kSide, kSide}},
      {"targets",
       {{{"address", target_address(0)}, {"format", "32_32_32_32_float"}, {"clear", kClear}}}},
      {"memory", {{{"address", kDataAddress}, {"file", "data"}, {"size", 4096}}}}};
  for (u32 index = 0; index < 4; ++index) {
    document["memory"].push_back({{"address", target_address(index)}, {"size", 4096}});
  }
  document.merge_patch(job);
  Result<runner::Job> made = runner::parse_job(document.dump(), folder);
  std::filesystem::remove_all(folder);
  if (made) made->shaders.back().program.target_swizzles[0] = swizzle;
  return made;
}

void Scene::expect(const std::vector<Picture>& pictures, double tolerance) const {
  const Result<runner::Job> made = make_job();
  ASSERT_TRUE(made) << describe(made.error());
  expect_on_interpreter(*made, pictures, tolerance);
  expect_on_vulkan(*made, pictures, tolerance);
}

void Scene::expect_with(Feature feature, const Picture& picture) const {
  const Result<runner::Job> made = make_job();
  ASSERT_TRUE(made) << describe(made.error());
  expect_on_interpreter(*made, {picture}, 2e-3);
  if (device().host().features.has(feature)) expect_on_vulkan(*made, {picture}, 2e-3);

  Host host;
  host.features.add(feature);
  const Result<void> with = compile_scene(*made, host);
  EXPECT_TRUE(with) << describe(with.error());
  host.features.remove(feature);
  const Result<void> without = compile_scene(*made, host);
  ASSERT_FALSE(without);
  EXPECT_EQ(without.error().kind, ErrorKind::MissingFeature);
  EXPECT_THAT(without.error().message, testing::HasSubstr(std::string(feature_name(feature))));
}

void Scene::expect_with_any_weights(const Picture& picture) const {
  using enum Feature;
  const Result<runner::Job> made = make_job();
  ASSERT_TRUE(made) << describe(made.error());
  expect_on_interpreter(*made, {picture}, 2e-3);
  if (device().host().features.has(Barycentrics)) expect_on_vulkan(*made, {picture}, 2e-3);
  expect_on_vulkan(*made, {picture}, 2e-3, {Barycentrics});
  expect_on_vulkan(*made, {picture}, 2e-3, {Barycentrics, GeometryShaders});

  Host host;
  host.features.add(Barycentrics);
  const Result<void> with = compile_scene(*made, host);
  EXPECT_TRUE(with) << describe(with.error());
}

void Scene::expect_interpreted_only(const Picture& picture, std::string_view text) const {
  const Result<runner::Job> made = make_job();
  ASSERT_TRUE(made) << describe(made.error());
  expect_on_interpreter(*made, {picture}, 2e-3);
  const Result<void> compiled = compile_scene(*made, {});
  ASSERT_FALSE(compiled);
  EXPECT_THAT(compiled.error().message, testing::HasSubstr(std::string(text)));
}

void Scene::expect_refused(std::string_view text) const {
  Result<runner::Job> made = make_job();
  const auto says_so = testing::HasSubstr(std::string(text));
  if (!made) {
    EXPECT_THAT(made.error().message, says_so);
    return;
  }
  for (const Result<void>& ran : {compile_scene(*made, {}), runner::run_on_interpreter(*made)}) {
    ASSERT_FALSE(ran);
    EXPECT_THAT(ran.error().message, says_so);
    EXPECT_TRUE(ran.error().offset);
  }
}

}  // namespace relane::test
