#include "routes/thread_run.hpp"

#include "ir/fold/fold.hpp"
#include "support/work.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::Value;

class ThreadRun {
 public:
  ThreadRun(const ir::Function& function, u32 thread)
      : function_(function), thread_(thread), known_(function) {}

  template <typename Reached>
  void run(const ir::Liveness& live, const Reached& reached) {
    WorkBudget::spend(function_.size() / 4);
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      if (function_[value].op == Op::Const) known_[value] = function_[value].imm;
    }
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      const ir::Inst& inst = function_[value];
      if (live[value] == 0 || ir::is_constant(inst.op)) continue;
      if (inst.op == Op::If) {
        known_[value] = known_[Value{inst.imm}] = known_[inst.args[0]];
        if (known_[value] == 0U) value.id = inst.imm;
      } else if (inst.op == Op::Else) {
        if (known_[value] == 1U) value.id = inst.imm;
      } else {
        known_[value] = evaluate(inst);
        reached(value, known_);
      }
    }
  }

 private:
  Known choose(Known condition, Value first, Value second) const {
    if (condition) return known_[*condition != 0 ? first : second];
    if (function_[first].op == Op::Undef) return known_[second];
    return function_[second].op == Op::Undef || known_[first] == known_[second] ? known_[first]
                                                                                : Known{};
  }

  Known evaluate(const ir::Inst& inst) const {
    const auto [x, y, z, w] = inst.args;
    const u32 wave_size = function_.header.wave_size;
    switch (inst.op) {
      case Op::LocalIndex: return thread_;
      case Op::LaneId: return thread_ % wave_size;
      case Op::WaveId: return thread_ / wave_size;
      case Op::Launched: return thread_ < function_.header.thread_count() ? 1 : 0;
      case Op::LaneBit: {
        const Known word = known_[thread_ % wave_size < 32 ? x : y];
        return word ? Known(*word >> thread_ % 32 & 1) : Known{};
      }
      case Op::System:
        return inst.imm == static_cast<u32>(ir::SystemValue::ControlPointInGroup) ? Known(thread_)
                                                                                  : Known{};
      case Op::Select: return choose(known_[x], y, z);
      case Op::Phi: return choose(known_[Value{inst.imm}], x, y);
      case Op::And:
        if (known_[x] == 0U || known_[y] == 0U) return 0;
        break;
      case Op::Or:
        if (inst.type == ir::kBool && (known_[x] == 1U || known_[y] == 1U)) return 1;
        break;
      default: break;
    }
    if (!x || !has(inst.op, ir::kPure) || has(inst.op, ir::kVarying | ir::kCrossLane | ir::kFloat))
      return std::nullopt;
    std::array<u64, 4> in{};
    for (u32 i = 0; i < in.size() && inst.args[i]; ++i) {
      if (!known_[inst.args[i]]) return std::nullopt;
      in[i] = *known_[inst.args[i]];
    }
    if (inst.op == Op::Pack) return join_halves(low_half(in[0]), low_half(in[1]));
    if (inst.op == Op::Low || inst.op == Op::High)
      return inst.op == Op::Low ? low_half(in[0]) : high_half(in[0]);
    if (!has(inst.op, ir::kInteger)) return std::nullopt;
    if (function_[x].type == ir::kB64) return ir::evaluate64(inst.op, in[0], in[1]);
    const auto result =
        ir::evaluate(inst.op, {low_half(in[0]), low_half(in[1]), low_half(in[2]), low_half(in[3])});
    return result ? Known(inst.type == ir::kBool ? *result & 1 : *result) : Known{};
  }

  const ir::Function& function_;
  u32 thread_;
  ir::ValueMap<Known> known_;
};

}  // namespace

void run_thread(const ir::Function& function, const ir::Liveness& live, u32 thread,
                const std::function<void(Value, const ir::ValueMap<Known>&)>& reached) {
  ThreadRun(function, thread).run(live, reached);
}

}  // namespace relane::routes
