// Walks back from each address to the values that `resolve` knows. In p + (n << 2), a dword load
// wants two bits of p and none of n, so n makes no variants.
#include "resources/trace/wanted_alignments.hpp"

#include <algorithm>
#include <bit>

#include "ir/access.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

class AlignmentDemand {
 public:
  AlignmentDemand(const ir::Function& function, const ir::ValueMap<u8>& known)
      : function_(function), known_(known), wanted_(function) {}

  void start_from(const ir::Inst& inst) {
    if (inst.op == Op::Load || inst.op == Op::Store) {
      const auto access = ir::Access::unpack(inst.imm);
      // Through a pointer, a driver moves a vector whole only if told that it is aligned as one.
      const u32 most = ir::has_pointers(access.space) ? 4 : 2;
      const u32 bits = std::min(useful_bits(inst, access.bytes_log2, 2), most);
      if (access.align_log2 < bits) want(inst.args[1], bits);
    } else {
      const auto access = ir::BufferAccess::unpack(inst.imm);
      const u32 bits = access.formatted ? 4 : useful_bits(inst, access.bytes_log2, 3);
      if (bits <= 2 && access.scalar) return;
      const ir::Inst& place = function_[inst.args[2]];
      if (place.op != Op::Compose) return;
      want(place.args[1], bits);
      want(place.args[2], bits);
    }
  }

  std::vector<AlignmentUse> finish() && {
    while (!pending_.empty()) {
      const Value value = pending_.back();
      pending_.pop_back();
      pass_back(function_[value], wanted_[value]);
    }
    std::sort(roots_.begin(), roots_.end(),
              [](const AlignmentUse& a, const AlignmentUse& b) { return a.value.id < b.value.id; });
    for (AlignmentUse& root : roots_) root.wanted_log2 = wanted_[root.value];
    return std::move(roots_);
  }

 private:
  u32 useful_bits(const ir::Inst& inst, u32 bytes_log2, u32 data_operand) const {
    const ir::Type type =
        inst.type == ir::kVoid ? function_[inst.args[data_operand]].type : inst.type;
    return std::min<u32>(bytes_log2 + std::bit_width(type.count) - 1, 4);
  }

  void want(Value value, u32 bits) {
    const ir::Inst& inst = function_[value];
    if (bits <= wanted_[value] || ir::is_constant(inst.op)) return;
    if (known_[value] == 0 || is_transparent(inst)) {
      pending_.push_back(value);
    } else if (wanted_[value] == 0) {
      roots_.push_back({value});
    }
    wanted_[value] = static_cast<u8>(bits);
  }

  /// Whether to ask about the operands in place of this known value. A pointer with many immediate
  /// offsets then takes one place in the key, and a number times four may need none.
  bool is_transparent(const ir::Inst& inst) const {
    if (inst.op == Op::Pack || inst.op == Op::Low || has(inst.op, ir::kControl)) return true;
    if (inst.op != Op::Add && inst.op != Op::Shl && inst.op != Op::Mul) return false;
    return function_.constant(inst.args[1]) || function_.constant64(inst.args[0]) ||
           function_.constant64(inst.args[1]);
  }

  void pass_back(const ir::Inst& inst, u32 bits) {
    const auto [a, b, c, unused] = inst.args;
    const auto constant = function_.constant(b);
    const auto less = [&](u32 zeroes) { return bits - std::min(bits, zeroes); };
    switch (inst.op) {
      case Op::Pack:
      case Op::Low:
      case Op::Exit:
      case Op::ExtractU:
      case Op::ExtractS: return want(a, bits);
      case Op::ReadFirst: return want(b, bits);
      case Op::Shl: return want(a, less(constant.value_or(0)));
      case Op::Mul:
      case Op::And:
        if (constant) {
          const u32 zeroes = std::countr_zero(*constant);
          return want(a, inst.op == Op::Mul || zeroes >= bits ? less(zeroes) : bits);
        }
        [[fallthrough]];
      case Op::Add:
      case Op::Sub:
      case Op::Or:
      case Op::Phi:
      case Op::LoopPhi: want(a, bits); return want(b, bits);
      case Op::Select: want(b, bits); return want(c, bits);
      default: return;
    }
  }

  const ir::Function& function_;
  const ir::ValueMap<u8>& known_;
  ir::ValueMap<u8> wanted_;
  SmallVector<Value> pending_;
  std::vector<AlignmentUse> roots_;
};

}  // namespace

std::vector<AlignmentUse> find_wanted_alignments(const ir::Function& function,
                                                 const ir::Liveness& live,
                                                 const ir::ValueMap<u8>& known) {
  AlignmentDemand demand(function, known);
  for (const Value value : function.events) {
    const Op op = function[value].op;
    const bool transfers = op == Op::Load || op == Op::Store || op == Op::ScalarBufferLoad ||
                           op == Op::BufferLoad || op == Op::BufferStore;
    if (transfers && live[value] != 0 && known[value] == 0) demand.start_from(function[value]);
  }
  return std::move(demand).finish();
}

}  // namespace relane::resources
