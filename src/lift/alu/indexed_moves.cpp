// The movrel family. A register number known only at run time becomes a choice among all the
// registers that it could be or, where a shader has many such choices, an index into an array.
#include "ir/known_bits/possible_bits.hpp"
#include "lift/families.hpp"
#include "lift/register_arrays.hpp"

namespace relane::lift {
namespace {

using ir::Value;

class IndexedOperands {
 public:
  IndexedOperands(Context& context, const isa::Instruction& instruction)
      : context_(context),
        b_(context.b),
        arrays_(context.arrays),
        instruction_(instruction),
        files_(isa::register_files_of(context.launch)) {}

  /// `distance` is none for an operand that is not indexed.
  Value read(const isa::Operand& operand, Value distance, u32 dword) {
    if (!operand.is_vgpr() && !operand.is_sgpr())
      return context_.read(instruction_, operand, dword);
    if (!distance) return read_register(operand, operand.index + dword);
    if (arrays_ != nullptr && arrays_->holds(operand)) {
      return arrays_->read(operand, distance, dword);
    }
    Value value = read_register(operand, dword);
    for_each_candidate(operand, distance, [&](u32 step, Value chosen) {
      value = b_.select(chosen, read_register(operand, operand.index + step + dword), value);
    });
    return value;
  }

  void write(const isa::Operand& operand, Value distance, u32 dword, Value value) {
    if (!operand.is_vgpr() && !operand.is_sgpr()) return;
    if (!distance) return write_register(operand, dword, value);
    if (arrays_ != nullptr && arrays_->holds(operand)) {
      return arrays_->write(operand, distance, dword, value);
    }
    for_each_candidate(operand, distance, [&](u32 step, Value chosen) {
      const Value before = read_register(operand, operand.index + step + dword);
      write_register(operand, step + dword, b_.select(chosen, value, before));
    });
  }

 private:
  /// Calls `visit(step, chosen)` for each value that `distance` may have inside the file.
  template <typename Visit>
  void for_each_candidate(const isa::Operand& operand, Value distance, Visit visit) {
    const u32 reach = files_.reach_of(operand);
    if (const auto known = b_.function().constant(distance)) {
      if (*known < reach) visit(*known, ir::Builder::kTrue);
      return;
    }
    const u32 possible = ir::possible_bits(b_.function(), distance);
    for (u32 step = 0; step < reach; ++step) {
      if ((step & ~possible) == 0) visit(step, b_.eq(distance, step));
    }
  }

  Value read_register(const isa::Operand& file, u32 index) {
    if (arrays_ != nullptr) arrays_->will_read(file.is_vgpr() ? kFirstVgpr + index : index);
    return file.is_vgpr() ? context_.vector(index) : context_.scalar(index);
  }

  void write_register(const isa::Operand& operand, u32 dword, Value value) {
    if (arrays_ != nullptr) {
      arrays_->will_write((operand.is_vgpr() ? kFirstVgpr : 0) + operand.index + dword);
    }
    context_.write(operand, value, dword);
  }

  Context& context_;
  ir::Builder& b_;
  RegisterArrays* arrays_;
  const isa::Instruction& instruction_;
  isa::RegisterFiles files_;
};

}  // namespace

void lift_indexed_move(Context& context, const isa::Instruction& instruction) {
  using isa::Opcode;
  ir::Builder& b = context.b;
  const isa::OpcodeInfo& info = instruction.info();
  const isa::Operand& source = instruction.src[0];
  if (instruction.extension != isa::Extension::None || source.neg || source.abs) {
    return context.refuse("an indexed move with SDWA, DPP or a modifier is not supported");
  }
  const bool swaps = instruction.opcode == Opcode::v_swaprel_b32;
  const bool two_indices = swaps || instruction.opcode == Opcode::v_movrelsd_2_b32 ||
                           instruction.opcode == Opcode::s_movrelsd_2_b32;
  const Value m0 = context.scalar(isa::kM0);
  const auto distance = [&](isa::Trait indexed, u32 first_bit) {
    if (!info.has(indexed)) return Value{};
    return two_indices ? b.field(m0, first_bit, 10) : m0;
  };
  const Value from = distance(isa::kIndexedSrc, 0);
  const Value to = distance(isa::kIndexedDst, 16);

  IndexedOperands operands(context, instruction);
  std::array<Value, 2> moved{};
  const u32 size = is_64_bit(info.dst) ? 2 : 1;
  for (u32 i = 0; i < size; ++i) moved[i] = operands.read(source, from, i);
  if (swaps) operands.write(source, from, 0, operands.read(instruction.dst, to, 0));
  for (u32 i = 0; i < size; ++i) operands.write(instruction.dst, to, i, moved[i]);
}

}  // namespace relane::lift
