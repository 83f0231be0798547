#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// An ALU instruction's operands, with their selects and modifiers.
class Operands {
 public:
  Operands(Context& lifting, const isa::Instruction& lifted)
      : context(lifting), instruction(lifted), b(lifting.b) {}

  Context& context;
  const isa::Instruction& instruction;
  ir::Builder& b;
  /// Which result of a packed operation is being worked out.
  bool high_half = false;
  /// For `sdst`, which is written last because it may be EXEC.
  ir::Value carry_out;

  /// The selected part of a source, before abs and neg. Above a 16-bit type is anything.
  [[gnu::flatten]] ir::Value selected(u32 i) {
    const isa::Operand& source = instruction.src[i];
    if (source.size == 2) return pair(source);
    const ir::Value whole = context.read(instruction, source);
    return source.select == isa::Select::Dword ? whole : part_of(source, whole);
  }
  bool negated(u32 i) const {
    return high_half ? instruction.src[i].neg_hi : instruction.src[i].neg;
  }
  /// A source's bits, with a 16-bit type extended as its sign asks. Nothing for an absent source.
  ir::Value integer(u32 i) {
    const isa::Operand& source = instruction.src[i];
    if (!is_plain(source)) return source.present() ? modified(i) : ir::Value{};
    return context.read(instruction, source);
  }
  [[gnu::flatten]] std::array<ir::Value, 2> first_two_integers() {
    return {integer(0), integer(1)};
  }
  /// This lane's bit of a mask source; anything in inactive lanes.
  ir::Value condition(u32 i);
  /// Whether an integer result stops at the ends of its range.
  bool saturates() const {
    return instruction.clamp &&
           (instruction.traits().clamps_wide_integers || is_narrow(instruction.dst.type));
  }

  [[gnu::flatten]] void write(ir::Value result) {
    const isa::Operand& dst = instruction.dst;
    const bool plain =
        dst.size == 1 && dst.select == isa::Select::Dword && !isa::is_16_bit(dst.type);
    plain ? context.write(dst, result) : write_other(result);
  }

  static constexpr bool is_narrow(isa::Type type) {
    return isa::is_16_bit(type) || isa::is_packed(type);
  }

 private:
  /// Nearly every source is a whole register or constant, as it is.
  static bool is_plain(const isa::Operand& source) {
    return source.size == 1 && source.select == isa::Select::Dword && !source.abs && !source.neg &&
           !is_narrow(source.type);
  }
  [[gnu::noinline]] ir::Value pair(const isa::Operand& source) {
    return context.read64(instruction, source);
  }
  [[gnu::noinline]] ir::Value part_of(const isa::Operand& source, ir::Value whole);
  [[gnu::noinline]] void write_other(ir::Value result);
  [[gnu::noinline]] ir::Value modified(u32 i);
};

}  // namespace relane::lift
