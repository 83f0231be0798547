#include <algorithm>

#include "ir/memory.hpp"
#include "ir/rewriter.hpp"
#include "usc/descriptors.hpp"
#include "usc/ir_forms.hpp"
#include "usc/passes.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Space;
using ir::Value;

u32 words_in(ir::Type type) { return type.count * (type.scalar == ir::Scalar::B64 ? 2 : 1); }

class PreambleSplitter {
 public:
  explicit PreambleSplitter(const ir::Function& function)
      : f_(function), kinds_(function), is_nested_(function), copies_(function) {
    for (const Value event : f_.events) {
      const ir::Inst& inst = f_[event];
      const auto access = ir::Access::unpack(inst.imm);
      if (inst.op == Op::TextureWrite) writes_memory_ = true;
      if (inst.op != Op::Store && inst.op != Op::Atomic) continue;
      if (access.space == Space::Shared || access.space == Space::Scratch) continue;
      writes_memory_ = true;
      written_.push_back(access.buffer);
    }
    classify();
  }

  /// The uniform values that the rest of the shader uses, for as long as they fit.
  std::vector<Value> choose(u32 room) const {
    ir::ValueMap<u8> is_wanted(f_);
    for (Value value{f_.size() - 1}; value; --value.id) {
      const bool stays =
          kinds_[value] == Kind::Varying || (kinds_[value] == Kind::Free && is_wanted[value] != 0);
      for (const Value arg : f_[value].args) is_wanted[arg] |= stays ? 1 : 0;
    }
    std::vector<Value> chosen;
    for (Value value{1}; value.id < f_.size(); ++value.id) {
      const u32 words = words_in(f_[value].type);
      if (kinds_[value] != Kind::Uniform || is_wanted[value] == 0 || words > room) continue;
      room -= words;
      chosen.push_back(value);
    }
    return chosen;
  }

  ir::Function build(std::span<const Value> chosen, u32 first) {
    ir::Builder b({.form = ir::Form::Lane}, f_.size());
    for (Value value{1}; value.id < f_.size(); ++value.id) {
      if (kinds_[value] == Kind::Varying) continue;
      b.set_offset(f_.offsets[value.id]);
      copies_[value] = copy(b, value);
      if (chosen.empty() || chosen.front() != value) continue;
      b.op_imm(Op::StoreState, first, copies_[value]);
      first += words_in(f_[value].type);
      chosen = chosen.subspan(1);
    }
    return ir::simplify(b.finish());
  }

 private:
  /// A free value is uniform too, but costs the main program nothing.
  enum class Kind : u8 { Varying, Uniform, Free };

  void classify() {
    kinds_[Value{}] = Kind::Free;
    u32 depth = 0;
    for (Value value{1}; value.id < f_.size(); ++value.id) {
      const Op op = f_[value].op;
      if (op == Op::If || op == Op::Loop) ++depth;
      if (op == Op::EndIf || op == Op::EndLoop) --depth;
      is_nested_[value] = depth != 0;
      kinds_[value] = kind_of(value);
    }
  }

  Value condition_of(const ir::Inst& phi) const { return f_[Value{phi.imm}].args[0]; }

  Kind kind_of(Value value) const {
    const ir::Inst& inst = f_[value];
    if (ir::is_constant(inst.op)) return Kind::Free;
    const auto is = [&](Kind kind) { return [this, kind](Value v) { return kinds_[v] == kind; }; };
    if (std::ranges::any_of(inst.args, is(Kind::Varying))) return Kind::Varying;
    switch (inst.op) {
      case Op::StateWord:
        if (const std::optional<u32> number = f_.constant(inst.args[0])) {
          return *number < kDirectRegisterCount ? Kind::Free : Kind::Uniform;
        }
        // A branch may be all that keeps the index in range.
        return is_nested_[value] != 0 ? Kind::Varying : Kind::Uniform;
      case Op::Load: return can_load_early(value) ? Kind::Uniform : Kind::Varying;
      case Op::Phi:
        return kinds_[condition_of(inst)] == Kind::Varying ? Kind::Varying : Kind::Uniform;
      case Op::Component:
      case Op::Low:
      case Op::High: return kinds_[inst.args[0]];
      case Op::Compose:
      case Op::Pack:
      case Op::Aligned: return Kind::Free;
      case Op::Select: return Kind::Uniform;
      default:
        return ir::group_of(inst.op) == ir::Group::Arithmetic ? Kind::Uniform : Kind::Varying;
    }
  }

  bool can_load_early(Value load) const {
    const auto access = ir::Access::unpack(f_[load].imm);
    if (access.space == Space::Uniform) return true;
    // A pointer has no size to check against.
    if (access.space == Space::Constant) return is_nested_[load] == 0;
    if (access.space != Space::Storage || access.coherent) return false;
    return !writes_memory_ || (!access.aliased && std::ranges::count(written_, access.buffer) == 0);
  }

  Value copy(ir::Builder& b, Value value) {
    ir::Inst inst = f_[value];
    for (Value& arg : inst.args) arg = copies_[arg];
    if (inst.op == Op::Phi)
      return b.select(copies_[condition_of(inst)], inst.args[0], inst.args[1]);
    if (inst.op == Op::Load && is_nested_[value] != 0) {
      // Here no branch keeps it within its buffer.
      const Value size = state_word(b, ir::Access::unpack(inst.imm).buffer + 2);
      const Value room = b.sub(size, b.op(Op::MinU, size, inst.args[1]));
      inst.args[0] =
          b.bit_and(inst.args[0], b.op(Op::LeU, b.constant(4 * words_in(inst.type)), room));
    }
    return b.make(inst);
  }

  const ir::Function& f_;
  ir::ValueMap<Kind> kinds_;
  ir::ValueMap<u8> is_nested_;
  ir::ValueMap<Value> copies_;
  bool writes_memory_ = false;
  std::vector<u16> written_;
};

Value read_result(ir::Builder& b, ir::Type type, u32 first) {
  std::array<Value, ir::kMaxComponents> parts;
  for (u32 i = 0; i < type.count; ++i) {
    if (type.scalar == ir::Scalar::B64) {
      const Value low = state_word(b, first + 2 * i);
      parts[i] = b.pack(low, state_word(b, first + 2 * i + 1));
    } else {
      parts[i] = state_word(b, b.constant(first + i), type.element());
    }
  }
  return b.compose(std::span(parts).first(type.count));
}

}  // namespace

std::optional<ir::Function> split_preamble(ir::Function& function, RegisterMap& registers) {
  // Results stay within reach of an operand, and leave room there for the place of spills.
  constexpr u32 kEnd = kDirectRegisterCount - kBufferWords;
  PreambleSplitter splitter(function);
  const std::vector<Value> chosen =
      splitter.choose(kEnd - std::min(kEnd, registers.used(RegisterFile::Shared)));
  if (chosen.empty()) return std::nullopt;
  u32 words = 0;
  for (const Value value : chosen) words += words_in(function[value].type);
  u32 next = registers.place_shared(Content::PreambleResults, words);
  ir::Function preamble = splitter.build(chosen, next);

  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  for (const Value value : chosen) {
    rewriter.replace(value, read_result(b, function[value].type, next));
    next += words_in(function[value].type);
  }
  function = ir::simplify(rewriter.run([&](Value, const ir::Inst& inst) { return b.make(inst); }));
  return preamble;
}

}  // namespace relane::usc
