// Checks a function's form, grouping and host stage against each other and against its code.
#include "ir/access.hpp"
#include "ir/liveness.hpp"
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
  // Other stages' LDS is made private, or routed, straight after lifting.
  const bool needs_workgroup =
      has(inst.op, kNeedsWorkgroup) || (reaches_lds && header.form == Form::Host);
  const bool has_workgroup = header.grouping == Grouping::Workgroup || is_dispatched(header.stage);
  return needs_workgroup && !has_workgroup ? "needs a workgroup" : nullptr;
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

}  // namespace

Result<void> verify_header(const Function& function) {
  const Header& header = function.header;
  const bool runs_lone_lanes =
      header.stage == HostStage::Compute && header.grouping == Grouping::Lane;
  if (header.grouping != grouping_of(header.stage) && !runs_lone_lanes) {
    return fail(ErrorKind::Internal, "invalid IR: the host stage does not group lanes that way");
  }
  const Liveness live = find_live(function);
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const Inst& inst = function[value];
    if (live[value] == 0) continue;
    for (const char* fault : {stage_fault(header, inst.op), grouping_fault(header, inst),
                              form_fault(header, inst.op)}) {
      if (fault == nullptr) continue;
      return fail(ErrorKind::Internal, "invalid IR: {} at {} {}", info(inst.op).name, value.id,
                  fault);
    }
  }
  return {};
}

}  // namespace relane::ir
