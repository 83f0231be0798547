// What the code computes is the conformance suite's business. These are about its form.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>

#include "harness/glsl.hpp"
#include "relane/usc.hpp"
#include "simulator/task.hpp"
#include "usc/accesses.hpp"
#include "usc/sample_control.hpp"
#include "usc/samples.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {
namespace {

using testing::HasSubstr;
using testing::Not;

Result<Program> compile_text(std::string_view stage, const std::string& body,
                             const Options& options = {}) {
  return compile(test::compile_glsl(stage, "#version 460\n" + body), options);
}

std::string listing_of(std::string_view stage, const std::string& body,
                       const Options& options = {}) {
  const Result<Program> program = compile_text(stage, body, options);
  return program ? listing(program->code).value() : describe(program.error());
}

u32 temporaries_in(const DecodedProgram& program) {
  u32 count = 0;
  for (const Group& group : program.groups) {
    for_each_access(group, [&](Register reg, u32 width, bool) {
      if (reg.bank == Bank::Temporary) count = std::max(count, reg.index + width);
    });
  }
  return count;
}

const Placement& placement_of(const Program& program, Content content) {
  return *std::find_if(program.layout.begin(), program.layout.end(),
                       [&](const Placement& each) { return each.content == content; });
}

TEST(UscBackEnd, TakesNoMoreGroupsOrTemporariesThanMesa) {
  for (const std::string name : kSampleNames) {
    const DecodedProgram mesa = decode(sample_bytes(name)).value();
    for (const bool direct : {false, true}) {
      const Result<Program> ours =
          compile(test::compile_glsl(name.substr(name.size() - 4), sample_text(name)),
                  {.direct_iterators = direct});
      ASSERT_TRUE(ours) << describe(ours.error());
      EXPECT_EQ(decode(ours->code).value().groups.size(), ours->groups);
      EXPECT_LE(ours->groups, mesa.groups.size()) << name;
      EXPECT_LE(ours->temporaries, temporaries_in(mesa)) << name;
    }
  }
}

TEST(UscBackEnd, WholeVectorsNeedNoCopies) {
  const std::string text = listing_of("comp", R"(
      layout(binding = 0) buffer Data { vec4 data[]; };
      void main() {
        uint at = gl_LocalInvocationIndex;
        data[at + 1] = data[at];
        data[at + 2] = unpackUnorm4x8(packSnorm4x8(data[at + 3] * 2));
      })");
  EXPECT_THAT(text, HasSubstr("(rpt4) unpck.u8888"));
  EXPECT_THAT(text, Not(HasSubstr("mbyp")));
}

TEST(UscBackEnd, ALoopsVariablesStayInPlace) {
  const std::string text = listing_of("comp", R"(
      layout(binding = 0) buffer Data { uint n; uint sum; };
      void main() {
        uint i = n, total = sum;
        do total += i; while (--i != 0);
        sum = total;
      })");
  ASSERT_THAT(text, HasSubstr("cndlt"));
  const size_t first = text.find("br.allinst");
  EXPECT_THAT(text.substr(first, text.find("cndlt") - first), Not(HasSubstr("mbyp ft0, s0; s0=")));
}

TEST(UscBackEnd, TheLastGroupFillsItsOwnCacheLines) {
  const Program program = compile_text("vert", "void main() { gl_Position = vec4(0.3); }").value();
  const DecodedProgram decoded = decode(program.code).value();
  EXPECT_EQ(decoded.offsets.end()[-2] % 8, 0U);
  EXPECT_EQ(decoded.offsets.back() % 8, 0U);
}

TEST(UscBackEnd, DrawParametersAreWhereTheLayoutSays) {
  const Program program = compile_text("vert", R"(void main() {
        gl_Position = vec4(gl_VertexIndex, gl_InstanceIndex, gl_BaseVertex, gl_BaseInstance);
        gl_PointSize = gl_DrawID;
      })")
                              .value();
  simulator::Task task{.lanes = {{}}};
  u32 number = 0;
  for (const Content content : {Content::VertexIndex, Content::InstanceIndex, Content::BaseVertex,
                                Content::BaseInstance, Content::DrawIndex}) {
    task.lanes[0].vertex_inputs[placement_of(program, content).first] = ++number;
  }
  interp::AddressSpace memory;
  ASSERT_TRUE(simulator::run(decode(program.code).value(), task, memory));
  EXPECT_EQ(placement_of(program, Content::PointSize).first, 4U);
  for (u32 output = 0; output < 5; ++output) {
    EXPECT_EQ(std::bit_cast<float>(task.lanes[0].vertex_outputs[output].value), float(output + 1));
  }
}

TEST(UscBackEnd, RobustBuffersKeepAccessesInBounds) {
  const Program program = compile_text("comp", R"(
      layout(local_size_x = 4) in;
      layout(binding = 0) buffer Data { uint data[]; };
      void main() { data[gl_LocalInvocationIndex] += data[gl_LocalInvocationIndex + 1] + 1; })",
                                       {.robust_buffers = true})
                              .value();
  interp::AddressSpace memory;
  ASSERT_TRUE(memory.map(0x1000, std::vector<std::byte>(16, std::byte{1})));
  simulator::Task task{.shareds = {0x1000, 0, 8}};
  task.lanes.resize(4);
  for (u32 i = 0; i < 4; ++i) task.lanes[i].vertex_inputs[0] = i;
  ASSERT_TRUE(simulator::run(decode(program.code).value(), task, memory));
  std::array<u32, 4> data{};
  memory.load(0x1000, std::as_writable_bytes(std::span(data)));
  EXPECT_EQ(data, (std::array<u32, 4>{0x02020203, 0x01010102, 0x01010101, 0x01010101}));
}

TEST(UscBackEnd, WhatItCannotDoIsAClearError) {
  const std::string vectors = "layout(binding = 0) buffer Data { vec4 a[70], b[70]; };";
  EXPECT_THAT(listing_of("comp", vectors + "void main() { b[1] = a[1]; }", {.temporaries = 2}),
              HasSubstr("one instruction needs more than 2 temporary registers"));
  EXPECT_THAT(listing_of("comp", "layout(local_size_x = 256) in; void main() {}"),
              HasSubstr("1 to 128 invocations, not 256x1x1"));
  EXPECT_THAT(listing_of("comp", "shared uint n[4097]; void main() { n[gl_WorkGroupID.x] = 1; }"),
              HasSubstr("more than 16384 bytes of shared memory"));
  EXPECT_THAT(listing_of("frag", R"(
                  layout(binding = 0) uniform sampler2D s[52];
                  layout(location = 0) out vec4 c;
                  void main() { c = texture(s[int(gl_FragCoord.x)], vec2(0)); })"),
              HasSubstr("more than 1024 shared registers"));
  EXPECT_THAT(listing_of("frag", R"(
                  layout(binding = 0) buffer D { uint n; };
                  void main() { gl_SampleMask[0] = int(atomicAdd(n, 1)); })"),
              HasSubstr("a sample mask beside atomics"));
  EXPECT_THAT(listing_of("frag", "layout(location = 0) out uint n; void main() { n = 1; }"),
              HasSubstr("an integer colour needs a pixel format of 32-bit components"));
  EXPECT_THAT(listing_of("frag", R"(
                  layout(location = 0) in vec4 v[16];
                  layout(location = 0) out vec4 c;
                  void main() { c = v[int(gl_FragCoord.x)]; })"),
              HasSubstr("more than 256 coefficient registers"));
}

TEST(UscBackEnd, SpillsOnlyWhatDoesNotFit) {
  const auto copying = [](u32 vectors) {
    return compile_text("comp",
                        fmt::format("layout(binding = 0) buffer Data {{ vec4 a[{0}], b[{0}]; }};"
                                    "void main() {{ b = a; }}",
                                    vectors))
        .value();
  };
  EXPECT_EQ(copying(56).spill_bytes, 0U);
  const Program program = copying(70);
  EXPECT_LE(program.temporaries, kTemporaryCount);
  EXPECT_EQ(program.temporaries, temporaries_in(decode(program.code).value()));
  EXPECT_THAT(program.spill_bytes,
              testing::AllOf(testing::Ge(4 * (280 - 248)), testing::Le(4 * 80)));
  EXPECT_EQ(placement_of(program, Content::Spill).count, 3U);
}

TEST(UscBackEnd, ASampleGivesOnlyTheChannelsThatAreRead) {
  EXPECT_THAT(
      listing_of("frag", R"(
                  layout(binding = 0) uniform sampler2D s;
                  layout(location = 0) out vec4 c;
                  void main() { c = texture(s, gl_FragCoord.xy).yyxx; })"),
      HasSubstr("smp2d.fcnorm s4, drc0, s0, s1, s2, 2; s0=sh[0..3], s1=r[0..1], s2=sh[8..11]"));
}

TEST(UscBackEnd, APreambleTakesWhatIsUniform) {
  const std::string shader = R"(
      layout(binding = 0) uniform Scene { mat4 projection, view; };
      layout(location = 0) in vec4 position;
      void main() { gl_Position = projection * view * position; })";
  const Program alone = compile_text("vert", shader).value();
  const Program split = compile_text("vert", shader, {.preamble = true}).value();
  EXPECT_TRUE(alone.preamble.code.empty());
  EXPECT_EQ(alone.statistics.arithmetic - split.statistics.arithmetic, 64U + 1);  // And an address.
  EXPECT_EQ(split.statistics.memory, 0U);
  EXPECT_EQ(placement_of(split, Content::PreambleResults).count, 16U);
}

TEST(UscBackEnd, APreambleLeavesWhatTheShaderMayOverwrite) {
  const Program program = compile_text("comp", R"(
      layout(binding = 0) buffer A { uint a; };
      layout(binding = 1) buffer B { uint b, c; };
      void main() { b = gl_LocalInvocationIndex; c = a * a; })",
                                       {.preamble = true})
                              .value();
  EXPECT_TRUE(program.preamble.code.empty());
}

TEST(UscBackEnd, CountsGroupsByKindAndPath) {
  const Program program = compile_text("comp", R"(
      layout(binding = 0) buffer Data { float x; };
      #define SQUARE_TEN_TIMES y *= y, y *= y, y *= y, y *= y, y *= y, y *= y, y *= y, y *= y, y *= y, y *= y;
      void main() {
        float y = x;
        if (y > 1) { SQUARE_TEN_TIMES } else { y += 1; SQUARE_TEN_TIMES SQUARE_TEN_TIMES }
        x = y;
      })")
                              .value();
  const Statistics& counts = program.statistics;
  EXPECT_EQ(counts.arithmetic + counts.bitwise + counts.memory + counts.control, program.groups);
  EXPECT_EQ(counts.memory, 2U);
  EXPECT_EQ(counts.longest_path, program.groups - 10);
  EXPECT_EQ(counts.shortest_path, program.groups - 21);
  EXPECT_THAT(annotated_listing(program).value(),
              testing::EndsWith(
                  fmt::format("shortest {} groups, longest {} groups; loops, each taken once: 0\n",
                              counts.shortest_path, counts.longest_path)));
}

TEST(UscValidator, RefusesWhatPcoNeverEmits) {
  const Register r0{Bank::Temporary, 0};
  const auto objection = [](const Group& group) {
    const Result<void> result = validate(group);
    return result ? "none" : result.error().message;
  };
  const Group sum = make_group(Shape::Arithmetic, Opcode::FAdd, {r0, r0}, r0);
  EXPECT_EQ(objection(sum), "none");

  Group changed = sum;
  changed.sources[1] = Register{Bank::Coefficient, 0};
  EXPECT_THAT(objection(changed), HasSubstr("a source that its position cannot reach"));
  changed = sum;
  changed.sources[0] = kPixelX;
  EXPECT_THAT(objection(changed), HasSubstr("a source that its position cannot reach"));
  changed = sum;
  changed.phases[kPhase1] = Opcode::FMul;
  EXPECT_THAT(objection(changed), HasSubstr("a wiring that PCO never emits"));
  changed = sum;
  changed.repeat = 2;
  EXPECT_THAT(objection(changed), HasSubstr("a repeat that PCO never emits"));
  changed = sum;
  changed.results[0] = pixel_output(0);
  EXPECT_THAT(objection(changed), HasSubstr("no overlap check"));
  changed = sum;
  changed.results[0] = r0 + kTemporaryCount;
  EXPECT_THAT(objection(changed), HasSubstr("out of range"));
  changed = sum;
  changed.atomic = true;
  EXPECT_THAT(objection(changed), HasSubstr("a wiring that PCO never emits"));

  const Register state{Bank::Shared, 0};
  changed = make_group(Shape::BackEnd, SampleControl{}.operation(), {state, r0, state, {}, r0});
  EXPECT_EQ(objection(changed), "none");
  changed.sources[2] = r0;
  EXPECT_THAT(objection(changed), HasSubstr("a sample's operand in the wrong bank"));
}

}  // namespace
}  // namespace relane::usc
