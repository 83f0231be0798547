#include "analysis/share_conflicts.hpp"

#include <algorithm>

#include "analysis/upper_bounds.hpp"

namespace relane::analysis {
namespace {

using ir::Op;
using ir::Value;

std::optional<ir::Access> share_access_in(const ir::Inst& inst) {
  if (inst.op != Op::Load && inst.op != Op::Store && inst.op != Op::Atomic) return std::nullopt;
  const auto access = ir::Access::unpack(inst.imm);
  if (access.space != ir::Space::Shared && access.space != ir::Space::Gds) return std::nullopt;
  return access;
}

}  // namespace

ShareUse find_share_use(const ir::Function& function) {
  ShareUse use;
  if (!function.uses(Op::Store) && !function.uses(Op::Atomic)) return use;
  for (const Value event : function.events) {
    const ir::Inst& inst = function[event];
    if (const auto access = share_access_in(inst)) {
      use.writes |= inst.op != Op::Load;
      use.global |= access->space == ir::Space::Gds;
    }
  }
  return use;
}

ShareConflicts::ShareConflicts(const ir::Function& function, const ir::Liveness& live)
    : function_(function), bounds_(find_upper_bounds(function)), used_(function) {
  for (Value value{1}; function.uses(Op::Atomic) && value.id < function.size(); ++value.id) {
    for (const Value arg : function[value].args) used_[arg] |= live[value];
  }
}

bool ShareConflicts::is_id(Value value) const {
  const ir::Header& header = function_.header;
  const u32 width = header.workgroup_size[0];
  const bool rows_hold_waves = width == header.thread_count() || width % header.wave_size == 0;
  return function_[value].op == Op::LocalId && function_[value].imm == 0 && rows_hold_waves;
}

u32 ShareConflicts::id_limit_from(Value condition, u32 depth) const {
  const ir::Inst& test = function_[condition];
  if (test.op == Op::And && depth > 0) {
    return std::min(id_limit_from(test.args[0], depth - 1), id_limit_from(test.args[1], depth - 1));
  }
  const auto limit = function_.constant(test.args[1]);
  if (!limit || *limit == ~0U || !is_id(test.args[0])) return ~0U;
  if (test.op == Op::LtU) return *limit;
  return test.op == Op::LeU || test.op == Op::Eq ? *limit + 1 : ~0U;
}

std::optional<ShareAccess> ShareConflicts::describe(Value value,
                                                    std::span<const Value> conditions) const {
  const ir::Inst& inst = function_[value];
  const auto memory = share_access_in(inst);
  if (!memory) return std::nullopt;
  const u32 components = (inst.op == Op::Store ? function_[inst.args[2]].type : inst.type).count;
  ShareAccess access{.value = value,
                     .space = memory->space,
                     .writes = inst.op != Op::Load,
                     .bytes = components << memory->bytes_log2};
  if (inst.op == Op::Atomic && used_[value] == 0 && memory->atomic >= ir::AtomicOp::Add &&
      memory->atomic <= ir::AtomicOp::Xor) {
    access.commuting = memory->atomic;
  }

  constexpr u32 kDepth = 3;
  access.id_limit = id_limit_from(inst.args[0], kDepth);
  for (const Value condition : conditions) {
    access.id_limit = std::min(access.id_limit, id_limit_from(condition, kDepth));
  }

  Value variable = inst.args[1];
  if (const ir::Inst& sum = function_[variable];
      sum.op == Op::Add && function_.constant(sum.args[1])) {
    access.first = function_[sum.args[1]].imm;
    variable = sum.args[0];
  }
  if (const auto constant = function_.constant(variable)) access.first += *constant;
  access.end = access.first + (function_.constant(variable) ? 0 : bounds_[variable]) + access.bytes;
  const u32 rounding = inst.op == Op::Atomic ? access.bytes : 1U << memory->align_log2;
  if (access.end > ~0U || access.first % rounding != 0) {
    access.first = 0;
    access.end = ~u64{0};
    return access;
  }

  const ir::Inst& scaled = function_[variable];
  if (const auto factor = function_.constant(scaled.args[1]); factor && is_id(scaled.args[0])) {
    if (scaled.op == Op::Shl) access.stride = 1U << (*factor % 32);
    if (scaled.op == Op::Mul) access.stride = *factor;
  }
  if (is_id(variable)) access.stride = 1;
  if (access.stride % rounding != 0) access.stride = 0;
  if (access.stride != 0 && access.id_limit != 0) {
    access.end = std::min(access.end,
                          access.first + u64{access.id_limit - 1} * access.stride + access.bytes);
  }
  return access;
}

bool ShareConflicts::may_conflict(const ShareAccess& a, const ShareAccess& b) const {
  if (a.space != b.space || (!a.writes && !b.writes) || a.end <= b.first || b.end <= a.first)
    return false;
  if (a.id_limit <= 1 && b.id_limit <= 1) return false;
  if (a.commuting && a.commuting == b.commuting && a.bytes == b.bytes) return false;
  if (a.stride == 0 || a.stride != b.stride) return true;
  // The lane that makes `a` has an id this much above that of the lane that makes `b`.
  const i64 wave_size = function_.header.wave_size;
  const i64 highest = std::min<i64>(wave_size, a.id_limit) - 1;
  for (i64 distance = 1 - std::min<i64>(wave_size, b.id_limit); distance <= highest; ++distance) {
    const i64 gap = static_cast<i64>(a.first) + distance * a.stride - static_cast<i64>(b.first);
    if (distance != 0 && gap < i64{b.bytes} && -gap < i64{a.bytes}) return true;
  }
  return false;
}

}  // namespace relane::analysis
