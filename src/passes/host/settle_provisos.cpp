#include "passes/host/settle_provisos.hpp"

#include "ir/memory.hpp"
#include "ir/rewriter.hpp"
#include "support/error.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

constexpr u32 kTicksOfAReadingLog2 = 6;

const char* obstacle_to(Approximation approximation) {
  switch (approximation) {
    case Approximation::UnorderedGroups:
      return "only a compute shader's waves can be made to run in order";
    case Approximation::HostDenormals:
      return "a float atomic under another denormal mode than the shader started in";
    default: return "this hardware register has no meaning on a host";
  }
}

/// Whether the workgroups have to run in order.
Result<bool> needs_order(const ir::Function& function, bool can_order,
                         Approximations& approximations) {
  const ir::Liveness live = ir::find_live(function);
  bool orders = false;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    if (function[value].op != Op::Proviso || live[value] == 0) continue;
    const auto approximation = static_cast<Approximation>(function[value].imm);
    if (approximations.make(approximation)) continue;
    if (approximation != Approximation::UnorderedGroups || !can_order) {
      return tl::unexpected(Error{.kind = ErrorKind::Unsupported,
                                  .message = obstacle_to(approximation),
                                  .offset = function.offsets[value.id],
                                  .approximation = std::string(name_of(approximation))});
    }
    orders = true;
  }
  return orders;
}

/// A loop over the dispatch's workgroups, x first.
class GroupLoop {
 public:
  explicit GroupLoop(ir::Builder& builder) : b_(builder) {
    const Value zero = b_.constant(0);
    Value own = zero;
    for (u32 axis = 0; axis < 3; ++axis) own = b_.bit_or(own, b_.op_imm(Op::GroupId, axis));
    b_.begin_if(b_.eq(own, 0));
    b_.begin_loop();
    for (Value& id : ids_) id = b_.loop_phi(zero);
  }

  Value id(u32 axis) const { return ids_[axis]; }

  void end() {
    b_.set_offset(ir::kNoOffset);
    b_.op(Op::Barrier);
    Value wraps = ir::Builder::kTrue;
    for (u32 axis = 0; axis < 3; ++axis) {
      const Value next = b_.select(wraps, b_.add(ids_[axis], 1), ids_[axis]);
      wraps = b_.eq(next, b_.op_imm(Op::GroupCount, axis));
      b_.set_next(ids_[axis], b_.select(wraps, b_.constant(0), next));
    }
    b_.end_loop(b_.bit_not(wraps));
    b_.end_if();
  }

 private:
  ir::Builder& b_;
  std::array<Value, 3> ids_;
};

}  // namespace

Result<ir::Function> settle_provisos(ir::Function function, bool is_dispatch, const Host& host,
                                     Approximations& approximations) {
  const bool counts_readings = !host.features.has(Feature::ShaderClock);
  if (!function.uses(Op::Proviso) && !function.uses(Op::Clock)) return function;
  const Result<bool> orders = needs_order(function, is_dispatch, approximations);
  if (!orders) return pass_on(orders);

  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  std::optional<GroupLoop> groups;
  if (*orders) groups.emplace(b);
  const auto visit = [&](Value old, const ir::Inst& inst) {
    if (inst.op == Op::Proviso) return inst.args[0];
    if (inst.op == Op::GroupId && groups) return groups->id(inst.imm);
    if (inst.op != Op::Clock) return rewriter.keep(old, inst);
    return counts_readings ? b.shl(ir::zero_extend(b, inst.args[0]), kTicksOfAReadingLog2)
                           : b.op(Op::Clock);
  };
  for (Value old{1}; old.id < function.size() && !b.is_full(); ++old.id) {
    if (!rewriter.is_live(old)) continue;
    if (has(function[old].op, ir::kControl)) {
      old = rewriter.copy_control(old);
    } else {
      rewriter.remap(old, visit(old, rewriter.mapped_inst(old)));
    }
  }
  if (groups && !b.is_full()) groups->end();
  return b.finish_pass(function);
}

}  // namespace relane::passes
