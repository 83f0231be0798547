#include "routes/exports.hpp"

#include <algorithm>
#include <set>

namespace relane::routes {

using ir::Op;
using ir::OutputKind;
using ir::Value;

Exports::Exports(const ir::Function& function, const PixelFeed* feed)
    : viewport_(function.header.viewport), feed_(feed) {
  std::set<u32> found;
  for (const Value event : function.events) {
    const ir::Inst& inst = function[event];
    if (inst.op == Op::StoreOutput && ir::Output::unpack(inst.imm).kind != OutputKind::Primitive)
      found.insert(inst.imm);
  }
  outputs_.assign(found.begin(), found.end());
}

std::optional<u32> Exports::slot_of(const ir::Inst& store) const {
  const auto found = std::ranges::lower_bound(outputs_, store.imm);
  if (found == outputs_.end() || *found != store.imm) return std::nullopt;
  return static_cast<u32>(found - outputs_.begin());
}

u32 Exports::components() const {
  u32 locations = 0;
  u32 others = 0;
  for (const u32 packed : outputs_) {
    const auto output = ir::Output::unpack(packed);
    if (output.kind == OutputKind::Location) {
      locations |= 1U << output.location % 32;
    } else {
      ++others;
    }
  }
  return 4 * (feed_ != nullptr ? feed_->locations() : static_cast<u32>(std::popcount(locations))) +
         others;
}

void Exports::export_vertex(ir::Builder& b, const Fetch& fetch, const Blend& blend) const {
  for (u32 slot = 0; slot < size(); ++slot) {
    const OutputKind kind = ir::Output::unpack(outputs_[slot]).kind;
    const auto store_of = [&](Value value) {
      return ir::Inst{
          .op = Op::StoreOutput, .imm = outputs_[slot], .args = {ir::Builder::kTrue, value}};
    };
    const ir::Inst own = store_of(blend([&](Value corner) { return fetch(corner, slot); },
                                        kind == OutputKind::Layer || kind == OutputKind::Viewport));
    if (feed_ == nullptr) {
      b.make(own);
      continue;
    }
    feed_->pass_store(b, own);
    for (u32 corner = 0; corner < feed_->corners(); ++corner)
      feed_->pass_store(b, store_of(fetch(b.constant(corner), slot)), corner);
  }
  if (feed_ == nullptr) return;
  feed_->pass_weights(b, [&](u32 weighed) {
    return blend([&](Value corner) { return weight_at_corner(b, corner, weighed); }, false);
  });
}

void Exports::export_corner(ir::Builder& b, Value corner, const Fetch& fetch) const {
  export_vertex(b, fetch, [&](const AtCorner& quantity, bool) { return quantity(corner); });
}

/// The corner that shares its x with one of the others and its y with the third; or else the first.
Value Exports::right_angle(ir::Builder& b, const Fetch& fetch) const {
  const auto shares = [&](u8 axis, u32 corner, u32 other) {
    const auto slot = slot_of({.imm = ir::Output{OutputKind::Position, 0, axis}.pack()});
    if (!slot) return ir::Builder::kFalse;
    const Value own = fetch(b.constant(corner), *slot);
    return b.op(Op::FEq, own, fetch(b.constant((corner + other) % 3), *slot));
  };
  Value found = b.constant(0);
  for (u32 corner = 3; corner-- > 0;) {
    Value is_it = ir::Builder::kFalse;
    for (const u32 other : {1, 2}) {
      const Value in_x = shares(0, corner, other);
      is_it = b.bit_or(is_it, b.bit_and(in_x, shares(1, corner, 3 - other)));
    }
    found = b.select(is_it, b.constant(corner), found);
  }
  return found;
}

void Exports::export_rectangle(ir::Builder& b, Value number, const Fetch& fetch) const {
  // Going round from the right angle, the places are: it, the next corner, the new one, the last.
  const auto look_up = [&](u32 nibbles, Value index) {
    return b.bit_and(b.op(Op::ShrU, b.constant(nibbles), b.shl(index, 2)), 15);
  };
  const Value angle = right_angle(b, fetch);
  const Value first_place = look_up(0x130, angle);
  const Value place = b.bit_and(b.add(first_place, look_up(0x320210, number)), 3);
  const auto past_angle = [&](Value steps) { return look_up(0x10210, b.add(angle, steps)); };
  const Value corner = past_angle(look_up(0x2110, place));
  const Value last = past_angle(b.constant(2));
  const Value is_new = b.eq(place, 2);
  export_vertex(b, fetch, [&](const AtCorner& quantity, bool is_index) {
    const Value value = quantity(corner);
    if (is_index) return value;
    const Value sum = b.op(Op::FAdd, value, quantity(last));
    return b.select(is_new, b.op(Op::FSub, sum, quantity(angle)), value);
  });
}

void export_nowhere(ir::Builder& b, Value predicate, Value vertex) {
  for (u8 axis = 0; axis < 4; ++axis) {
    b.make({.op = Op::StoreOutput,
            .imm = ir::Output{OutputKind::Position, 0, axis}.pack(),
            .args = {predicate, b.f32(axis == 3 ? -1 : 2), vertex}});
  }
}

}  // namespace relane::routes
