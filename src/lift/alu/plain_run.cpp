// Most of a shader is runs of plain instructions, and most of those are one operation of the IR.
// Here they take a short way, to the very IR that the general one would give.
#include "ir/denormals.hpp"
#include "lift/alu/alu.hpp"
#include "lift/families.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
using isa::Opcode;

struct alignas(4) Shortcut {
  enum class Kind : u8 { None, Move, Choice, Integer, Float };
  Kind kind = Kind::None;
  Op op = Op::None;
  /// It takes its sources in the other order.
  bool reversed = false;
};

constexpr auto kShortcuts = [] {
  using enum Opcode;
  std::array<Shortcut, isa::kOpcodeCount> table{};
  const auto add = [&](Op op, std::initializer_list<Opcode> opcodes,
                       std::initializer_list<Opcode> reversed = {}) {
    const auto kind = has(op, ir::kFloat) ? Shortcut::Kind::Float : Shortcut::Kind::Integer;
    for (const Opcode opcode : opcodes) table[static_cast<u32>(opcode)] = {kind, op, false};
    for (const Opcode opcode : reversed) table[static_cast<u32>(opcode)] = {kind, op, true};
  };
  table[static_cast<u32>(v_mov_b32)] = {Shortcut::Kind::Move};
  table[static_cast<u32>(v_cndmask_b32)] = {Shortcut::Kind::Choice};
  add(Op::Add, {v_add_nc_u32, v_add_nc_i32, v_add_co_u32});
  add(Op::Sub, {v_sub_nc_u32, v_sub_nc_i32, v_sub_co_u32}, {v_subrev_nc_u32, v_subrev_co_u32});
  add(Op::Mul, {v_mul_lo_u32, v_mul_lo_i32});
  add(Op::MinU, {v_min_u32});
  add(Op::MinS, {v_min_i32});
  add(Op::MaxU, {v_max_u32});
  add(Op::MaxS, {v_max_i32});
  add(Op::And, {v_and_b32});
  add(Op::Or, {v_or_b32});
  add(Op::Xor, {v_xor_b32});
  add(Op::Shl, {v_lshl_b32}, {v_lshlrev_b32});
  add(Op::ShrU, {v_lshr_b32}, {v_lshrrev_b32});
  add(Op::ShrS, {v_ashr_i32}, {v_ashrrev_i32});
  add(Op::FAdd, {v_add_f32});
  add(Op::FSub, {v_sub_f32}, {v_subrev_f32});
  add(Op::FMul, {v_mul_f32});
  add(Op::Fma, {v_fma_f32, v_fmac_f32, v_fmaak_f32, v_fmamk_f32});
  add(Op::FMad, {v_mad_f32, v_mac_f32, v_madak_f32, v_madmk_f32});
  return table;
}();

struct Flush {
  Value of;
  Value result;
};

using Flushes = std::array<Flush, 8>;

/// A constant or an input is often read many times in a row.
[[gnu::noinline]] Value flush_once(ir::Builder& b, Flushes& recent, Value x) {
  if (ir::is_never_denormal(b.function(), x, [](Value) { return false; })) return x;
  Flush& flush = recent[x.id % recent.size()];
  if (flush.of != x) flush = {x, b.op(Op::FlushDenormal, x)};
  return flush.result;
}

class PlainRun {
 public:
  PlainRun(Context& context, Flushes& flushes)
      : context_(context), b_(context.b), lanes_(context.exec()), flushes_(flushes) {}

  /// None if it has to go the general way.
  Value result(const isa::Instruction& instruction) {
    const Shortcut& shortcut = kShortcuts[static_cast<u32>(instruction.opcode)];
    if (shortcut.kind == Shortcut::Kind::Integer && instruction.unmodified) {
      if (instruction.sdst.present() && context_.needs_carry(instruction)) return {};
      const Value x = source(instruction, 0);
      const Value y = source(instruction, 1);
      return b_.dword_op(shortcut.op, shortcut.reversed ? y : x, shortcut.reversed ? x : y);
    }
    if (shortcut.kind == Shortcut::Kind::Float) return float_shortcut(instruction, shortcut);
    if (shortcut.kind == Shortcut::Kind::None || !instruction.unmodified) return {};
    const Value x = source(instruction, 0);
    if (shortcut.kind == Shortcut::Kind::Move) return x;
    const Value y = source(instruction, 1);
    return b_.select(context_.read_condition(instruction, instruction.src[2]), y, x);
  }

  void write(const isa::Instruction& instruction, Value value) {
    context_.set_vector(instruction.dst.index, value, lanes_);
  }

 private:
  Value source(const isa::Instruction& instruction, u32 i) {
    const isa::Operand& operand = instruction.src[i];
    return operand.is_vgpr() ? context_.vector(operand.index, lanes_)
                             : context_.read_uniform(instruction, operand);
  }

  bool mode_lacks(u32 bits) {
    return context_.modes.is_known(context_.registers[kModeRegister].value, bits, 0);
  }

  Value flushed(Value x) {
    return (b_[x].flags & ir::kFlushes) != 0 ? x : flush_once(b_, flushes_, x);
  }

  Value float_source(const isa::Instruction& instruction, const isa::Operand& operand, Value x) {
    if (instruction.unmodified) return flushed(x);
    if (operand.abs) x = b_.op(Op::FAbs, x);
    return flushed(operand.neg ? b_.op(Op::FNeg, x) : x);
  }

  /// For the MODE of nearly all graphics code, which rounds to nearest and flushes.
  Value float_shortcut(const isa::Instruction& instruction, Shortcut shortcut) {
    constexpr u32 kRoundingAndDenormals32 = 0x33;
    constexpr u32 kIeee = 1U << 9;
    if (instruction.clamp || instruction.omod != isa::OutputModifier::None) return {};
    const bool is_unfused = shortcut.op == Op::FMad;
    if (!mode_lacks(kRoundingAndDenormals32 | (is_unfused ? kIeee : 0))) return {};
    const bool is_exact = !is_unfused || context_.shader.float_policy == FloatPolicy::Strict;
    const auto& [first, second, third, fourth] = instruction.src;
    Value x = source(instruction, 0);
    Value y = source(instruction, 1);
    Value z = third.present() ? source(instruction, 2) : Value{};
    if (shortcut.reversed) std::swap(x, y);
    x = float_source(instruction, shortcut.reversed ? second : first, x);
    y = float_source(instruction, shortcut.reversed ? first : second, y);
    if (z) z = float_source(instruction, third, z);
    const u8 flags = is_exact ? ir::kFlushes | ir::kExact : ir::kFlushes;
    return flushed(b_.make({.op = shortcut.op, .flags = flags, .args = {x, y, z}}));
  }

  Context& context_;
  ir::Builder& b_;
  Value lanes_;
  Flushes& flushes_;
};

}  // namespace

[[gnu::flatten]] const isa::Instruction* lift_plain_run(Context& context,
                                                        const isa::Instruction* first,
                                                        const isa::Instruction* end) {
  context.begin_lanes();
  Flushes flushes{};
  PlainRun run(context, flushes);
  const isa::Instruction* next = first;
  do {
    const isa::Instruction& instruction = *next++;
    context.b.set_offset(instruction.offset);
    if (const Value result = run.result(instruction)) {
      run.write(instruction, result);
      continue;
    }
    instruction.dst.present() ? lift_plain_alu(context, instruction)
                              : lift_vector_compare(context, instruction);
    if (instruction.sdst.index >= isa::kExecLo || context.refusal() || context.b.is_full()) break;
  } while (next != end && next->plain);
  context.end_lanes();
  return next - 1;
}

}  // namespace relane::lift
