// A run of plain instructions must give the very IR that each gives by itself.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "ir/text/text.hpp"
#include "isa/decode/decoder.hpp"
#include "isa/text/disassembler.hpp"
#include "lift/families.hpp"

namespace relane::lift {
namespace {

/// The IR that stores the instruction's results, where every register is unknown at first.
template <typename Lift>
std::string results_of(const Shader& shader, const isa::Launch& launch,
                       const isa::Instruction& instruction, Lift lift) {
  Context context(shader, launch, {}, 64, 0);
  start_wave(context);
  const auto unknown = [&](u32 number) { return context.b.op_imm(ir::Op::UserData, number); };
  for (const isa::Operand& source : instruction.src) {
    if (source.is_vgpr()) context.set_vector(source.index, unknown(100 + source.index));
    if (source.is_sgpr() && source.index < isa::kExecLo)
      context.set_scalar(source.index, unknown(400 + source.index));
  }
  context.b.set_offset(instruction.offset);
  lift(context);
  const auto show = [&](ir::Value value) { context.b.op(ir::Op::Return, value); };
  if (instruction.dst.present()) show(context.vector(instruction.dst.index));
  if (instruction.sdst.is_sgpr()) show(context.scalar(instruction.sdst.index));
  return ir::print(context.b.finish());
}

TEST(PlainRun, GivesWhatTheGeneralWayDoes) {
  std::mt19937_64 random(20);
  std::set<isa::Opcode> seen;
  for (u32 i = 0; i < 64'000; ++i) {
    const Arch arch = i % 2 == 0 ? Arch::Gfx700 : Arch::Gfx1030;
    u64 words = random();
    if (i % 8 < 4) {
      words = (words & ~u64{0xfe00'0000}) | u64{0b110100U + i % 2} << 26 | 1U << (25 - i % 2);
      const u64 half_of_the_bits = random();
      words &= ~(half_of_the_bits & random() & 0xf800'0000'0000'ff00) &
               ~(i % 8 < 2 ? u64{0x1ff} << 50 : 0);
      if (random() % 4 != 0) words &= ~0x1800'0000'0000'f800ULL;
    }
    const auto code = std::as_bytes(std::span(&words, 1));
    const auto instruction = isa::decode(code, 0, {arch, 64});
    if (!instruction || !instruction->plain) continue;
    seen.insert(instruction->opcode);

    const Shader shader{.arch = arch,
                        .code = code,
                        .float_policy = i % 5 == 0 ? FloatPolicy::Strict : FloatPolicy::Default};
    isa::Launch launch = isa::describe_launch(shader).value();
    launch.mode.bits = std::array{0x1c0U, 0x1c0U, 0x3c0U, 0x1f0U, 0x1d0U, 0x1c1U}[random() % 6];
    const isa::Instruction* const first = &*instruction;
    ASSERT_EQ(results_of(shader, launch, *first,
                         [&](Context& context) { lift_plain_run(context, first, first + 1); }),
              results_of(shader, launch, *first,
                         [&](Context& context) { lift_instruction(context, *first); }))
        << isa::disassemble(*first);
  }
  EXPECT_GT(seen.size(), 150U);
}

}  // namespace
}  // namespace relane::lift
