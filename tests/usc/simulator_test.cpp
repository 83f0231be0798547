#include <gmock/gmock.h>

#include <bit>

#include "simulator/task.hpp"
#include "usc/samples.hpp"

namespace relane::simulator {
namespace {

using testing::HasSubstr;

usc::DecodedProgram sample_program(const std::string& name) {
  return usc::decode(usc::sample_bytes(name)).value();
}

std::string outcome(const usc::DecodedProgram& program, Task& task) {
  interp::AddressSpace memory;
  const Result<void> result = run(program, task, memory);
  return result ? "ok" : describe(result.error());
}

/// One fragment at (2, 3), where 1/w is 0.5 and the colour is (0.4, 0.8, 0.8, 0.2).
Task coloured_fragment() {
  Task task{.lanes = {{}}};
  task.lanes[0].positions[0] = {2, 3};
  for (const float term : {0.25F, 0.0F,  0.0F, 0.0F, /**/ 0.1F, 0.0F, 0.0F, 0.0F,  //
                           0.0F,  0.1F,  0.1F, 0.0F, /**/ 0.0F, 0.0F, 0.4F, 0.0F,  //
                           0.2F,  -0.1F, 0.0F, 0.0F}) {
    task.coefficients.emplace_back(std::bit_cast<u32>(term));
  }
  return task;
}

u32 first_pixel_output(const Task& task) {
  return task.lanes[0].specials[usc::pixel_output(0).index].value;
}

TEST(UscSimulator, MesasConstantShaderWritesItsColour) {
  Task task{.lanes = {{}}};
  ASSERT_EQ(outcome(sample_program("constant.frag"), task), "ok");
  EXPECT_EQ(first_pixel_output(task), 0xff4080ff);
}

TEST(UscSimulator, MesasVaryingShaderScalesAndPacksItsColour) {
  Task task = coloured_fragment();
  ASSERT_EQ(outcome(sample_program("varying.frag"), task), "ok");
  EXPECT_EQ(first_pixel_output(task), 0x33993333U);  // (0.2, 0.2, 0.6, 0.2)
}

TEST(UscSimulator, MesasVertexShaderScalesItsPosition) {
  Task task{.lanes = {{}}};
  Lane& lane = task.lanes[0];
  for (u32 i = 0; i < 8; ++i) lane.vertex_inputs[i] = std::bit_cast<u32>(float(i + 1));
  ASSERT_EQ(outcome(sample_program("scale.vert"), task), "ok");
  EXPECT_TRUE(lane.emitted);
  for (u32 i = 0; i < 4; ++i) {
    EXPECT_EQ(std::bit_cast<float>(lane.vertex_outputs[i].value), float((i + 1) * (i + 5)));
  }
}

TEST(UscSimulator, AResultIsPoisonUntilItsWait) {
  usc::DecodedProgram program = sample_program("varying.frag");
  program.groups[7].phases[0].set(usc::Field::Counter, 1);
  Task task = coloured_fragment();
  EXPECT_THAT(outcome(program, task),
              HasSubstr("reads a register before its wait (at offset 0x88"));
}

TEST(UscSimulator, AnUnwrittenRegisterIsAnError) {
  Task task{.lanes = {{}}};
  EXPECT_THAT(outcome(sample_program("scale.vert"), task), HasSubstr("that nothing wrote"));
}

TEST(UscSimulator, AnEndlessLoopIsAnError) {
  usc::DecodedProgram program = sample_program("constant.frag");
  program.groups[1] = {.unit = usc::Unit::Control, .phases = {usc::Opcode::Branch}};
  Task task{.lanes = {{}}, .budget = 100};
  EXPECT_THAT(outcome(program, task), HasSubstr("runs too long"));
}

TEST(UscSimulator, AMutexMustBeReleasedAndASleeperWoken) {
  const auto with_locks = [](std::initializer_list<usc::Lock> locks) {
    usc::DecodedProgram program;
    for (const usc::Lock lock : locks) {
      program.groups.push_back(
          {.unit = usc::Unit::Control,
           .phases = {usc::Operation(usc::Opcode::Mutex, {{usc::Field::Lock, lock}})}});
    }
    program.groups.push_back(
        {.unit = usc::Unit::Control, .ends = true, .phases = {usc::Opcode::Nop}});
    program.offsets.resize(program.groups.size() + 1);
    Task task{.lanes = {{}}};
    return outcome(program, task);
  };
  using enum usc::Lock;
  EXPECT_EQ(with_locks({Take, Release}), "ok");
  EXPECT_THAT(with_locks({Take}), HasSubstr("ends while it holds a mutex"));
  EXPECT_THAT(with_locks({Release}), HasSubstr("a mutex that it does not hold"));
  EXPECT_THAT(with_locks({Take, ReleaseAndSleep}), HasSubstr("all wait for each other"));
}

}  // namespace
}  // namespace relane::simulator
