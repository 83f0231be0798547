// Programs of several parts.
#include "relane/program.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/assemble.hpp"

namespace relane::test {
namespace {

class TwoParts : public testing::Test {
 protected:
  Result<std::vector<Module>> emitted(const Layout& vertex, const Layout& pixel) const {
    const std::vector<Analysis> analyses = analyse_program(parts).value().shaders;
    const std::array keys{analyses[0].default_key(), analyses[1].default_key()};
    const std::array<EmitOptions, 2> options{{{.layout = vertex}, {.layout = pixel}}};
    return emit_program(analyses, keys, options);
  }

  const std::vector<std::byte> vertex_code = assemble(R"(
    buffer_load_dword v1, v0, s[0:3], 0 offen
    v_mov_b32 v2, s4
    exp pos0 v1, v1, v2, v2 done
    s_endpgm)",
                                                      Arch::Gfx700);
  const std::vector<std::byte> pixel_code = assemble(R"(
    s_mov_b32 m0, s16
    v_interp_p1_f32 v2, v0, attr5.x
    v_interp_p2_f32 v2, v1, attr5.x
    buffer_load_dword v3, v2, s[0:3], 0 offen
    v_mov_b32 v4, s4
    exp mrt0 v2, v3, v4, v4 done vm
    s_endpgm)",
                                                     Arch::Gfx700);
  std::array<Shader, 2> parts{
      {{.stage = Stage::Vertex, .code = vertex_code}, {.stage = Stage::Pixel, .code = pixel_code}}};
  const Layout first{.push_constant_bytes = 64};
  const Layout second{.set = 1, .push_constant_offset = 64, .push_constant_bytes = 64};
};

TEST_F(TwoParts, TheVertexModuleDeclaresWhatThePixelModuleReads) {
  const std::vector<Module> modules = emitted(first, second).value();
  EXPECT_EQ(modules[1].stage.input_locations, 1U << 5);
  EXPECT_EQ(modules[0].stage.output_locations, 1U << 5);

  const Analysis alone = analyse(parts[0]).value();
  EXPECT_EQ(emit(alone, alone.default_key(), {.layout = first, .next_stage_inputs = 1 << 5})->spirv,
            modules[0].spirv);
}

TEST_F(TwoParts, MayNotShareABindingOrAPushConstant) {
  Layout same_set = second;
  same_set.set = 0;
  EXPECT_THAT(emitted(first, same_set).error().message, testing::HasSubstr("same binding"));
  same_set.first_binding = 8;
  EXPECT_TRUE(emitted(first, same_set));
  same_set.push_constant_offset = 0;
  EXPECT_THAT(emitted(first, same_set).error().message, testing::HasSubstr("same push constants"));
}

TEST_F(TwoParts, AnErrorNamesItsPart) {
  parts[1].entry = 2;
  EXPECT_EQ(analyse_program(parts).error().part, 1U);
}

TEST_F(TwoParts, ComeInTheOrderOfTheDrawAndShareAnArchitecture) {
  EXPECT_FALSE(analyse_program({}));
  EXPECT_FALSE(analyse_program(std::array{parts[1], parts[0]}));
  EXPECT_FALSE(emit_program(analyse_program(parts).value().shaders, {}, {}));
  parts[1].arch = Arch::Ps4;
  EXPECT_THAT(analyse_program(parts).error().message, testing::HasSubstr("architectures"));
}

}  // namespace
}  // namespace relane::test
