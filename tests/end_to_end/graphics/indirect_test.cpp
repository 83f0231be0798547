#include "relane/indirect.hpp"

#include <gmock/gmock.h>

#include "end_to_end/graphics/stage_drawings.hpp"
#include "harness/device.hpp"

namespace relane::test {
namespace {

using testing::HasSubstr;

/// SPI_SHADER_USER_DATA_VS_0 and the like, from the first SH register.
constexpr u32 kVsUserData = 0x4c;
constexpr u32 kPsUserData = 0x0c;
constexpr u32 kLsUserData = 0x14c;

/// Without an output buffer, words 4 and 5 are free for the first vertex and the start instance.
void make_indirect(Drawing& drawing, u32 user_data, std::vector<u32> arguments) {
  drawing.arguments = std::move(arguments);
  drawing.job["indirect"] = {{"address", Drawing::kArgumentsAddress},
                             {"base_vertex_location", user_data + 4},
                             {"start_instance_location", user_data + 5}};
}

/// Each instance is a row further down, and shows its vertex's value plus its own number.
std::string instanced_fetch(std::string_view instance) {
  return fmt::format(R"(
      v_add_i32 v0, vcc, s4, v0
      {0}
      v_cvt_f32_u32 v9, {1}
      v_add_f32 v5, v5, v9
      v_cvt_f32_u32 v10, s5
      v_add_f32 v9, v9, v10
      v_add_f32 v6, v6, v9
      )",
                     kFetch, instance);
}

Drawing row_of_points() {
  return {.topology = "points",
          .vertices = {{0.5, 0.5, 1}, {1.5, 0.5, 2}, {2.5, 0.5, 3}, {3.5, 0.5, 4}},
          .stages = {{"vertex", instanced_fetch("v3") + std::string(kExportVertex)}}};
}

TEST(Indirect, APlainDrawTakesItsFirstVertexAndStartInstanceFromTheDevice) {
  Drawing drawing = row_of_points();
  make_indirect(drawing, kVsUserData, {2, 2, 1, 3});
  const Drawing::Outcome outcome = drawing.run();
  EXPECT_EQ(outcome.picture, "0560 0670 0000 0000");
  EXPECT_FALSE(outcome.last_report.program.needs_arguments);
  EXPECT_EQ(outcome.last_report.command.count, 0U);
}

TEST(Indirect, AnIndexedDrawHasAFirstIndexAndMayOffsetItsVerticesBackwards) {
  Drawing drawing = row_of_points();
  drawing.indices = {9, 2, 5, 9};
  make_indirect(drawing, kVsUserData, {2, 1, 1, 0U - 3, 4});
  drawing.job["base_vertex"] = 1;
  EXPECT_EQ(drawing.picture(), "5008 0000 0000 0000");
}

TEST(Indirect, AFirstVertexThatGoesToNoRegisterIsLost) {
  Drawing drawing = row_of_points();
  drawing.stages["vertex"] = fmt::format("{}{}", kFetch, kExportVertex);
  drawing.arguments = {2, 1, 2, 7};
  drawing.job["indirect"] = {{"address", Drawing::kArgumentsAddress}};
  EXPECT_EQ(drawing.picture(), "1200 0000 0000 0000");
}

TEST(Indirect, APixelShaderThatReadsAnArgumentNeedsThemOnTheCpu) {
  Drawing drawing = row_of_points();
  drawing.stages["vertex"] = fmt::format("{}{}", kFetch, kExportVertex);
  drawing.pixel = "v_cvt_f32_u32 v2, s5";
  make_indirect(drawing, kPsUserData, {3, 1, 1, 7});
  drawing.job["pixel"] = {{"user_sgpr_count", 6}};
  const Drawing::Outcome outcome = drawing.run();
  EXPECT_EQ(outcome.picture, "7770 0000 0000 0000");
  EXPECT_TRUE(outcome.last_report.program.needs_arguments);
}

TEST(Indirect, AHostWithoutDrawParametersNeedsThemToo) {
  Drawing drawing = row_of_points();
  make_indirect(drawing, kVsUserData, {2, 2, 1, 3});
  runner::Job job = drawing.make_job().value();
  const auto ran =
      runner::run_on_vulkan(device(), job, {.compile = {.without = {Feature::DrawParameters}}});
  ASSERT_TRUE(ran) << describe(ran.error());
  EXPECT_TRUE(ran->program.needs_arguments);
  EXPECT_EQ(load_le<float>(job.read(target_address(0) + 4 * 6, 4), 0), 7);
}

TEST(Indirect, TheExactRouteIsSizedByTheArguments) {
  Drawing drawing = row_of_points();
  drawing.topology = "quads";
  drawing.vertices = {{}, {1, 0, 1}, {3, 0, 1}, {3, 1, 1}, {1, 1, 1}};
  drawing.indices = {9, 9, 9, 0, 1, 2, 3};
  make_indirect(drawing, kVsUserData, {4, 3, 3, 1, 4});
  const Drawing::Outcome outcome = drawing.run();
  EXPECT_EQ(outcome.picture, "0550 0660 0770 0000");
  EXPECT_EQ(outcome.last_report.program.route, Route::Compute);
}

TEST(Indirect, PatchesAreDrawnOnEachRoute) {
  Drawing drawing = on_chip_squares("s_mov_b32 s9, s8");
  drawing.stages["vertex"].insert(0, "v_add_i32 v0, vcc, s4, v0\n");
  make_indirect(drawing, kLsUserData, {2, 1, 1, 0});
  EXPECT_EQ(drawing.picture(), "0044 0664 0660 0000");
}

TEST(Indirect, AJobSaysWhatIsWrongWithIt) {
  Drawing drawing = row_of_points();
  make_indirect(drawing, kVsUserData, {2, 2, 1, 3});
  drawing.job["instances"] = 2;
  EXPECT_THAT(drawing.refusal(), HasSubstr(R"(instances: it can't go with "indirect")"));
  drawing.job.erase("instances");
  drawing.job["indirect"]["address"] = kDataAddress + 4090;
  EXPECT_THAT(drawing.refusal(), HasSubstr("16 bytes are needed here"));
}

TEST(Indirect, ArgumentsThatTheGpuOwnsAreZeroUntilTheyAreFlushed) {
  struct Memory final : GuestMemory {
    ReadStatus read(u64 /*address*/, std::span<std::byte> out) const noexcept override {
      std::ranges::fill(out, std::byte{1});
      return status;
    }
    ReadStatus status = ReadStatus::GpuOwned;
  } memory;
  Draw command{.count = 3, .index_bytes = 2, .indirect_address = 0x100};
  EXPECT_EQ(read_arguments(CommandKind::Draw, memory, command), ReadStatus::GpuOwned);
  EXPECT_EQ(command.count, 0U);
  EXPECT_THAT(arguments_of(CommandKind::Draw, command), testing::FieldsAre(0x100, 20));
  memory.status = ReadStatus::Ok;
  EXPECT_EQ(read_arguments(CommandKind::Draw, memory, command), ReadStatus::Ok);
  EXPECT_EQ(command.start_instance, 0x01010101U);
}

}  // namespace
}  // namespace relane::test
