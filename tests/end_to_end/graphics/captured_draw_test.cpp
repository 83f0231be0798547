// Captures a job's draw as an emulator would, and replays what was written.
#include <gmock/gmock.h>

#include <bit>

#include "../../../bench/textured_draw.hpp"
#include "embedding/scratch_folder.hpp"
#include "end_to_end/graphics/stage_drawings.hpp"
#include "harness/device.hpp"
#include "isa/descriptors/image.hpp"
#include "relane/capture.hpp"
#include "relane/relane.h"
#include "runner/draw_job.hpp"
#include "runner/job_file.hpp"

namespace relane::test {
namespace {

using testing::HasSubstr;

constexpr u32 kOneFloat = 0x710;

RegisterValue holding(Register address, float value) {
  return {address, std::bit_cast<u32>(value)};
}

class CapturedDraw : public ScratchFolder {
 protected:
  void take(const Drawing& drawing, const std::vector<RegisterValue>& more = {}) {
    original = drawing.make_job().value();
    for (runner::GuestShader& shader : original.shaders) {
      auto& registers = shader.program.registers;
      registers.push_back({Register::CbColor0Info, kOneFloat});
      registers.insert(registers.end(), more.begin(), more.end());
    }
    shaders.clear();
    draws.clear();
    for (const runner::Part& part : runner::parts_of(original)) {
      shaders.push_back(part.shader);
      draws.push_back(part.draw);
      if (!original.indirect) continue;
      draws.back().base_vertex_location = original.indirect->base_vertex_location;
    }
  }

  /// The last target's pixels, which must be the same on the interpreter and on Vulkan.
  std::string replay() const {
    const auto job = runner::parse_job(as_text(runner::read_file(folder / "job.json")), folder);
    if (!job) return describe(job.error());
    runner::Job interpreted = *job;
    runner::Job recompiled = *job;
    if (const auto ran = runner::run_on_interpreter(interpreted); !ran)
      return describe(ran.error());
    if (const auto ran = runner::run_on_vulkan(device(), recompiled); !ran)
      return describe(ran.error());
    EXPECT_EQ(picture_of(recompiled), picture_of(interpreted));
    return picture_of(interpreted);
  }

  std::string capture_and_replay() const {
    const auto captured = capture(folder, shaders, draws, original.memory, options);
    return captured ? replay() : describe(captured.error());
  }

  static std::string picture_of(const runner::Job& job) {
    const runner::DrawJob& draw = *job.draw;
    const u64 address = draw.targets.empty() ? draw.depth.value().address : draw.targets[0].address;
    std::string text;
    for (u64 at = 0; at < draw.pixel_count(); ++at) {
      text += fmt::format("{}{:.3g}", at != 0 && at % draw.width == 0 ? " " : "",
                          load_le<float>(job.read(address + 4 * at, 4), 0));
    }
    return text;
  }

  /// Each point shows texel (0, 0) of the last level of the T# that its x picks from a table.
  void take_textured() {
    Drawing drawing = points();
    drawing.pixel = R"(
        v_interp_mov_f32 v2, p0, attr0.x
        v_cvt_u32_f32 v2, v2
        v_readfirstlane_b32 s3, v2
        s_and_b32 s3, s3, 1
        s_lshl_b32 s3, s3, 5
        s_load_dwordx8 s[4:11], s[0:1], s3
        v_mov_b32 v4, 0
        v_mov_b32 v5, 0
        v_mov_b32 v6, 1
        image_load_mip v2, v[4:6], s[4:11] dmask:1)";
    drawing.registers["SPI_PS_INPUT_CNTL_0"] = 0x400;
    drawing.job["pixel"] = {{"user_data", {kTable, 0}}};
    take(drawing);
    runner::ByteVector table(64);
    for (u32 entry = 0; entry < 2; ++entry) {
      const u64 address = kTexels + 0x100 * u64{entry};
      const ImageWords words =
          isa::encode_image({.address = address,
                             .type = isa::ImageType::D2,
                             .format = {isa::DataFormat::D32, isa::NumberFormat::Float},
                             .extent = {2, 2, 1},
                             .levels = 2},
                            drawing.arch);
      std::ranges::copy(std::as_bytes(std::span(words)), &table[32 * size_t{entry}]);
      const float texels[] = {0, 0, 0, 0, 5.0F + static_cast<float>(entry)};
      const auto bytes = std::as_bytes(std::span(texels));
      original.map(address, {bytes.begin(), bytes.end()});
    }
    original.map(kTable, table);
  }

  static Drawing points() {
    return {.topology = "points", .vertices = {{0.5, 0.5, 1}, {1.5, 0.5, 2}, {2.5, 1.5, 3}}};
  }

  static constexpr u64 kTable = 0x90000;
  static constexpr u64 kTexels = 0xa0000;

  runner::Job original;
  std::vector<Shader> shaders;
  std::vector<Draw> draws;
  CaptureOptions options{.size = {4, 4, 1}};
};

TEST_F(CapturedDraw, ReplaysEveryKindOfStage) {
  Drawing triangles = reversing_triangles();
  triangles.vertices = {{0, 0, 2}, {4, 0, 2}, {0, 3, 2}};
  for (const Drawing& drawing :
       {on_chip_squares("s_mov_b32 s9, s8"), fused_rectangles(), triangles}) {
    take(drawing);
    runner::Job drawn = original;
    ASSERT_TRUE(runner::run_on_interpreter(drawn));
    ASSERT_THAT(picture_of(drawn), HasSubstr("2"));
    EXPECT_EQ(capture_and_replay(), picture_of(drawn));
  }
}

TEST_F(CapturedDraw, HasTheRingsDescriptorsThatOnlyTheInterpreterReads) {
  Drawing drawing = on_chip_squares(R"(
      s_load_dwordx2 s[0:1], s[0:1], 2
      s_load_dwordx4 s[4:7], s[0:1], 0
      s_mov_b32 s9, s8)");
  drawing.job["hull"] = {{"code", "hull.bin"}, {"user_data", {kTable, 0, 0, 0, 0, 0, 0, 0}}};
  take(drawing);
  for (const auto& [address, words] : {std::pair{kTable, std::array<u32, 4>{0, 0, kTexels, 0}},
                                       {kTexels, {0xb0000, 0, ~0U, 0x27fac}}}) {
    const auto bytes = std::as_bytes(std::span(words));
    original.map(address, {bytes.begin(), bytes.end()});
  }
  EXPECT_EQ(capture_and_replay(), "2244 2664 0660 0000");
}

TEST_F(CapturedDraw, KeepsIndicesAndIndirectArguments) {
  Drawing drawing = points();
  drawing.indices = {2, 0, 1};
  drawing.stages["vertex"].insert(0, "v_add_i32 v0, vcc, s4, v0\n");
  drawing.arguments = {2, 1, 1, 1, 0};
  drawing.job["indirect"] = {{"address", Drawing::kArgumentsAddress},
                             {"base_vertex_location", 0x50}};
  take(drawing);
  EXPECT_EQ(capture_and_replay(), "0200 0030 0000 0000");
}

TEST_F(CapturedDraw, KeepsIndicesOfEightBits) {
  Drawing drawing = points();
  drawing.indices = {0x0102, 0};
  take(drawing);
  for (Draw& draw : draws) draw.index_bytes = 1;
  EXPECT_EQ(capture_and_replay(), "0200 0030 0000 0000");
}

TEST_F(CapturedDraw, TakesTheViewportAndTheFacesFromStateThatAJobWouldRefuse) {
  const Drawing drawing{
      .vertices = {{0, 0, 1}, {4, 0, 1}, {0, 3, 1}, {4, 4, 2}, {4, 1, 2}, {0, 4, 2}}};
  // Upside down, the first is anticlockwise and the second clockwise. Back faces are culled.
  for (const auto& [face, picture] :
       {std::pair{0U, "0000 1000 1100 1110"}, {4U, "0222 0022 0002 0000"}}) {
    take(drawing, {{Register::PaSuScModeCntl, 0x81802 | face},
                   {Register::DbDepthControl, 0x700701},
                   {Register::CbBlend0Control, 0x4000000d},
                   holding(Register::PaClVportXscale, 2),
                   holding(Register::PaClVportXoffset, 2),
                   holding(Register::PaClVportYscale, -2),
                   holding(Register::PaClVportYoffset, 2)});
    options.size = {};
    EXPECT_EQ(capture_and_replay(), picture);
  }
}

TEST_F(CapturedDraw, StartsFromTheTargetsThatTheCallerSupplies) {
  // The points lie at a depth of 1, and pass where that is equal.
  take(points(), {{Register::DbDepthControl, 0x22}});
  options.target_texels = [](u32 target, std::span<std::byte> out) {
    std::array<float, 16> pixels{};
    pixels.fill(target == CaptureOptions::kDepth ? 1 : 7);
    if (target == CaptureOptions::kDepth) pixels[1] = 0;
    std::ranges::copy(std::as_bytes(std::span(pixels)), out.begin());
    return out.size() == sizeof pixels;
  };
  EXPECT_EQ(capture_and_replay(), "1777 7737 7777 7777");
}

TEST_F(CapturedDraw, NeedsNoPixelShader) {
  take(points(), {{Register::DbDepthControl, 0x46}});
  shaders.pop_back();
  draws.pop_back();
  EXPECT_EQ(capture_and_replay(), "1100 0010 0000 0000");
}

TEST_F(CapturedDraw, LetsStagesShareTheirMemory) {
  take(points());
  runner::ByteVector both(shaders[0].code.begin(), shaders[0].code.end());
  draws[1].code_address = draws[0].code_address + both.size();
  both.insert(both.end(), shaders[1].code.begin(), shaders[1].code.end());
  shaders[0].code = both;
  EXPECT_EQ(capture_and_replay(), "1200 0030 0000 0000");
}

TEST_F(CapturedDraw, HasTheTexelsOfATablesImages) {
  take_textured();
  EXPECT_EQ(capture_and_replay(), "6500 0060 0000 0000");

  options.texels = [](const ImageWords& image, u32 level, std::span<std::byte> out) {
    if (isa::image_base(image, Arch::Gfx700) != kTexels || level != 1) return false;
    const float texel = 9;
    std::ranges::copy(std::as_bytes(std::span(&texel, 1)), out.begin());
    return out.size() == sizeof texel;
  };
  EXPECT_EQ(capture_and_replay(), "6900 0060 0000 0000");

  ASSERT_TRUE(capture(folder / "one", shaders[1], draws[1], original.memory));
  EXPECT_EQ(std::filesystem::file_size(folder / "one" / "a0100.bin"), 20U);
}

TEST_F(CapturedDraw, IsMadeFromCToo) {
  take_textured();
  std::array<relane_shader, 2> parts{};
  std::array<relane_draw, 2> commands{};
  for (size_t i = 0; i < parts.size(); ++i) {
    relane_shader_init(&parts[i], sizeof parts[i]);
    parts[i].stage = static_cast<u32>(shaders[i].stage);
    parts[i].code = shaders[i].code.data();
    parts[i].code_size = shaders[i].code.size();
    parts[i].registers = reinterpret_cast<const relane_register*>(shaders[i].registers.data());
    parts[i].register_count = shaders[i].registers.size();
    parts[i].user_sgpr_count = shaders[i].user_sgpr_count;
    relane_draw_init(&commands[i], sizeof commands[i]);
    commands[i].user_data = draws[i].user_data.data();
    commands[i].user_data_count = draws[i].user_data.size();
    commands[i].count = 2;
  }
  const relane_memory memory{
      .read =
          [](void* job, u64 address, void* out, size_t size) {
            return static_cast<u32>(static_cast<runner::Job*>(job)->memory.read(
                address, {static_cast<std::byte*>(out), size}));
          },
      .context = &original};
  const relane_capture_options given{.struct_size = sizeof given,
                                     .texels =
                                         [](void*, const u32*, u32, void* out, size_t size) {
                                           std::fill_n(static_cast<float*>(out), size / 4, 8.0F);
                                           return true;
                                         },
                                     .size = {4, 4, 1}};
  const relane_shader* const part_list[] = {parts.data(), &parts[1]};
  const relane_draw* const command_list[] = {commands.data(), &commands[1]};
  ASSERT_EQ(relane_capture_program(folder.string().c_str(), part_list, command_list, 2, &memory,
                                   &given, nullptr),
            RELANE_OK);
  EXPECT_EQ(replay(), "8800 0000 0000 0000");

  commands[0].indirect_address = kTable;
  commands[0].base_vertex_location = 0x50;
  EXPECT_EQ(relane_indirect_register(commands.data()).value, 0x80000050U);
  EXPECT_EQ(relane_arguments_of(true, commands.data()).size, 12U);
  EXPECT_EQ(relane_read_arguments(false, &memory, commands.data()), RELANE_READ_OK);
  EXPECT_EQ(commands[0].count, kTexels >> 8);
}

TEST_F(CapturedDraw, OfARegisterFileReplaysWithItsTextures) {
  using bench::TexturedDraw;
  TexturedDraw guest(true);
  // A triangle over all of the target. The constants and the other attributes are zero.
  constexpr u32 kPositions = 0x8'0000;
  guest.write(kPositions, std::array<float, 12>{-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1});
  for (u32 i = 0; i < TexturedDraw::kBufferCount; ++i)
    guest.set_buffer(i, kPositions + 0x1000 * i, 64);
  guest.set(Register::CbColor0Info, kOneFloat);
  guest.set(Register::PaSuScModeCntl, 0x81800);
  guest.set(Register::PaScScreenScissorBr, 0x2'0003);
  const GuestProgram program =
      find_program(Arch::Ps4, CommandKind::Draw, guest.registers(), guest, {.count = 3}).value();
  const auto white = [](const ImageWords&, u32, std::span<std::byte> out) {
    std::ranges::fill(out, std::byte{0xff});
    return true;
  };
  ASSERT_TRUE(capture(folder, program.parts, program.draws, guest, {.texels = white}));
  // The sum of eight textures.
  EXPECT_EQ(replay(), "888 888");
}

TEST_F(CapturedDraw, SaysWhatTheGpuOwns) {
  struct Owned final : GuestMemory {
    ReadStatus read(u64 /*address*/, std::span<std::byte> /*out*/) const noexcept override {
      return ReadStatus::GpuOwned;
    }
  };
  take(points());
  EXPECT_THAT(capture(folder, shaders, draws, Owned()).error().message,
              HasSubstr("0x8000; flush it"));
  EXPECT_THAT(capture(folder, shaders, {}, Owned()).error().message, HasSubstr("a Draw for each"));
}

}  // namespace
}  // namespace relane::test
