#include <gmock/gmock.h>

#include "embedding/c_structs.hpp"
#include "harness/assemble.hpp"

namespace relane {
namespace {

constexpr u32 kVkVertex = 0x1;
constexpr u32 kVkFragment = 0x10;
constexpr u32 kTriangleStrip = 6;
constexpr u32 kQuads = 19;

class CProgram : public testing::Test {
 protected:
  CProgram() {
    for (const u32 i : {0U, 1U}) {
      relane_shader_init(&parts[i], sizeof parts[i]);
      parts[i].stage = i == 0 ? RELANE_VERTEX : RELANE_PIXEL;
      parts[i].code = code[i].data();
      parts[i].code_size = code[i].size();
      parts[i].registers = &topology;
      parts[i].register_count = 1;
    }
    relane_target_init(&target, sizeof target);
    relane_draw_init(&draw, sizeof draw);
  }

  ~CProgram() override {
    for (relane_module* module : modules) relane_module_destroy(module);
    relane_program_destroy(program);
    relane_error_destroy(error);
  }

  relane_status analyse_parts(u64 features) {
    const relane_shader* const pointers[] = {&parts[0], &parts[1]};
    return relane_analyse_program(pointers, 2, nullptr, features, &program, &error);
  }

  Program analyse_in_cpp(FeatureSet features) const {
    const RegisterValue given{Register::VgtPrimitiveType, topology.value};
    const Shader shaders[] = {{.stage = Stage::Vertex, .code = code[0], .registers = {&given, 1}},
                              {.stage = Stage::Pixel, .code = code[1], .registers = {&given, 1}}};
    return analyse_program(shaders, {.features = features}).value();
  }

  /// Each shader gets a set and 32 bytes of push constants of its own.
  relane_status emit_all(size_t count) {
    std::vector<relane_target> targets(count, target);
    std::vector<const relane_target*> pointers;
    std::vector<relane_key> keys;
    for (u32 i = 0; i < count; ++i) {
      targets[i].set = i;
      targets[i].push_constant_offset = 32 * i;
      targets[i].push_constant_bytes = 32;
      pointers.push_back(&targets[i]);
      keys.push_back(relane_analysis_default_key(relane_program_shader(program, i)));
    }
    modules.resize(count);
    return relane_emit_program(program, keys.data(), pointers.data(), modules.data(), count,
                               &error);
  }

  std::vector<std::byte> code[2] = {
      test::assemble("exp pos0 v0, v0, v0, v0 done\ns_endpgm", Arch::Gfx700),
      test::assemble("v_interp_mov_f32 v2, p0, attr0.x\nexp mrt0 v2, v2, v2, v2 done vm\ns_endpgm",
                     Arch::Gfx700)};
  relane_register topology{static_cast<u32>(Register::VgtPrimitiveType), kTriangleStrip};
  relane_shader parts[2]{};
  relane_target target{};
  relane_draw draw{};
  relane_program* program = nullptr;
  std::vector<relane_module*> modules;
  relane_error* error = nullptr;
};

TEST_F(CProgram, EmitsModulesThatLink) {
  ASSERT_EQ(analyse_parts(target.features), RELANE_OK) << relane_error_message(error);
  EXPECT_EQ(relane_program_route(program), RELANE_ROUTE_FAST);
  EXPECT_EQ(relane_program_route_cause(program), nullptr);
  ASSERT_EQ(relane_program_shader_count(program), 2U);
  EXPECT_EQ(relane_analysis_vk_stage(relane_program_shader(program, 0)), kVkVertex);
  EXPECT_EQ(relane_analysis_vk_stage(relane_program_shader(program, 1)), kVkFragment);
  EXPECT_EQ(relane_analysis_part(relane_program_shader(program, 1)), 1U);
  EXPECT_EQ(relane_program_shader(program, 2), nullptr);

  relane_pass pass{.struct_size = sizeof pass};
  ASSERT_TRUE(relane_program_pass(program, 0, &pass));
  EXPECT_EQ(pass.kind, RELANE_PASS_GUEST_DRAW);
  EXPECT_EQ(pass.shader_count, 2U);
  EXPECT_FALSE(pass.is_indirect);
  EXPECT_FALSE(relane_program_pass(program, 1, &pass));
  u32 size[3]{};
  EXPECT_FALSE(relane_pass_size(program, 0, &draw, size));
  EXPECT_EQ(relane_ring_bytes(program, &draw), 0U);

  ASSERT_EQ(emit_all(2), RELANE_OK) << relane_error_message(error);
  // The vertex shader exports no parameter, so only linking can have declared this one.
  relane_module_info info{.struct_size = sizeof info};
  relane_module_describe(modules[0], &info);
  EXPECT_EQ(info.output_locations, 1U);
}

TEST_F(CProgram, GivesThePassesThatTheCppApiGives) {
  topology.value = kQuads;
  FeatureSet features = Host().features;
  features.remove(Feature::GeometryShaders);
  features.remove(Feature::TessellationShaders);
  ASSERT_EQ(analyse_parts(embedding::to_c(features)), RELANE_OK) << relane_error_message(error);
  const Program expected = analyse_in_cpp(features);
  EXPECT_EQ(relane_program_route(program), static_cast<u32>(expected.route));
  draw.count = 400;
  draw.instances = 3;
  const Draw same{.count = 400, .instances = 3};
  EXPECT_EQ(relane_ring_bytes(program, &draw), ring_bytes(expected, same));
  for (u32 i = 0; i < expected.passes.size(); ++i) {
    relane_pass pass{.struct_size = sizeof pass};
    ASSERT_TRUE(relane_program_pass(program, i, &pass));
    EXPECT_EQ(pass.kind, static_cast<u32>(expected.passes[i].kind));
    EXPECT_EQ(pass.first_shader, expected.passes[i].first_shader);
    std::array<u32, 3> size{};
    const bool is_sized = pass.kind >= RELANE_PASS_DISPATCH && !pass.is_indirect;
    ASSERT_EQ(relane_pass_size(program, i, &draw, size.data()), is_sized);
    if (!is_sized) continue;
    EXPECT_EQ(size, pass_size(expected, i, same));
  }
}

TEST_F(CProgram, NamesThePartThatFails) {
  parts[1].entry = 2;
  EXPECT_EQ(analyse_parts(target.features), RELANE_INVALID_INPUT);
  EXPECT_EQ(program, nullptr);
  EXPECT_EQ(relane_error_part(error), 1U);
}

TEST_F(CProgram, RefusesArraysOfAnotherLength) {
  ASSERT_EQ(analyse_parts(target.features), RELANE_OK);
  EXPECT_EQ(emit_all(1), RELANE_INVALID_INPUT);
  EXPECT_EQ(modules[0], nullptr);
}

TEST_F(CProgram, ADrawHasItsNewFieldsOrTheirDefaults) {
  draw = {.struct_size = sizeof draw,
          .registers = &topology,
          .register_count = 1,
          .count = 2,
          .instances = 3,
          .base_vertex = 4,
          .index_bytes = 1,
          .index_address = 6};
  const Draw whole = embedding::from_c(&draw);
  ASSERT_EQ(whole.registers.size(), 1U);
  EXPECT_EQ(whole.registers[0].address, Register::VgtPrimitiveType);
  EXPECT_EQ(std::tie(whole.count, whole.instances, whole.base_vertex, whole.index_bytes,
                     whole.index_address),
            std::tuple(2U, 3U, 4U, 1U, u64{6}));

  draw.struct_size = offsetof(relane_draw, registers);
  const Draw older = embedding::from_c(&draw);
  EXPECT_TRUE(older.registers.empty());
  EXPECT_EQ(older.instances, 1U);
}

}  // namespace
}  // namespace relane
