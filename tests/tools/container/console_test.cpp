// The files here are written out by the assembler, following the layouts in docs/containers.md.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "container/container.hpp"
#include "harness/assemble.hpp"
#include "isa/launch/launch.hpp"
#include "support/bytes.hpp"

namespace relane::container {
namespace {

using testing::HasSubstr;

/// 16 bytes of code, a fetch shader's usage slot, a usage mask, then the footer.
std::string ps4_code(u32 type, std::string_view first = ".long 0xbeeb03ff, 2") {
  return fmt::format(R"({}
    s_nop 0
    s_endpgm
    .byte 0x12, 0, 2, 0
    .long 0
    .ascii "OrbShdr"
    .byte 7
    .long 16 << 8 | {} << 2
    .byte 1, 1, 0, 0
    .quad 0x1122334455667788
    .long 0
  )",
                     first, type);
}

std::string ps4_binary(u32 type, u32 footer_type, std::string_view registers) {
  return fmt::format(R"(
    .ascii "Shdr"
    .short 7, 2
    .byte {}, (code - header) / 4, 0, 1
    .long 0
  header:
    .long 52
    .short 0, 3
    .long code - header, 0, {}
  code:
    {})",
                     type, registers, ps4_code(footer_type));
}

std::string ps5_header(u32 type) {
  return fmt::format(R"(
  start:
    .ascii "1234"
    .long 0x18
    .quad 0, 0
    .quad context - .
    .quad shader - .
    .quad 0, 0, 0
    .long end - start, 4, 0, 0, 2
    .short 0, 1, 0
    .byte {}, 1, 2, 0, 0, 0
  context:
    .long 0x1b6, 0x8002
  shader:
    .long 0x213, 0x88, 0x207, 32
  end:
  )",
                     type);
}

Result<Container> load_source(const std::string& source, const Options& options = {}) {
  return load(test::assemble(source, Arch::Gfx700), options);
}

TEST(Ps4Footer, GivesTheStageTheCodeAndTheUsageSlots) {
  for (const char* first : {".long 0xbeeb03ff, 2", "s_nop 0\ns_nop 0"}) {
    const Container container = load_source(ps4_code(1, first)).value();
    EXPECT_EQ(container.format, Format::Ps4Code);
    EXPECT_EQ(container.arch, Arch::Ps4);
    EXPECT_EQ(container.text.at(0).size, 16U);
    EXPECT_EQ(select_shader(container)->stage, Stage::Vertex);
    EXPECT_THAT(summarise(container), HasSubstr("0x1122334455667788"));
    EXPECT_THAT(summarise(container), testing::ContainsRegex("user register 2 +fetch shader"));
  }
}

TEST(Ps4Footer, MayKeepItsUsageSlotsBeforeTheCode) {
  // Seven dwords back from the footer is one before the code: the last word of a .sb file's header.
  const auto with_far_slots = [](std::string source) {
    return source.replace(source.find(".byte 1, 1, 0, 0"), 7, ".byte 6");
  };
  const Container binary =
      load_source(with_far_slots(ps4_binary(1, 1, "0, 0, 0, 4, 0, 0x50017"))).value();
  EXPECT_THAT(summarise(binary), testing::ContainsRegex("user register 5 +vertex buffer table"));
  const Container code = load_source(with_far_slots(ps4_code(1))).value();
  EXPECT_THAT(summarise(code), HasSubstr("before the start of the file"));
  EXPECT_TRUE(select_shader(code));
}

TEST(Ps4Footer, TakesADialectButNoOtherGeneration) {
  EXPECT_EQ(load_source(ps4_code(4), {.arch = Arch::Ps4Pro})->arch, Arch::Ps4Pro);
  EXPECT_FALSE(load_source(ps4_code(4), {.arch = Arch::Ps5}));
}

TEST(Ps4Footer, AVertexShaderThatFeedsAnotherStageIsNotTakenForAPlainOne) {
  const StoredShader program = select_shader(load_source(ps4_code(2)).value()).value();
  EXPECT_THAT(isa::describe_launch(program.shader()).error().message, HasSubstr("geometry shader"));
}

TEST(Ps4Binary, GivesAComputeShaderItsRegistersWithOrWithoutAnOuterHeader) {
  for (const std::string outer : {"", ".fill 9, 4, 1\n"}) {
    const Container container = load_source(outer + ps4_binary(4, 4, "0, 0x88, 8, 4, 1")).value();
    const isa::Launch launch = isa::describe_launch(select_shader(container)->shader()).value();
    EXPECT_EQ(container.format, Format::Ps4Binary);
    EXPECT_EQ(load_le<u32>(*container.code, 0), 0xbeeb03ff);
    EXPECT_EQ(launch.user_sgpr_count, 4U);
    EXPECT_EQ(launch.scratch_bytes, 12U);
    EXPECT_THAT(launch.workgroup_size, testing::ElementsAre(8, 4, 1));
  }
}

TEST(Ps4Binary, GivesAPixelShaderItsRegisters) {
  const Container container =
      load_source(ps4_binary(2, 0, "1, 2, 3, 4, 5, 6, 7, 8, 9, 10")).value();
  const Shader shader = container.shaders.at(0).shader();
  EXPECT_EQ(shader.stage, Stage::Pixel);
  EXPECT_EQ(isa::find_register(shader, Register::SpiShaderColFormat), 4U);
  EXPECT_EQ(isa::find_register(shader, Register::CbShaderMask), 10U);
}

TEST(Ps4Binary, GivesEachStageTheRegistersOfItsHardwareStage) {
  const std::tuple<u32, u32, Stage, Register> cases[] = {
      {1, 1, Stage::Vertex, Register::SpiShaderPgmRsrc2Vs},
      {1, 6, Stage::Copy, Register::SpiShaderPgmRsrc2Vs},
      {1, 8, Stage::Domain, Register::SpiShaderPgmRsrc2Vs},
      {3, 5, Stage::Geometry, Register::SpiShaderPgmRsrc2Gs},
      {5, 2, Stage::Vertex, Register::SpiShaderPgmRsrc2Es},
      {5, 9, Stage::Domain, Register::SpiShaderPgmRsrc2Es},
      {6, 3, Stage::Vertex, Register::SpiShaderPgmRsrc2Ls},
      {7, 7, Stage::Hull, Register::SpiShaderPgmRsrc2Hs}};
  for (const auto& [type, footer_type, stage, rsrc2] : cases) {
    SCOPED_TRACE(footer_type);
    const Container container = load_source(ps4_binary(type, footer_type, "1, 2, 3, 4, 5")).value();
    const Shader shader = container.shaders.at(0).shader();
    EXPECT_EQ(shader.stage, stage);
    EXPECT_EQ(isa::find_register(shader, rsrc2), 2U);
  }
}

TEST(Ps5Header, TakesTheStageAndItsWaveSizeFromTheEnabledStages) {
  // VGT_SHADER_STAGES_EN, with HS_W32_EN in each.
  const std::tuple<u32, u32, Stage, u32> cases[] = {{2, 0x202000, Stage::Vertex, 64},
                                                    {2, 0x202030, Stage::Geometry, 64},
                                                    {2, 0x20200d, Stage::Domain, 64},
                                                    {3, 0x20200d, Stage::Hull, 32}};
  for (const auto& [type, enabled, stage, wave_size] : cases) {
    std::string source = ps5_header(type) + "s_endpgm";
    source.replace(source.find("0x1b6, 0x8002"), 13, fmt::format("0x2d5, {}", enabled));
    const StoredShader stored = select_shader(load_source(source).value()).value();
    EXPECT_EQ(stored.stage, stage);
    EXPECT_EQ(stored.wave_size, wave_size);
  }
}

TEST(Ps5Header, GivesRegistersAndTheWaveSizeWhereTheyHoldIt) {
  const StoredShader pixel = select_shader(load_source(ps5_header(1) + "s_endpgm").value()).value();
  EXPECT_EQ(pixel.arch, Arch::Ps5);
  EXPECT_EQ(pixel.stage, Stage::Pixel);
  EXPECT_EQ(pixel.wave_size, 32U);

  const std::string compute = ps5_header(0) + "s_endpgm";
  EXPECT_THAT(select_shader(load_source(compute).value()).error().message, HasSubstr("--wave"));
  const StoredShader program =
      select_shader(load_source(compute, {.wave_size = 64}).value()).value();
  EXPECT_EQ(program.workgroup_size[0], 32U);
  EXPECT_EQ(isa::find_register(program.shader(), Register::ComputePgmRsrc2), 0x88U);
}

TEST(Ps5Header, AloneIsDescribedButNotRun) {
  const Container container = load_source(ps5_header(1)).value();
  EXPECT_THAT(summarise(container), HasSubstr("SPI_PS_IN_CONTROL"));
  EXPECT_THAT(select_shader(container).error().message, HasSubstr("header alone"));
}

TEST(ConsoleFiles, RefuseUnknownTypesAndMissingParts) {
  EXPECT_THAT(load_source(ps4_code(12)).error().message, HasSubstr("unknown shader type 12"));
  EXPECT_THAT(load_source(ps5_header(8)).error().message, HasSubstr("public sources"));
  for (const std::string& source :
       {ps4_code(1), ps4_binary(4, 4, "0, 0, 1, 1, 1"), ps5_header(1) + "s_endpgm"}) {
    const std::vector<std::byte> file = test::assemble(source, Arch::Gfx700);
    EXPECT_FALSE(load(Bytes(file).first(file.size() - 1)));
  }
}

}  // namespace
}  // namespace relane::container
