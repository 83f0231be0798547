#include "analysis/memory_conflicts.hpp"

#include <algorithm>

#include "ir/image.hpp"

namespace relane::analysis {

using ir::Op;
using ir::Value;

namespace {

void gather_roots(const ir::Function& function, Value value, PointerRoots& roots, u32& fuel) {
  const ir::Inst& inst = function[value];
  const auto follow = [&](u32 operand) { gather_roots(function, inst.args[operand], roots, fuel); };
  if (fuel == 0) return;
  --fuel;
  u64 root = value.id;
  switch (inst.op) {
    case Op::Add:
    case Op::Phi: follow(0); [[fallthrough]];
    case Op::Pack: return follow(1);
    case Op::Select: follow(1); return follow(2);
    case Op::High:
    case Op::Sub:
    case Op::Aligned:
    case Op::ExtractU:
    case Op::And:
    case Op::Exit:
    case Op::LoopPhi: return follow(0);
    case Op::Load:
      // Each use of a constant reads it afresh.
      if (const auto offset = function.constant(inst.args[1]))
        root = join_halves(*offset, inst.imm);
      break;
    case Op::UserData:
    case Op::Component: break;
    default: return;
  }
  auto* const place =
      std::ranges::find_if(roots, [&](u64 each) { return each == 0 || each == root; });
  if (place != roots.end()) *place = root;
}

}  // namespace

Value without_bounds_check(const ir::Function& function, Value offset) {
  const ir::Inst& inst = function[offset];
  const bool checks = inst.op == Op::Select && function.constant(inst.args[2]) >= 1U << 31;
  return checks ? inst.args[1] : offset;
}

u32 bytes_of(const ir::Function& function, const ir::Inst& inst) {
  const u32 components = (inst.op == Op::Store ? function[inst.args[2]].type : inst.type).count;
  return components << ir::Access::unpack(inst.imm).bytes_log2;
}

MemoryKind memory_kind(const ir::Function& function, const ir::Inst& inst) {
  switch (inst.op) {
    case Op::Fence: return MemoryKind::Fence;
    case Op::ImageLoad:
    case Op::ImageStore:
    case Op::ImageAtomic:
      return ir::ImageShape::unpack(function[inst.args[1]].imm).storage != 0 ? MemoryKind::Image
                                                                             : MemoryKind::None;
    case Op::Load:
    case Op::Store:
    case Op::Atomic: {
      const auto access = ir::Access::unpack(inst.imm);
      if (access.space == ir::Space::Global) return MemoryKind::Pointer;
      const bool finds_descriptors = access.buffer == ir::kDescriptorMapBuffer ||
                                     access.buffer == ir::kDescriptorHeapBuffer ||
                                     access.buffer == ir::kMissingDescriptorsBuffer;
      return access.space == ir::Space::Storage && !finds_descriptors ? MemoryKind::Buffer
                                                                      : MemoryKind::None;
    }
    default: return MemoryKind::None;
  }
}

PointerRoots roots_of(const ir::Function& function, Value pointer) {
  PointerRoots roots{};
  u32 fuel = 32;
  gather_roots(function, pointer, roots, fuel);
  return roots;
}

bool are_distinct(const PointerRoots& a, const PointerRoots& b) {
  const auto has_own = [](const PointerRoots& own, const PointerRoots& other) {
    return std::ranges::any_of(
        own, [&](u64 root) { return root != 0 && std::ranges::count(other, root) == 0; });
  };
  return has_own(a, b) && has_own(b, a);
}

MemoryConflicts::MemoryConflicts(const ir::Function& function, const ir::Liveness& live,
                                 const ir::ValueMap<Uniform>& uniformity)
    : function_(function),
      addresses_(function, uniformity),
      used_(function),
      one_wave_(function.header.thread_count() <= function.header.wave_size) {
  for (const Value event : function.events) {
    if (function[event].op == Op::Wait || function[event].op == Op::Fence)
      waits_.push_back(event.id);
  }
  const bool has_atomics = function.uses_any({Op::Atomic, Op::ImageAtomic});
  for (Value value{1}; has_atomics && value.id < function.size(); ++value.id) {
    for (const Value arg : function[value].args) used_[arg] |= live[value];
  }
  for (u32 id = 1; function.uses(Op::Loop) && id < function.size(); ++id) {
    if (function.code[id].op != Op::Loop) continue;
    loop_ends_.append({{id, function.code[id].imm}});
    id = function.code[id].imm;
  }
}

void MemoryConflicts::count_waits(MemoryAccess& access) const {
  const auto waits_before = [&](u32 id) {
    return static_cast<u32>(std::ranges::lower_bound(waits_, id) - waits_.begin());
  };
  access.waits = waits_before(access.value.id);
  const auto* const end = std::ranges::lower_bound(loop_ends_, access.value.id);
  const bool in_loop = (end - loop_ends_.begin()) % 2 == 1;
  access.loop_waits = in_loop && waits_before(end[-1]) != waits_before(end[0]);
}

void MemoryConflicts::place_access(MemoryAccess& access) const {
  const ir::Inst& inst = function_[access.value];
  if (access.kind == MemoryKind::Image) {
    access.resource = function_.constant(function_[inst.args[1]].args[0]).value_or(0);
    const ir::Inst& coordinates = function_[inst.args[2]];
    access.place[0] = addresses_.of(inst.args[2]);
    for (u32 i = 0; coordinates.op == Op::Compose && i < access.place.size(); ++i) {
      if (coordinates.args[i]) access.place[i] = addresses_.of(coordinates.args[i]);
    }
    return;
  }
  const auto memory = ir::Access::unpack(inst.imm);
  access.bytes = bytes_of(function_, inst);
  access.resource = memory.buffer;
  access.aliased = memory.aliased;
  access.place[0] = addresses_.of(without_bounds_check(function_, inst.args[1]));
  if (access.kind == MemoryKind::Pointer) access.roots = roots_of(function_, inst.args[1]);
  access.signals = !access.writes && memory.coherent;
}

std::optional<MemoryAccess> MemoryConflicts::describe(Value value,
                                                      std::span<const Value> conditions) const {
  const ir::Inst& inst = function_[value];
  MemoryAccess access{.value = value, .kind = memory_kind(function_, inst)};
  if (access.kind == MemoryKind::None) return std::nullopt;
  if (access.kind == MemoryKind::Fence) return access;
  access.is_atomic = inst.op == Op::Atomic || inst.op == Op::ImageAtomic;
  access.writes = has(inst.op, ir::kEffect);
  access.reads = !access.writes || access.is_atomic;
  if (access.is_atomic && used_[value] == 0) {
    const ir::AtomicOp op = inst.op == Op::Atomic ? ir::Access::unpack(inst.imm).atomic
                                                  : static_cast<ir::AtomicOp>(inst.imm);
    if (op >= ir::AtomicOp::Add && op <= ir::AtomicOp::Xor) access.commuting = op;
  }
  place_access(access);
  count_waits(access);
  const auto is_uniform = [&](const LaneAddress& part) { return addresses_.is_uniform(part); };
  access.signals |=
      access.is_atomic || (access.writes && std::ranges::all_of(access.place, is_uniform));

  access.predicate = inst.args[0];
  access.branch = conditions.empty() ? Value{} : conditions.back();
  access.lone_lane = addresses_.lone_lane_test(access.predicate);
  constexpr size_t kMostConditions = 8;
  for (const Value condition : conditions.last(std::min(conditions.size(), kMostConditions))) {
    if (!access.lone_lane) access.lone_lane = addresses_.lone_lane_test(condition);
  }
  return access;
}

bool MemoryConflicts::lie_apart(const MemoryAccess& a, const MemoryAccess& b,
                                bool same_trip) const {
  if (a.kind != MemoryKind::Image) {
    return addresses_.lie_apart(a.place[0], a.bytes, b.place[0], b.bytes, same_trip);
  }
  // The coordinates that are alike in both accesses may be enough to tell the lane.
  SmallVector<LaneAddress, 3> alike;
  for (u32 i = 0; i < a.place.size(); ++i) {
    if (a.place[i].differs_by_constant(b.place[i]) && a.place[i].constant == b.place[i].constant &&
        addresses_.has_uniform_terms(a.place[i], same_trip)) {
      alike.push_back(a.place[i]);
    }
  }
  return addresses_.name_one_lane(alike);
}

bool MemoryConflicts::conflict_in_one_resource(const MemoryAccess& a, const MemoryAccess& b,
                                               bool same_trip, bool waited) const {
  if (lie_apart(a, b, same_trip)) return false;
  if (waited) return true;
  if (a.value == b.value) return false;
  // What is left is an index that each lane works out, such as y * width + x.
  bool one_index = true;
  bool varies = false;
  for (u32 i = 0; i < a.place.size(); ++i) {
    one_index &= a.place[i].differs_by_constant(b.place[i]);
    varies |= !addresses_.has_uniform_terms(a.place[i], same_trip);
  }
  const bool one_element =
      std::ranges::equal(a.place, b.place, {}, &LaneAddress::constant, &LaneAddress::constant);
  if (!one_index || !varies || (!one_element && (a.reads || b.reads) && one_wave_)) return true;
  // Two lanes could share that element only by racing to store to it. The order then shows only to
  // a read after the store, or if the lanes that store are not those that read.
  return one_wave_ &&
         (b.reads || (a.reads && (a.predicate != b.predicate || a.branch != b.branch)));
}

bool MemoryConflicts::may_meet(const MemoryAccess& a, const MemoryAccess& b, bool same_trip) const {
  if (a.kind == MemoryKind::Fence || b.kind == MemoryKind::Fence) {
    return a.kind == MemoryKind::Fence ? b.signals && b.writes : a.signals && a.reads;
  }
  if (!a.writes && !b.writes) return false;
  if ((a.kind == MemoryKind::Image) != (b.kind == MemoryKind::Image)) return false;
  if (a.lone_lane && a.lone_lane == b.lone_lane) return false;
  if (a.commuting && a.commuting == b.commuting && a.bytes == b.bytes) return false;
  const bool waited = same_trip ? a.waits != b.waits : a.loop_waits;
  if (a.kind != b.kind) return waited;
  if (a.kind == MemoryKind::Pointer ? !are_distinct(a.roots, b.roots) : a.resource == b.resource) {
    return conflict_in_one_resource(a, b, same_trip, waited);
  }
  switch (a.kind) {
    case MemoryKind::Buffer: return a.aliased && b.aliased && (waited || one_wave_);
    // An image is loaded through a storage view only if the shader also writes its memory.
    case MemoryKind::Image: return waited || (one_wave_ && (!a.writes || !b.writes));
    default: return waited || function_.header.pointers_meet;
  }
}

}  // namespace relane::analysis
