#include "passes/floats/relax_denormals.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ir/denormals.hpp"
#include "isa/launch/launch.hpp"

namespace relane::passes {

using ir::HostDenormals;
using ir::Op;
using ir::Value;

namespace {

/// How much of a value near zero its users can tell, as demanded bits do for integers. They are
/// numbered so that the bitwise Or of two is the higher.
enum class Demand : u8 {
  Unused = 0,
  /// They take anything near the denormals for a zero.
  Coarse = 1,
  /// They take a denormal for a zero.
  Flushing = 3,
  Full = 7,
  /// Of a comparison: it picks one of its own operands, which a driver may make a minimum or a
  /// maximum that flushes.
  Picking = 15,
};

HostDenormals choose_host_denormals(const ir::Header& header, const FeatureSet& features) {
  const isa::Mode mode{header.mode};
  const bool guest_keeps = mode.keeps_input_denormals32() || mode.keeps_output_denormals32();
  if (features.has(Feature::KeepsDenormals32) ||
      (guest_keeps && features.has(Feature::DenormPreserve32))) {
    return HostDenormals::Kept;
  }
  if (features.has(Feature::FlushesDenormals32)) return HostDenormals::Flushed;
  return features.has(Feature::DenormFlush32) ? HostDenormals::ResultsFlushed
                                              : HostDenormals::Unknown;
}

bool is_sum(Op op) { return op == Op::FAdd || op == Op::FSub; }
bool is_product(Op op) { return op == Op::FMul || op == Op::Fma || op == Op::FMad; }
bool is_comparison(Op op) {
  return op == Op::FEq || op == Op::FNe || op == Op::FLt || op == Op::FLe;
}

/// Its result is one of its operands, but for the sign.
constexpr bool passes_operand_on(Op op) {
  return op == Op::FNeg || op == Op::FAbs || op == Op::FMin || op == Op::FMax ||
         op == Op::Saturate || op == Op::Select || op == Op::Phi || op == Op::Exit;
}

bool ignores_tiny_operand(Op op) {
  return op == Op::FloatToS || op == Op::FloatToU || op == Op::Trunc || op == Op::RoundEven ||
         op == Op::FloatToHalf || op == Op::FloatToHalfRtz || op == Op::IsNan || op == Op::Exp2 ||
         op == Op::Cos;
}

constexpr bool takes_floats(Op op) {
  return has(op, ir::kTakesFloat) || op == Op::FlushDenormal || op == Op::DivScale ||
         op == Op::DivRescales || op == Op::DivFmas;
}

bool has_float_arithmetic(const ir::Function& function) {
  // Unrolled, it tests only the operations that count.
  return [&]<size_t... kOps>(std::index_sequence<kOps...>) {
    return ((takes_floats(Op{kOps}) && function.ops[kOps]) || ...);
  }(std::make_index_sequence<ir::kOpCount>());
}

/// What an operation's demand on its operands follows from.
enum class Reading : u8 {
  /// It reads all their bits if it is used, as most do.
  Bits,
  /// The same, and it is always used.
  Always,
  Floats,
};

constexpr auto kReadings = [] {
  std::array<Reading, ir::kOpCount> table{};
  for (u32 i = 0; i < table.size(); ++i) {
    const auto op = static_cast<Op>(i);
    const bool is_kept = has(op, ir::kEffect) || ir::result_rule(op) == ir::ResultRule::Void;
    table[i] = takes_floats(op) || passes_operand_on(op) || op == Op::EndLoop ? Reading::Floats
               : is_kept                                                      ? Reading::Always
                                                                              : Reading::Bits;
  }
  return table;
}();

class DenormalRelaxer {
 public:
  DenormalRelaxer(ir::Function& function, const Host& host, Approximations& approximations)
      : function_(function),
        approximations_(approximations),
        host_(choose_host_denormals(function.header, host.features)),
        host_keeps64_(host.features.has(Feature::DenormPreserve64) ||
                      host.features.has(Feature::KeepsDenormals64)),
        fma_is_by_parts_(!host.features.has(Feature::FusedMultiplyAdd) &&
                         !host.features.has(Feature::Float64)),
        demand_(function),
        is_flush_(function) {}

  /// Returns whether any request is left.
  bool run() {
    // A store of a byte could change any member, so the sweep works on local copies.
    auto* const levels = reinterpret_cast<u8*>(&demand_[Value{}]);
    const ir::Inst* inst = &function_.code.back();
    constexpr auto kFull = static_cast<u8>(Demand::Full);
    for (size_t id = function_.size() - 1; id > 0; --id, --inst) {
      const Reading reading = kReadings[static_cast<u8>(inst->op)];
      if (reading == Reading::Bits) {
        if (levels[id] == 0) continue;
      } else if (reading == Reading::Always) {
        levels[id] = kFull;
      } else if (levels[id] != kFull || !only_chooses(*inst)) {
        if (levels[id] != 0 || inst->op == Op::EndLoop) relax_by_users(Value{static_cast<u32>(id)});
        continue;
      }
      const auto [x, y, z, w] = inst->args;
      levels[x.id] |= kFull;
      levels[y.id] |= kFull;
      levels[z.id] |= kFull;
      levels[w.id] |= kFull;
    }
    return some_left_ && relax_by_operands();
  }

 private:
  /// Whether it passes a value on, by no comparison of floats.
  bool only_chooses(const ir::Inst& inst) const {
    if (inst.op != Op::Select) return inst.op == Op::Phi || inst.op == Op::Exit;
    const ir::Inst& condition = function_[inst.args[0]];
    return !is_comparison(condition.op == Op::Not ? function_[condition.args[0]].op : condition.op);
  }

  bool is_wide(const ir::Inst& inst) const {
    return inst.op != Op::DoubleToFloat && function_[inst.args[0]].type == ir::kB64;
  }

  /// An fma that is put together from its operands' bits meets no arithmetic that would flush.
  bool is_host_product(Op op) const {
    return is_product(op) && !(op == Op::Fma && fma_is_by_parts_);
  }

  bool is_constant_of_size(Value value, u32 bits) const {
    return function_[value].op == Op::Const && function_[value].imm << 1 == bits << 1;
  }

  [[gnu::noinline]] bool has_only_constants(const ir::Inst& inst, u32 depth) const {
    return std::ranges::all_of(inst.args, [&](Value arg) {
      const ir::Inst& operand = function_[arg];
      return !arg || operand.op == Op::Const ||
             (depth > 0 && ir::group_of(operand.op) == ir::Group::Arithmetic &&
              has_only_constants(operand, depth - 1));
    });
  }

  bool is_of_constants(const ir::Inst& inst) const {
    constexpr u32 kDepth = 3;
    // First operands alone nearly always lead to a variable.
    const ir::Inst* first = &function_[inst.args[0]];
    for (u32 i = 0; i < kDepth && ir::group_of(first->op) == ir::Group::Arithmetic; ++i)
      first = &function_[first->args[0]];
    return first->op == Op::Const && has_only_constants(inst, kDepth);
  }

  /// A driver may take x * 1 and x - 0 for x, and so not flush it.
  bool may_be_dropped(const ir::Inst& inst) const {
    const auto [x, y, z, w] = inst.args;
    const u32 neutral = is_sum(inst.op) ? 0 : std::bit_cast<u32>(1.0F);
    return (is_constant_of_size(x, neutral) || is_constant_of_size(y, neutral)) &&
           (!z || is_constant_of_size(z, 0));
  }

  Demand demand_on_operands(const ir::Inst& inst, Demand own) {
    if (own == Demand::Picking) return Demand::Full;
    if (passes_operand_on(inst.op)) return own;
    if (inst.op == Op::FlushDenormal) return std::min(own, Demand::Flushing);
    if (!has(inst.op, ir::kTakesFloat)) return Demand::Full;
    const bool sums_or_compares = is_sum(inst.op) || is_comparison(inst.op);
    if (ignores_tiny_operand(inst.op) ||
        (sums_or_compares && (ir::dwarfs_denormals(function_, inst.args[0]) ||
                              ir::dwarfs_denormals(function_, inst.args[1])))) {
      return Demand::Coarse;
    }
    const bool host_flushes =
        host_ == HostDenormals::Flushed && (inst.flags & ir::kKeepDenormals) == 0 &&
        !is_wide(inst) &&
        (is_comparison(inst.op) || inst.op == Op::Sqrt ||
         ((is_sum(inst.op) || is_host_product(inst.op)) && !may_be_dropped(inst)));
    if (!host_flushes) return Demand::Full;
    function_.header.denormals32 = host_;
    return Demand::Flushing;
  }

  bool host_meets_request(const ir::Inst& inst) {
    if (is_wide(inst)) return host_keeps64_;
    const bool meets = (inst.flags & ir::kKeepDenormals) != 0 ? host_ == HostDenormals::Kept
                       : host_ == HostDenormals::Flushed
                           ? (is_sum(inst.op) || is_host_product(inst.op)) && !is_of_constants(inst)
                           : host_ == HostDenormals::ResultsFlushed && is_sum(inst.op);
    if (meets) function_.header.denormals32 = host_;
    return meets;
  }

  static bool request_is_unseen(const ir::Inst& inst, Demand own, Demand of_operands) {
    if ((inst.flags & ir::kFlushes) != 0) return own == Demand::Coarse;
    return of_operands != Demand::Full || inst.op == Op::Sin ||
           (is_sum(inst.op) && own == Demand::Coarse);
  }

  void look_at_loop_phis(Value loop) {
    for (Value phi{loop.id + 1};
         function_[phi].op == Op::LoopPhi || ir::is_constant(function_[phi].op); ++phi.id) {
      demand_[function_[phi].args[1]] = Demand::Full;
    }
  }

  void note_picking(const ir::Inst& select) {
    const ir::Inst& condition = function_[select.args[0]];
    const Value test = condition.op == Op::Not ? condition.args[0] : select.args[0];
    if (!is_comparison(function_[test].op)) return;
    for (Value operand : {function_[test].args[0], function_[test].args[1]}) {
      if (function_[operand].op == Op::FlushDenormal) operand = function_[operand].args[0];
      if (function_[operand].op != Op::Const &&
          (operand == select.args[1] || operand == select.args[2])) {
        demand_[test] = Demand::Picking;
      }
    }
  }

  void relax_by_users(Value value) {
    ir::Inst& inst = function_.code[value.id];
    if (inst.op == Op::EndLoop) look_at_loop_phis(Value{inst.imm});
    Demand& own = demand_[value];
    if (inst.type == ir::kVoid || has(inst.op, ir::kEffect)) own = Demand::Full;
    if (own == Demand::Unused) return;

    const Demand of_operands = demand_on_operands(inst, own);
    for (Value& arg : inst.args) {
      if (!arg) break;
      if (of_operands != Demand::Full && function_[arg].op == Op::FlushDenormal) {
        arg = function_[arg].args[0];
      }
      demand_[arg] = std::max(demand_[arg], of_operands);
    }
    if (inst.op == Op::Select && own == Demand::Full) note_picking(inst);
    if (inst.op == Op::FlushDenormal) {
      is_flush_[value] = 1;
      some_left_ = true;
    }
    if ((inst.flags & ir::kDenormalFlags) == 0) return;
    if (request_is_unseen(inst, own, of_operands)) {
      inst.flags &= ~ir::kDenormalFlags;
    } else if (host_meets_request(inst)) {
      inst.flags = (inst.flags & ~ir::kKeepDenormals) |
                   ((inst.flags & ir::kFlushes) != 0 ? ir::kHostFlushes : 0);
    } else {
      some_left_ = true;
    }
  }

  /// Optimistic: a loop phi is assumed to be like its first value, until its back edge disproves
  /// it.
  ir::ValueMap<u8> find_never_denormal() const {
    constexpr u32 kMostSweeps = 3;
    ir::ValueMap<u8> never(function_, 1);
    const auto is_never = [&](Value value) { return never[value] != 0; };
    for (u32 sweep = 1;; ++sweep) {
      SmallVector<Value> assumed;
      for (Value value{1}; value.id < function_.size(); ++value.id) {
        const ir::Inst& inst = function_[value];
        if (demand_[value] == Demand::Unused || never[value] == 0) continue;
        if (inst.op != Op::LoopPhi) {
          never[value] = ir::is_never_denormal(function_, value, is_never);
        } else if (sweep <= kMostSweeps && is_never(inst.args[0])) {
          assumed.push_back(value);
        } else {
          never[value] = 0;
        }
      }
      bool settled = true;
      for (const Value phi : assumed) {
        if (is_never(function_[phi].args[1])) continue;
        never[phi] = 0;
        settled = false;
      }
      if (settled) return never;
    }
  }

  /// Whether it gives no denormal if it takes none.
  bool makes_no_denormal(const ir::Inst& inst) const {
    const auto [x, y, z, w] = inst.args;
    if (is_sum(inst.op)) {
      return ir::dwarfs_denormals(function_, x) || ir::dwarfs_denormals(function_, y);
    }
    if (inst.op == Op::FMul) {
      return function_[y].op == Op::Const && bit_field(function_[y].imm, 23, 8) >= 127;
    }
    return passes_operand_on(inst.op) || is_comparison(inst.op) || inst.op == Op::Floor ||
           inst.op == Op::Ceil || inst.op == Op::Sqrt || inst.op == Op::Rsq ||
           inst.op == Op::FloatToDouble;
  }

  [[gnu::noinline]] bool relax_by_operands() {
    const ir::ValueMap<u8> never = find_never_denormal();
    const auto is_needless_flush = [&](Value value) {
      const ir::Inst& flush = function_[value];
      return flush.op == Op::FlushDenormal &&
             (never[flush.args[0]] != 0 ||
              (flush.type == ir::kB32 && approximations_.make(Approximation::HostDenormals)));
    };
    bool some_left = false;
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      ir::Inst& inst = function_.code[value.id];
      if (demand_[value] == Demand::Unused) continue;
      const auto [x, y, z, w] = inst.args;
      const bool asks =
          (inst.flags & ir::kDenormalFlags) != 0 && (inst.flags & ir::kHostFlushes) == 0;
      if (!asks && (is_flush_[x] | is_flush_[y] | is_flush_[z] | is_flush_[w]) == 0) continue;
      bool takes_none = true;
      for (Value& arg : inst.args) {
        takes_none &= never[arg] != 0;
        while (is_needless_flush(arg)) arg = function_[arg].args[0];
      }
      if (!asks) continue;
      if ((takes_none && makes_no_denormal(inst)) ||
          approximations_.make(Approximation::HostDenormals)) {
        inst.flags &= ~ir::kDenormalFlags;
      } else {
        some_left = true;
      }
    }
    return some_left;
  }

  ir::Function& function_;
  Approximations& approximations_;
  HostDenormals host_;
  bool host_keeps64_;
  bool fma_is_by_parts_;
  ir::ValueMap<Demand> demand_;
  ir::ValueMap<u8> is_flush_;
  bool some_left_ = false;
};

}  // namespace

void relax_denormals(ir::Function& function, const Host& host, Approximations& approximations) {
  function.header.denormals_by_hand =
      has_float_arithmetic(function) && DenormalRelaxer(function, host, approximations).run();
}

}  // namespace relane::passes
