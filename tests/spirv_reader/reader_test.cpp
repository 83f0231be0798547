// What shaders compute once they are read is checked by `scripts/conformance usc`.
#include "spirv_reader/reader.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <spirv-tools/libspirv.hpp>

#include "harness/glsl.hpp"
#include "ir/verify.hpp"
#include "relane/usc.hpp"

namespace relane::spirv_reader {
namespace {

using testing::HasSubstr;

std::string verdict_on(const std::vector<u32>& words) {
  const Result<ReadShader> shader = read(words);
  return shader ? "accepted" : describe(shader.error());
}

std::vector<u32> glsl_module(std::string_view stage, const std::string& body) {
  return test::compile_glsl(stage, "#version 460\n" + body);
}

/// A compute shader with `blocks` as its body and `functions` after it.
std::vector<u32> assembled_module(const std::string& blocks, const std::string& functions = "") {
  std::vector<u32> words;
  EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0)
                  .Assemble(R"(OpCapability Shader
                               OpMemoryModel Logical GLSL450
                               OpEntryPoint GLCompute %main "main"
                               %void = OpTypeVoid
                               %bool = OpTypeBool
                               %uint = OpTypeInt 32 0
                               %function = OpTypeFunction %void
                               %one = OpConstant %uint 1
                               %true = OpConstantTrue %bool
                               %main = OpFunction %void None %function
                               %entry = OpLabel )" +
                                blocks + " OpFunctionEnd " + functions,
                            &words));
  return words;
}

constexpr const char* kBusyShader = R"(
    struct Light { vec3 direction; float power[2]; };
    layout(binding = 0) uniform Scene { mat3 turn; Light lights[2]; } scenes[2];
    layout(set = 1, binding = 3) buffer Counts { uint total; uint counts[]; };
    layout(push_constant) uniform Pushed { uint mode; vec4 tint; };
    layout(location = 0) centroid in vec3 normal;
    layout(location = 1) flat in uint which;
    layout(location = 0) out vec4 colour;
    float shade(Light light, inout uint visits) {
      if (++visits > 5) discard;
      return max(dot(light.direction, scenes[0].turn * normal), 0) * light.power[which];
    }
    void main() {
      uint visits = counts.length();
      colour = tint;
      for (uint i = 0; i < which; ++i) {
        switch (mode) {
          case 0: continue;
          case 1: colour[i] += shade(scenes[which].lights[i], visits);
          default: if (colour.x > 1 && counts[i] != 0) return;
        }
        atomicAdd(total, packUnorm4x8(colour));
      }
    })";

TEST(SpirvReader, GivesEachBufferANumber) {
  const ReadShader shader = read(glsl_module("frag", kBusyShader)).value();
  EXPECT_EQ(shader.function.header.stage, ir::HostStage::Fragment);
  EXPECT_EQ(shader.push_constant_bytes, 32U);
  EXPECT_THAT(shader.buffers,
              testing::UnorderedElementsAre(BufferBinding{1, 3, 0}, BufferBinding{0, 0, 0},
                                            BufferBinding{0, 0, 1}));
}

TEST(SpirvReader, ALoopCarriesOnlyWhatItChanges) {
  const ir::Function function = read(glsl_module("comp", R"(
      layout(binding = 0) buffer Data { uint data[]; };
      void main() {
        uint step = data[0], sum = 0;
        for (uint i = 0; i < 4; ++i)
          for (uint j = 0; j < i; ++j) sum += step;
        data[1] = sum;
      })"))
                                    .value()
                                    .function;
  EXPECT_EQ(std::count_if(function.code.begin(), function.code.end(),
                          [](const ir::Inst& inst) { return inst.op == ir::Op::LoopPhi; }),
            4);  // i and sum, then j and sum.
}

TEST(SpirvReader, NamesWhatItDoesNotSupport) {
  const auto verdict = [](std::string_view stage, const std::string& body) {
    return verdict_on(glsl_module(stage, body));
  };
  const std::string colour = "layout(location = 0) out vec4 c;";
  EXPECT_THAT(verdict("frag", colour + "void main() { c = vec4(double(c.x) / 3); }"),
              HasSubstr("does not support the capability Float64 (at offset"));
  EXPECT_THAT(
      verdict("geom", "layout(points) in; layout(points, max_vertices = 1) out; void main() {}"),
      HasSubstr("stages other than vertex, fragment and compute"));
}

TEST(SpirvReader, TakesTheCallersSpecialisationConstants) {
  const std::vector<u32> words = glsl_module("comp", R"(
      layout(local_size_x_id = 0) in;
      layout(constant_id = 1) const int kRows = 2;
      shared float table[kRows * 3];
      void main() { table[gl_LocalInvocationIndex] = 1; })");
  const auto with = [&](std::vector<usc::Constant> constants) {
    return read(words, {.constants = std::move(constants)});
  };
  EXPECT_EQ(with({})->function.header.shared_bytes, 24U);
  const ir::Header header = with({{0, u64{96}}, {1, 7.0}, {9, 1.5}})->function.header;
  EXPECT_EQ(header.thread_count(), 96U);
  EXPECT_EQ(header.shared_bytes, 84U);
  EXPECT_THAT(with({{1, 2.5}}).error().message, HasSubstr("32-bit integer, which cannot be 2.5"));
}

TEST(SpirvReader, RefusesMalformedModules) {
  EXPECT_EQ(verdict_on(assembled_module("OpReturn")), "accepted");
  EXPECT_EQ(verdict_on({1, 2, 3}), "this is not a SPIR-V module");
  EXPECT_THAT(read(assembled_module("OpReturn"), {.entry_point = "other"}).error().message,
              HasSubstr("named other"));
  EXPECT_THAT(verdict_on(assembled_module("")), HasSubstr("a block has no end"));
  EXPECT_THAT(verdict_on(assembled_module("OpBranch %entry")), HasSubstr("not structured"));
  EXPECT_THAT(verdict_on(assembled_module("OpBranch %one")), HasSubstr("not to a label"));
  EXPECT_THAT(verdict_on(assembled_module("%x = OpFunctionCall %void %main OpReturn")),
              HasSubstr("calls itself"));
  EXPECT_THAT(verdict_on(assembled_module("%x = OpIAdd %uint %one %true OpReturn")),
              HasSubstr("wrong type"));
  EXPECT_THAT(verdict_on(assembled_module("%x = OpIAdd %uint %one %x OpReturn")),
              HasSubstr("has no value"));
}

TEST(SpirvReader, CallsThatMultiplyWithoutEndHitALimit) {
  std::string functions;
  for (u32 i = 0; i < 40; ++i) {
    functions += fmt::format(
        "%f{0} = OpFunction %void None %function %l{0} = OpLabel "
        "%a{0} = OpFunctionCall %void %f{1} %b{0} = OpFunctionCall %void %f{1} "
        "OpReturn OpFunctionEnd ",
        i, i + 1);
  }
  functions += "%f40 = OpFunction %void None %function %last = OpLabel OpReturn OpFunctionEnd";
  EXPECT_THAT(verdict_on(assembled_module("%x = OpFunctionCall %void %f0 OpReturn", functions)),
              HasSubstr("too large once its calls are inlined"));
}

constexpr const char* kSamplingShader = R"(
    layout(binding = 0) uniform sampler2DArrayShadow shadows[2];
    layout(binding = 1) uniform texture3D volume;
    layout(binding = 2) uniform sampler how;
    layout(binding = 3, r32ui) uniform uimage2D counts;
    layout(location = 0) in vec4 at;
    layout(location = 0) out vec4 colour;
    void main() {
      float table[70];
      table[int(at.x)] = texture(shadows[int(at.w)], interpolateAtOffset(at, dFdx(at.xy)));
      if (!gl_FrontFacing) discard;
      colour = textureGrad(sampler3D(volume, how), at.xyz, at.yzw, at.zwx) * table[int(at.y)];
      imageStore(counts, ivec2(at), uvec4(imageAtomicCompSwap(counts, imageSize(counts) - 1, 1, 2)));
    })";

void expect_damage_to_be_noticed(const std::vector<u32>& original, u32 trials) {
  std::mt19937 random(testing::GTEST_FLAG(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                                   : 1);
  u32 accepted = 0;
  for (u32 trial = 0; trial < trials; ++trial) {
    std::vector<u32> words = original;
    u32& word = words[random() % words.size()];
    const std::array<u32, 4> damage{word + 1, word ^ 1U << random() % 32,
                                    u32(random() % original[3]), words[random() % words.size()]};
    word = damage[random() % damage.size()];
    const Result<ReadShader> shader = read(words);
    if (!shader) continue;
    const Result<void> verified = ir::verify(shader->function);
    ASSERT_TRUE(verified) << "trial " << trial << ": " << describe(verified.error());
    if (++accepted % 4 != 0) continue;
    const Result<usc::Program> program = usc::compile(words);
    ASSERT_TRUE(program || program.error().kind != ErrorKind::Internal)
        << describe(program.error());
  }
  EXPECT_GT(accepted, trials / 15);
}

TEST(SpirvReader, ADamagedModuleGivesAnErrorOrWellFormedIr) {
  expect_damage_to_be_noticed(glsl_module("frag", kBusyShader), 1000);
  expect_damage_to_be_noticed(glsl_module("frag", kSamplingShader), 500);
}

}  // namespace
}  // namespace relane::spirv_reader
