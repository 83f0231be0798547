#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// An ALU instruction's operands, with their selects and modifiers.
class Operands {
 public:
  [[gnu::always_inline]] Operands(Context& lifting, const isa::Instruction& lifted)
      : context(lifting), instruction(lifted), b(lifting.b) {
    if (!lifted.plain) return;
    const ir::Value lanes = lifting.exec();
    plain_sources_ = {read_plain(0, lanes), read_plain(1, lanes), read_plain(2, lanes)};
  }

  Context& context;
  const isa::Instruction& instruction;
  ir::Builder& b;
  /// Which result of a packed operation is being worked out.
  bool high_half = false;
  /// For `sdst`, which is written last because it may be EXEC.
  ir::Value carry_out;

  /// The selected part of a source, before abs and neg. Above a 16-bit type is anything.
  ir::Value selected(u32 i) { return instruction.plain ? plain_sources_[i] : read_selected(i); }
  bool negated(u32 i) const {
    return high_half ? instruction.src[i].neg_hi : instruction.src[i].neg;
  }
  /// A source's bits, with a 16-bit type extended as its sign asks. Nothing for an absent source.
  [[gnu::always_inline]] ir::Value integer(u32 i) {
    return instruction.unmodified ? plain_sources_[i] : read_integer(i);
  }
  [[gnu::always_inline]] std::array<ir::Value, 2> first_two_integers() {
    return {integer(0), integer(1)};
  }
  /// This lane's bit of a mask source; anything in inactive lanes.
  ir::Value condition(u32 i) { return context.read_condition(instruction, instruction.src[i]); }
  /// Whether an integer result stops at the ends of its range.
  bool saturates() const {
    return instruction.clamp &&
           (instruction.traits().clamps_wide_integers || is_narrow(instruction.dst.type));
  }

  [[gnu::flatten]] void write(ir::Value result) {
    const isa::Operand& dst = instruction.dst;
    const bool is_whole =
        dst.size == 1 && dst.select == isa::Select::Dword && !isa::is_16_bit(dst.type);
    is_whole ? context.write(dst, result) : write_other(result);
  }

  static constexpr bool is_narrow(isa::Type type) {
    return isa::is_16_bit(type) || isa::is_packed(type);
  }

 private:
  [[gnu::always_inline]] ir::Value read_plain(u32 i, ir::Value lanes) {
    const isa::Operand& source = instruction.src[i];
    if (source.is_vgpr()) return context.vector(source.index, lanes);
    if (!source.present() || (i == 2 && source.type == isa::Type::Mask)) return {};
    return context.read_uniform(instruction, source);
  }
  [[gnu::noinline]] ir::Value read_selected(u32 i);
  [[gnu::noinline]] ir::Value read_integer(u32 i);
  [[gnu::noinline]] ir::Value part_of(const isa::Operand& source, ir::Value whole);
  [[gnu::noinline]] void write_other(ir::Value result);
  [[gnu::noinline]] ir::Value modified(u32 i);

  /// A plain instruction's are read at once, but for a mask.
  std::array<ir::Value, 3> plain_sources_;
};

}  // namespace relane::lift
