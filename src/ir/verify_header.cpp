// Checks a function's form, grouping and host stage against each other and against its code.
#include "ir/access.hpp"
#include "ir/liveness.hpp"
#include "ir/routine.hpp"
#include "ir/verify.hpp"
#include "support/error.hpp"

namespace relane::ir {
namespace {

const char* stage_fault(const Header& header, Op op) {
  if (has(op, kNeedsFragment) && header.stage != HostStage::Fragment) {
    return "needs the fragment stage";
  }
  const bool is_compute = header.stage == HostStage::Compute;
  return group_of(op) == Group::Stage && is_compute ? "needs a graphics stage" : nullptr;
}

const char* grouping_fault(const Header& header, const Inst& inst) {
  const bool reaches_lds = has(inst.op, kAccess) && Access::unpack(inst.imm).space == Space::Shared;
  const bool needs_workgroup = has(inst.op, kNeedsWorkgroup) || reaches_lds;
  return needs_workgroup && header.grouping != Grouping::Workgroup ? "needs a workgroup" : nullptr;
}

const char* form_fault(const Header& header, Op op) {
  if (header.form == Form::Wave) return nullptr;
  if (has(op, kNeedsWave)) return "needs the wave form";
  if (header.form == Form::Host) {
    return has(op, kBufferAccess | kGuestImage) ? "has not been specialised" : nullptr;
  }
  if (!has(op, kCrossLane)) return nullptr;
  const bool stays_in_quad = has(op, kWithinQuad) && header.grouping == Grouping::Quad;
  return stays_in_quad ? nullptr : "crosses lanes that the lane form keeps apart";
}

/// Whether the row of `inst` or its operands say that lanes may get different values. It misses
/// what only a loop's back edge brings, so it never blames a condition wrongly.
bool varies(const Inst& inst, const ValueMap<u8>& varying) {
  if (has(inst.op, kPerWave) || inst.op == Op::GroupAny) return false;
  if (has(inst.op, kVarying)) return true;
  const auto operands = std::span(inst.args).subspan(has(inst.op, kPredicated) ? 1 : 0);
  return std::ranges::any_of(operands, [&](Value arg) { return varying[arg] != 0; });
}

}  // namespace

Result<void> verify_header(const Function& function) {
  const Header& header = function.header;
  if (header.grouping != grouping_of(header.stage)) {
    return fail(ErrorKind::Internal, "invalid IR: the host stage does not group lanes that way");
  }
  const Liveness live = find_live(function);
  ValueMap<u8> varying(function);
  // A routine is called lane by lane in any form.
  u32 end_of_routine = 0;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const Inst& inst = function[value];
    if (live[value] == 0) continue;
    varying[value] = varies(inst, varying) ? 1 : 0;
    if (is_routine(function, value)) end_of_routine = inst.imm;
    const bool branches =
        value.id > end_of_routine && (inst.op == Op::If || inst.op == Op::EndLoop);
    const bool diverges = header.form == Form::Wave && branches && varying[value] != 0;
    for (const char* fault :
         {stage_fault(header, inst.op), grouping_fault(header, inst), form_fault(header, inst.op),
          diverges ? "has a condition that is not the whole wave's" : nullptr}) {
      if (fault == nullptr) continue;
      return fail(ErrorKind::Internal, "invalid IR: {} at {} {}", info(inst.op).name, value.id,
                  fault);
    }
  }
  return {};
}

}  // namespace relane::ir
