#include "routes/pixel_feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bitset>

#include "ir/liveness.hpp"
#include "routes/inlining.hpp"

namespace relane::routes {
namespace {

using ir::Interpolation;
using ir::Op;
using ir::Value;
using ir::Varying;

constexpr u32 kLocations = 32;

bool reads_input(Op op) { return ir::info(op).immediate == ir::Immediate::Varying; }
bool is_step(Op op) { return op == Op::InterpolateI || op == Op::InterpolateJ; }
u32 channel_number(Varying read) { return 4 * (read.location % kLocations) + read.component % 4; }

Value at_vertex(ir::Builder& b, Varying parameter, u16 vertex) {
  const Varying read{parameter.location, parameter.component, vertex, Interpolation::PerVertex};
  return b.op_imm(Op::LoadInput, read.pack());
}

Value step_towards(ir::Builder& b, Varying parameter, u16 vertex, Value weight, Value from) {
  const Value first = at_vertex(b, parameter, 0);
  return b.op(Op::Fma, b.op(Op::FSub, at_vertex(b, parameter, vertex), first), weight, from);
}

/// Leaves no reads but LoadInput and Barycentric. A channel whose vertices are read is always
/// interpolated from them, so that equal weights give equal bits, as they do on the guest.
ir::Function interpolate_by_hand(const ir::Function& pixel) {
  const ir::Liveness live = ir::find_live(pixel);
  std::bitset<size_t{4} * kLocations> by_hand;
  for (Value value{1}; value.id < pixel.size(); ++value.id) {
    const ir::Inst& inst = pixel[value];
    if (live[value] == 0 || !reads_input(inst.op)) continue;
    const Varying read = Varying::unpack(inst.imm);
    if (is_step(inst.op) || read.interpolation == Interpolation::PerVertex)
      by_hand.set(channel_number(read));
  }
  ir::Builder b(pixel.header, pixel.size());
  inline_function(b, pixel, [&](Value, const ir::Inst& inst) -> std::optional<Value> {
    if (!reads_input(inst.op) || inst.op == Op::Barycentric) return std::nullopt;
    const Varying read = Varying::unpack(inst.imm);
    if (read.interpolation > Interpolation::Linear || !by_hand[channel_number(read)])
      return std::nullopt;
    if (inst.op == Op::InterpolateJ) return step_towards(b, read, 2, inst.args[1], inst.args[0]);
    Value value = at_vertex(b, read, 0);
    if (inst.op == Op::InterpolateI) return step_towards(b, read, 1, inst.args[0], value);
    for (u16 vertex = 1; vertex < 3; ++vertex) {
      const Varying weight{.vertex = vertex, .interpolation = read.interpolation, .at = read.at};
      value = step_towards(b, read, vertex, b.op_imm(Op::Barycentric, weight.pack()), value);
    }
    return value;
  });
  return b.finish_pass(pixel);
}

bool stores_parameter(const ir::Inst& inst) {
  return inst.op == Op::StoreOutput &&
         ir::Output::unpack(inst.imm).kind == ir::OutputKind::Location;
}

}  // namespace

bool needs_barycentrics(const ir::Function& pixel) {
  const ir::Liveness live = ir::find_live(pixel);
  std::array<std::optional<Interpolation>, kLocations> ways;
  for (Value value{1}; value.id < pixel.size(); ++value.id) {
    const ir::Inst& inst = pixel[value];
    if (live[value] == 0 || !reads_input(inst.op)) continue;
    const Varying read = Varying::unpack(inst.imm);
    std::optional<Interpolation>& way = ways[read.location % kLocations];
    if (inst.op != Op::LoadInput || read.interpolation == Interpolation::PerVertex ||
        way.value_or(read.interpolation) != read.interpolation) {
      return true;
    }
    way = read.interpolation;
  }
  return false;
}

bool PixelFeed::Entry::is_from(const ir::Inst& store) const {
  const auto stored = ir::Output::unpack(store.imm);
  return origin != Origin::Weight && stored.location == read.location &&
         stored.component == read.component;
}

u32 PixelFeed::Entry::output() const {
  return ir::Output{.location = static_cast<u8>(input.location),
                    .component = static_cast<u8>(input.component)}
      .pack();
}

Result<PixelFeed> PixelFeed::plan(const ir::Function& guest, u32 corners) {
  PixelFeed feed(interpolate_by_hand(guest), corners);
  const ir::Function& pixel = feed.pixel_;
  const ir::Liveness live = ir::find_live(pixel);
  for (Value value{1}; value.id < pixel.size(); ++value.id) {
    const ir::Inst& inst = pixel[value];
    if (live[value] == 0 || !reads_input(inst.op)) continue;
    feed.add(inst.op, Varying::unpack(inst.imm));
    if (feed.locations_ > kLocations) {
      return tl::unexpected(Error{
          ErrorKind::LimitExceeded,
          fmt::format("as ordinary varyings, the pixel shader's weights and the values at its "
                      "vertices take more than {} locations",
                      kLocations),
          pixel.offsets[value.id]});
    }
  }
  return feed;
}

bool PixelFeed::has(Origin origin) const {
  return std::ranges::any_of(entries_,
                             [&](const auto& each) { return each.second.origin == origin; });
}

/// Still without its location. None for the weight of a corner that the primitive lacks.
std::optional<PixelFeed::Entry> PixelFeed::entry_for(Op op, Varying read) const {
  const Varying input{.interpolation = read.interpolation, .at = read.at};
  if (op == Op::Barycentric) {
    return read.vertex < corners_ ? std::optional(Entry{Origin::Weight, read, input})
                                  : std::nullopt;
  }
  if (read.interpolation != Interpolation::PerVertex) return Entry{Origin::Own, read, input};
  read.vertex = std::min<u32>(read.vertex, corners_ - 1);
  if (corners_ == 1) read.interpolation = Interpolation::Flat;
  return Entry{
      corners_ == 1 ? Origin::Own : Origin::Corner, read, {.interpolation = Interpolation::Flat}};
}

void PixelFeed::add(Op op, Varying read) {
  std::optional<Entry> entry = entry_for(op, read);
  if (!entry) return;
  const std::pair key{entry->origin, entry->read.pack()};
  if (entries_.contains(key)) return;
  const auto [place, is_first] =
      newest_.try_emplace({entry->input.interpolation, entry->input.at}, entry->input);
  Varying& newest = place->second;
  if (is_first || newest.component == 3) {
    newest.location = locations_++;
    newest.component = 0;
  } else {
    ++newest.component;
  }
  entry->input = newest;
  entries_.emplace(key, *entry);
}

ir::Function PixelFeed::fed_pixels() const {
  ir::Builder b(pixel_.header, pixel_.size());
  inline_function(b, pixel_, [&](Value, const ir::Inst& inst) -> std::optional<Value> {
    if (!reads_input(inst.op)) return std::nullopt;
    const std::optional<Entry> entry = entry_for(inst.op, Varying::unpack(inst.imm));
    if (!entry) return b.f32(0);
    return b.op_imm(Op::LoadInput, entries_.at({entry->origin, entry->read.pack()}).input.pack());
  });
  return b.finish_pass(pixel_);
}

ir::Function PixelFeed::rewrite_vertices(const ir::Function& last) const {
  ir::Builder b(last.header, last.size());
  const bool is_left_to_route = needs_primitive();
  inline_function(b, last, [&](Value, const ir::Inst& inst) -> std::optional<Value> {
    if (!stores_parameter(inst)) return std::nullopt;
    if (!is_left_to_route) {
      pass_store(b, inst);
    } else if (std::ranges::any_of(entries_,
                                   [&](const auto& each) { return each.second.is_from(inst); })) {
      b.make(inst);
    }
    return Value{};
  });
  return b.finish_pass(last);
}

void PixelFeed::pass_store(ir::Builder& b, const ir::Inst& store, std::optional<u32> corner) const {
  if (!stores_parameter(store)) {
    if (!corner) b.make(store);
    return;
  }
  for (const auto& [key, entry] : entries_) {
    const bool is_wanted = corner ? entry.origin == Origin::Corner && entry.read.vertex == *corner
                                  : entry.origin == Origin::Own;
    if (is_wanted && entry.is_from(store))
      b.make({.op = Op::StoreOutput, .imm = entry.output(), .args = store.args});
  }
}

void PixelFeed::pass_weights(ir::Builder& b, const std::function<Value(u32)>& weight_of) const {
  for (const auto& [key, entry] : entries_) {
    if (entry.origin == Origin::Weight)
      b.op_imm(Op::StoreOutput, entry.output(), ir::Builder::kTrue, weight_of(entry.read.vertex));
  }
}

}  // namespace relane::routes
