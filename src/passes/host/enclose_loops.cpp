#include "passes/host/enclose_loops.hpp"

#include <algorithm>
#include <vector>

#include "ir/access.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

/// An opaque predicate: no square has bit 1 set. The driver's front end can't tell, and its back
/// end can.
Value opaque_true(ir::Builder& b) {
  const ir::HostStage stage = b.header().stage;
  const auto which = stage == ir::HostStage::Fragment ? ir::SystemValue::FragCoordX
                     : stage == ir::HostStage::Vertex ? ir::SystemValue::VertexIndex
                                                      : ir::SystemValue::PrimitiveId;
  const Value number = ir::is_dispatched(stage) ? b.op_imm(Op::GroupId, 0)
                                                : b.op_imm(Op::System, static_cast<u32>(which));
  return b.eq(b.bit_and(b.op(Op::Mul, number, number), 2), 0);
}

/// Copies the results of the loop that has just ended, ends the `if`, and returns the last result.
Value end_enclosure(const ir::Function& source, ir::Rewriter& rewriter, Value end) {
  ir::Builder& b = rewriter.builder();
  Value last = end;
  std::vector<Value> exits;
  for (Value next{end.id + 1};
       next.id < source.size() && (source[next].op == Op::Exit || ir::is_constant(source[next].op));
       ++next.id) {
    if (source[next].op == Op::Exit && rewriter.is_live(next)) {
      exits.push_back(last = rewriter.copy_control(next));
    }
  }
  b.end_if();
  for (const Value exit : exits) {
    rewriter.remap(exit, b.phi(rewriter.mapped(exit), b.undef(source[exit].type)));
  }
  return last;
}

}  // namespace

bool may_leak_descriptors(const ir::Function& function) {
  if (!function.uses(Op::Loop) || !function.uses(Op::If)) return false;
  u32 branches = 0;
  u32 loops = 0;
  bool loop_in_branch = false;
  // The buffers whose descriptors were fetched outside any region, and so dominate what follows.
  SmallVector<u32, 16> fetched;
  for (const ir::Inst& inst : function.code) {
    if (inst.op == Op::If) ++branches;
    if (inst.op == Op::EndIf) --branches;
    if (inst.op == Op::EndLoop) --loops;
    if (inst.op == Op::Loop) {
      ++loops;
      loop_in_branch |= branches != 0;
    }
    if (inst.op != Op::Load) continue;
    const auto access = ir::Access::unpack(inst.imm);
    if (access.space != ir::Space::Uniform) continue;
    const u32 buffer = access.buffer;
    if (std::find(fetched.begin(), fetched.end(), buffer) != fetched.end()) continue;
    if (loop_in_branch) return true;
    if (branches == 0 && loops == 0) fetched.push_back(buffer);
  }
  return false;
}

ir::Function enclose_loops(const ir::Function& source) {
  ir::Rewriter rewriter(source);
  ir::Builder& b = rewriter.builder();
  u32 branches = 0;
  for (Value old = rewriter.keep_arithmetic(Value{1}); old.id < source.size() && !b.is_full();
       old = rewriter.keep_arithmetic(Value{old.id + 1})) {
    const Op op = source[old].op;
    if (!has(op, ir::kControl)) {
      rewriter.keep(old, rewriter.mapped_inst(old));
      continue;
    }
    if (op == Op::If) ++branches;
    if (op == Op::Loop && branches != 0) b.begin_if(opaque_true(b));
    old = rewriter.copy_control(old);
    if (source[old].op == Op::EndIf) --branches;
    if (op == Op::EndLoop && branches != 0) old = end_enclosure(source, rewriter, old);
  }
  return b.finish_pass(source);
}

}  // namespace relane::passes
