#include "analysis/lane_address.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "ir/access.hpp"
#include "ir/known_bits/possible_bits.hpp"
#include "ir/known_bits/upper_bounds.hpp"

namespace relane::analysis {

using ir::Op;
using ir::Value;

namespace {

constexpr u32 kLaneAxis = LaneAddress::kLaneAxis;
constexpr u32 kAddressDepth = 8;
constexpr u32 kTripsOf = LaneAddress::kTripsOf;

u64 magnitude(u32 number) { return static_cast<u64>(std::abs(i64{static_cast<i32>(number)})); }

/// The largest power of two that divides `number`, modulo 2^32.
u64 period_of(u32 number) { return u64{1} << std::countr_zero(number); }

bool add_term(LaneAddress& sum, Value value, u32 factor) {
  auto* const place = std::ranges::find_if(sum.terms, [&](const LaneAddress::Term& term) {
    return !term.value || term.value.id >= value.id;
  });
  if (place == sum.terms.end()) return false;
  if (place->value != value) {
    if (sum.terms.back().value) return false;
    std::move_backward(place, sum.terms.end() - 1, sum.terms.end());
    *place = {value, 0};
  }
  place->factor += factor;
  return true;
}

bool comes_from_constants(const ir::Function& function, Value value, u32 depth) {
  const ir::Inst& inst = function[value];
  const auto space = ir::Access::unpack(inst.imm).space;
  const bool is_fixed =
      inst.op == Op::Load ? space == ir::Space::PushConstant || space == ir::Space::Uniform
                          : has(inst.op, ir::kPure) && !has(inst.op, ir::kVarying | ir::kCrossLane);
  return is_fixed && std::ranges::all_of(inst.args, [&](Value arg) {
           return !arg || (depth > 0 && comes_from_constants(function, arg, depth - 1));
         });
}

}  // namespace

LaneAddresses::LaneAddresses(const ir::Function& function) : function_(function) {
  const u32 wave_size = function.header.wave_size;
  u32 threads = 1;
  for (u32 axis = 0; axis < kLaneAxis; ++axis) {
    const u32 size = function.header.workgroup_size[axis];
    const bool fills_waves = wave_size % threads == 0 && threads * size % wave_size == 0;
    counts_[axis] = threads % wave_size == 0 ? 1 : fills_waves ? wave_size / threads : size;
    threads *= size;
  }
  // A wave may turn on lanes that were not launched.
  counts_[kLaneAxis] =
      function.header.form == ir::Form::Wave ? wave_size : std::min(threads, wave_size);
}

LaneAddresses::LaneAddresses(const ir::Function& function, const ir::ValueMap<Uniform>& uniformity)
    : LaneAddresses(function) {
  uniformity_ = &uniformity;
  if (!function.uses(Op::Loop)) return;
  in_loop_.emplace(function);
  for (u32 id = 1; id < function.size(); ++id) {
    if (function.code[id].op != Op::Loop) continue;
    for (const u32 end = function.code[id].imm; id < end; ++id) (*in_loop_)[Value{id}] = 1;
  }
}

/// A number that divides how far `next` is from `phi`; zero if they are equal.
u32 LaneAddresses::increment_of(Value phi, Value next, u32 depth) const {
  const ir::Inst& inst = function_[next];
  if (next == phi || inst.op == Op::Undef) return 0;
  if (depth == 0) return 1;
  if (inst.op == Op::Phi || inst.op == Op::Select) {
    const u32 first = inst.op == Op::Select ? 1 : 0;
    return increment_of(phi, inst.args[first], depth - 1) |
           increment_of(phi, inst.args[first + 1], depth - 1);
  }
  if (inst.op != Op::Add || (inst.args[0] != phi && inst.args[1] != phi)) return 1;
  LaneAddress increment;
  if (!add(increment, inst.args[inst.args[0] == phi ? 1 : 0], 1, 2)) return 1;
  u32 bits = increment.constant;
  for (const u32 stride : increment.strides) bits |= stride;
  for (const LaneAddress::Term& term : increment.terms) bits |= term.factor;
  return bits;
}

bool LaneAddresses::add(LaneAddress& sum, Value value, u32 factor, u32 depth) const {
  const ir::Inst& inst = function_[value];
  const auto [x, y, z, w] = inst.args;
  const auto part = [&](Value operand, u32 more) {
    return add(sum, operand, factor * more, depth - 1);
  };
  const ir::Header& header = function_.header;
  const auto constant = function_.constant(y);
  if (inst.op == Op::Const) {
    sum.constant += factor * inst.imm;
    return true;
  }
  if (inst.op == Op::LocalId) {
    sum.strides[inst.imm] += factor;
    return true;
  }
  if (inst.op == Op::LocalIndex || inst.op == Op::LaneId ||
      (inst.op == Op::And && function_[x].op == Op::LocalIndex &&
       constant == header.wave_size - 1)) {
    sum.strides[kLaneAxis] += factor;
    // The rest of an index is the same throughout a wave.
    return inst.op != Op::LocalIndex || add_term(sum, value, factor * header.wave_size);
  }
  if (depth == 0) return add_term(sum, value, factor);
  if (inst.op == Op::Low || inst.op == Op::Pack || inst.op == Op::Aligned) return part(x, 1);
  if (inst.op == Op::Add || inst.op == Op::Sub ||
      (inst.op == Op::Or && inst.type == ir::kB32 &&
       (ir::possible_bits(function_, x) & ir::possible_bits(function_, y)) == 0)) {
    return part(x, 1) && part(y, inst.op == Op::Sub ? ~0U : 1);
  }
  if (constant && (inst.op == Op::Mul || (inst.op == Op::Shl && *constant < 32))) {
    return part(x, inst.op == Op::Mul ? *constant : 1U << *constant);
  }
  if (const u32 increment = inst.op == Op::LoopPhi ? increment_of(value, y, 3) : 1;
      increment % 2 == 0 && increment != 0) {
    return part(x, 1) &&
           add_term(sum, Value{value.id | kTripsOf}, factor << std::countr_zero(increment));
  }
  return add_term(sum, value, factor);
}

LaneAddress LaneAddresses::of(Value value) const {
  LaneAddress sum;
  if (!add(sum, value, 1, kAddressDepth)) sum = {.terms = {{{value, 1}}}};
  return sum;
}

u32 LaneAddresses::upper_bound_of(Value value) const {
  if (!bounds_) bounds_ = ir::find_upper_bounds(function_);
  return (*bounds_)[value];
}

bool LaneAddresses::is_wave_uniform(Value value) const {
  if ((value.id & kTripsOf) != 0) return false;
  const ir::Inst& inst = function_[value];
  const auto shift = static_cast<u32>(std::countr_zero(function_.header.wave_size));
  const bool is_known = uniformity_ != nullptr ? (*uniformity_)[value] != Uniform::No
                                               : comes_from_constants(function_, value, 5);
  return is_known || inst.op == Op::LocalIndex ||
         (inst.op == Op::ShrU && function_[inst.args[0]].op == Op::LocalIndex &&
          function_.is_constant(inst.args[1], shift));
}

bool LaneAddresses::is_fixed(Value term, bool same_trip) const {
  return is_wave_uniform(term) && (same_trip || !in_loop_ || (*in_loop_)[term] == 0);
}

bool LaneAddresses::has_uniform_terms(const LaneAddress& address, bool same_trip) const {
  return std::ranges::all_of(address.terms, [&](const LaneAddress::Term& term) {
    return !term.value || is_fixed(term.value, same_trip);
  });
}

bool LaneAddresses::is_uniform(const LaneAddress& address) const {
  for (u32 axis = 0; axis < counts_.size(); ++axis) {
    if (address.strides[axis] != 0 && counts_[axis] > 1) return false;
  }
  return has_uniform_terms(address, true);
}

u64 LaneAddresses::extent(const LaneAddress::Strides& strides, u64 bytes) const {
  std::array<u32, 4> axes{0, 1, 2, kLaneAxis};
  if (counts_[1] > 1 || counts_[2] > 1 || strides[kLaneAxis] != 0) {
    std::ranges::sort(axes, {}, [&](u32 axis) { return magnitude(strides[axis]); });
  }
  const bool by_lane = strides[kLaneAxis] != 0;
  for (const u32 axis : axes) {
    const bool tells_nothing = strides[axis] == 0 && (by_lane || axis == kLaneAxis);
    if (counts_[axis] == 1 || tells_nothing) continue;
    if (magnitude(strides[axis]) < bytes) return 0;
    bytes += magnitude(strides[axis]) * (counts_[axis] - 1);
  }
  return bytes;
}

bool LaneAddresses::lie_apart(const LaneAddress& a, u32 a_bytes, const LaneAddress& b, u32 b_bytes,
                              bool same_trip) const {
  if (a.strides != b.strides) return false;
  u64 reach = 0;
  u64 least_stride = ~u64{0};
  for (u32 axis = 0; axis < counts_.size(); ++axis) {
    if (a.strides[axis] == 0 || counts_[axis] == 1) continue;
    reach += magnitude(a.strides[axis]) * (counts_[axis] - 1);
    least_stride = std::min(least_stride, magnitude(a.strides[axis]));
  }
  // A term that does not cancel either widens its access, or moves it by a multiple of the period.
  u64 period = u64{1} << 32;
  const auto widened = [&](const LaneAddress& own, u64 bytes, const LaneAddress& other) {
    for (const LaneAddress::Term& term : own.terms) {
      if (!term.value) break;
      if (is_fixed(term.value, same_trip) && std::ranges::count(other.terms, term) != 0) continue;
      const bool bounded =
          (term.value.id & kTripsOf) == 0 && function_[term.value].type == ir::kB32;
      const u64 most = bounded ? u64{upper_bound_of(term.value)} * term.factor : ~u64{0};
      if (reach != 0 && most < least_stride) {
        bytes += most;
      } else {
        period = std::min(period, period_of(term.factor));
      }
    }
    return bytes;
  };
  const u64 a_size = widened(a, a_bytes, b);
  const u64 b_size = widened(b, b_bytes, a);
  const u64 gap = (a.constant - b.constant) & (period - 1);
  if (gap >= reach + b_size && period - gap >= reach + a_size) return true;
  const u64 hull =
      std::min(std::max(gap + a_size, b_size), std::max(period - gap + b_size, a_size));
  const u64 whole = extent(a.strides, hull);
  return whole != 0 && whole <= period;
}

bool LaneAddresses::all_lie_apart(const LaneAddress& base, std::span<Piece> pieces) const {
  if (!has_uniform_terms(base, false)) return false;
  std::ranges::sort(pieces, {}, &Piece::offset);
  // Pieces fall into arrays, in each of which a lane has an element to itself.
  u64 first = pieces[0].offset;
  u64 element = 0;
  u64 array = 0;
  for (const Piece& piece : pieces) {
    if (piece.offset >= first + array) {
      first = piece.offset;
      element = 0;
    }
    element = std::max(element, piece.offset - first + piece.bytes);
    array = extent(base.strides, element);
    if (array == 0) return false;
  }
  return first + array <= pieces[0].offset + (u64{1} << 32);
}

bool LaneAddresses::name_one_lane(std::span<const LaneAddress> coordinates) const {
  std::array<bool, 4> known{};
  for (const LaneAddress& coordinate : coordinates) {
    if (!has_uniform_terms(coordinate, true)) continue;
    if (const u64 whole = extent(coordinate.strides, 1); whole != 0 && whole <= u64{1} << 32) {
      return true;
    }
    const auto varies = [&](u32 axis) {
      return coordinate.strides[axis] != 0 && counts_[axis] > 1;
    };
    if (varies(0) + varies(1) + varies(2) + varies(kLaneAxis) != 1) continue;
    for (u32 axis = 0; axis < kLaneAxis; ++axis) {
      known[axis] |= varies(axis) && magnitude(coordinate.strides[axis]) < 1U << 16;
    }
  }
  for (u32 axis = 0; axis < kLaneAxis; ++axis) {
    if (!known[axis] && counts_[axis] > 1) return false;
  }
  return true;
}

Value LaneAddresses::lone_lane_test(Value condition, u32 depth) const {
  const ir::Inst& test = function_[condition];
  if (test.op == Op::And && depth > 0) {
    const Value first = lone_lane_test(test.args[0], depth - 1);
    return first ? first : lone_lane_test(test.args[1], depth - 1);
  }
  LaneAddress difference;
  const bool is_lone = test.op == Op::Eq && function_[test.args[0]].type == ir::kB32 &&
                       add(difference, test.args[0], 1, kAddressDepth) &&
                       add(difference, test.args[1], ~0U, kAddressDepth) &&
                       has_uniform_terms(difference, false) && name_one_lane({&difference, 1});
  return is_lone ? condition : Value{};
}

}  // namespace relane::analysis
