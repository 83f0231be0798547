#include <algorithm>

#include "ir/memory.hpp"
#include "ir/rewriter.hpp"
#include "usc/ir_forms.hpp"
#include "usc/passes.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Value;

void use_mutex(ir::Builder& b, MutexId id, Lock lock) {
  b.op_imm(Op::Mutex, 4 * static_cast<u32>(id) + static_cast<u32>(lock));
}

/// Tasks count themselves in shared memory, and sleep until the last has come. A task's lanes run
/// in lock-step, so they all store the same counts.
class WorkgroupBarrier {
 public:
  WorkgroupBarrier(ir::Builder& builder, RegisterMap& registers, u32 tasks)
      : b_(builder),
        tasks_(tasks),
        first_(registers.place({RegisterFile::Coefficient, 0, 3, Content::BarrierCounters})) {}

  void meet() {
    const Arrival arrival = arrive(kWaiting);
    b_.begin_if(b_.bit_not(arrival.is_last));
    b_.begin_loop();
    use_mutex(b_, MutexId::Barrier, Lock::ReleaseAndSleep);
    use_mutex(b_, MutexId::Barrier, Lock::Take);
    b_.end_loop(b_.eq(get(kRound), arrival.round));
    b_.end_if();
    use_mutex(b_, MutexId::Barrier, Lock::ReleaseAndWake);
  }

  /// Shaders do return before a barrier, though they may not. Other GPUs stop waiting for them.
  void leave() {
    arrive(kEnded);
    use_mutex(b_, MutexId::Barrier, Lock::ReleaseAndWake);
  }

 private:
  enum Counter : u8 { kWaiting, kEnded, kRound };
  struct Arrival {
    Value is_last;
    Value round;
  };
  static constexpr ir::Access kCounted{
      .space = ir::Space::Shared, .align_log2 = 2, .buffer = kCoefficientMark};

  Value get(Counter which) {
    return ir::load(b_, kCounted, ir::kB32, ir::Builder::kTrue, b_.constant(first_ + which));
  }
  void set(Counter which, Value predicate, Value count) {
    ir::store(b_, kCounted, predicate, b_.constant(first_ + which), count);
  }

  Arrival arrive(Counter as) {
    use_mutex(b_, MutexId::Barrier, Lock::Take);
    const Value count = b_.add(get(as), 1);
    set(as, ir::Builder::kTrue, count);
    const Value is_last = b_.eq(b_.add(count, get(as == kWaiting ? kEnded : kWaiting)), tasks_);
    const Value round = get(kRound);
    set(kWaiting, is_last, b_.constant(0));
    set(kRound, is_last, b_.add(round, 1));
    return {is_last, round};
  }

  ir::Builder& b_;
  u32 tasks_;
  u32 first_;
};

bool is_memory_atomic(const ir::Inst& inst) {
  return inst.op == Op::Atomic && ir::Access::unpack(inst.imm).space != ir::Space::Shared;
}

bool memory_lacks(const ir::Inst& inst) {
  return is_memory_atomic(inst) && (inst.type != ir::kB32 || ir::Access::unpack(inst.imm).atomic ==
                                                                 ir::AtomicOp::CompareSwap);
}

Value updated(ir::Builder& b, ir::AtomicOp op, Value old, Value data) {
  switch (op) {
    case ir::AtomicOp::Add: return b.add(old, data);
    case ir::AtomicOp::Sub: return b.sub(old, data);
    case ir::AtomicOp::MinS: return b.select(b.op(Op::LtS, data, old), data, old);
    case ir::AtomicOp::MinU: return b.select(b.below(data, old), data, old);
    case ir::AtomicOp::MaxS: return b.select(b.op(Op::LtS, old, data), data, old);
    case ir::AtomicOp::MaxU: return b.select(b.below(old, data), data, old);
    case ir::AtomicOp::And: return b.bit_and(old, data);
    case ir::AtomicOp::Or: return b.bit_or(old, data);
    case ir::AtomicOp::Xor: return b.bit_xor(old, data);
    default: return data;
  }
}

/// Under the mutex, one lane at a time loads and stores.
Value atomic_in_turns(ir::Builder& b, const ir::Inst& inst) {
  const auto [predicate, address, data, other] = inst.args;
  auto access = ir::Access::unpack(inst.imm);
  access.coherent = true;
  const Value zero = ir::zero_of(b, inst.type);
  b.begin_loop();
  const Value turn = b.loop_phi(b.constant(0));
  const Value before = b.loop_phi(zero);
  const Value is_own = b.bit_and(predicate, b.eq(special_register(b, kInstanceNumber), turn));
  const Value old = ir::load(b, access, inst.type, is_own, address);
  const bool compares = access.atomic == ir::AtomicOp::CompareSwap;
  const Value changes = compares ? b.bit_and(is_own, b.eq(old, other)) : is_own;
  ir::store(b, access, changes, address, updated(b, access.atomic, old, data));
  const Value result = b.select(is_own, old, before);
  const Value next = b.add(turn, 1);
  b.set_next(turn, next);
  b.set_next(before, result);
  b.end_loop(b.below(next, kTaskLanes));
  return b.exit(result);
}

bool has_barrier_in_region(const ir::Function& function) {
  u32 depth = 0;
  for (const ir::Inst& inst : function.code) {
    if (inst.op == Op::If || inst.op == Op::Loop) ++depth;
    if (inst.op == Op::EndIf || inst.op == Op::EndLoop) --depth;
    if (inst.op == Op::Barrier && depth != 0) return true;
  }
  return false;
}

}  // namespace

ir::Function expand_synchronisation(ir::Function function, RegisterMap& registers) {
  // An atomic that took no mutex could land between another's load and its store.
  const bool locks = function.uses(Op::Atomic) && std::ranges::any_of(function.code, memory_lacks);
  if (!locks && !function.uses_any({Op::Barrier, Op::WaveBarrier})) return function;

  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  const u32 tasks = divide_up(function.header.thread_count(), kTaskLanes);
  std::optional<WorkgroupBarrier> barrier;
  if (tasks > 1 && function.uses(Op::Barrier)) barrier.emplace(b, registers, tasks);
  const auto expand = [&](const ir::Inst& inst) {
    if (inst.op == Op::Barrier && barrier) {
      barrier->meet();
      return Value{};
    }
    if (inst.op == Op::Barrier || inst.op == Op::WaveBarrier) return b.op(Op::Fence);
    if (!locks || !is_memory_atomic(inst)) return b.make(inst);
    use_mutex(b, MutexId::Atomics, Lock::Take);
    const Value old = memory_lacks(inst) ? atomic_in_turns(b, inst) : b.make(inst);
    use_mutex(b, MutexId::Atomics, Lock::Release);
    return old;
  };
  for (Value old{1}; old.id < function.size() && !b.is_full(); ++old.id) {
    if (!rewriter.is_live(old)) continue;
    if (has(function[old].op, ir::kControl)) {
      old = rewriter.copy_control(old);
    } else {
      rewriter.remap(old, expand(rewriter.mapped_inst(old)));
    }
  }
  if (barrier && has_barrier_in_region(function)) barrier->leave();
  return b.finish_pass(function);
}

}  // namespace relane::usc
