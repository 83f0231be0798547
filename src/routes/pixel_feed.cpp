#include "routes/pixel_feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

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
/// The vertex whose difference from the first an interpolation's step adds.
u32 far_vertex(Op step) { return step == Op::InterpolateI ? 1 : 2; }

Varying at_vertex(Varying parameter, u32 vertex) {
  parameter.interpolation = Interpolation::PerVertex;
  parameter.vertex = vertex;
  return parameter;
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

Result<PixelFeed> PixelFeed::plan(const ir::Function& pixel, u32 corners) {
  PixelFeed feed(corners);
  const ir::Liveness live = ir::find_live(pixel);
  for (Value value{1}; value.id < pixel.size(); ++value.id) {
    const ir::Inst& inst = pixel[value];
    if (live[value] == 0 || !reads_input(inst.op)) continue;
    const Varying read = Varying::unpack(inst.imm);
    if (is_step(inst.op)) {
      for (const u32 vertex : {0U, far_vertex(inst.op)})
        feed.add(Op::LoadInput, at_vertex(read, vertex));
    } else {
      feed.add(inst.op, read);
    }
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

Value PixelFeed::load(ir::Builder& b, Op op, Varying read) const {
  const std::optional<Entry> entry = entry_for(op, read);
  if (!entry) return b.f32(0);
  return b.op_imm(Op::LoadInput, entries_.at({entry->origin, entry->read.pack()}).input.pack());
}

ir::Function PixelFeed::rewrite_pixels(const ir::Function& pixel) const {
  ir::Builder b(pixel.header, pixel.size());
  inline_function(b, pixel, [&](Value, const ir::Inst& inst) -> std::optional<Value> {
    if (!reads_input(inst.op)) return std::nullopt;
    const Varying read = Varying::unpack(inst.imm);
    if (!is_step(inst.op)) return load(b, inst.op, read);
    const Value first = load(b, Op::LoadInput, at_vertex(read, 0));
    const Value far = load(b, Op::LoadInput, at_vertex(read, far_vertex(inst.op)));
    const Value slope = b.op(Op::FSub, far, first);
    return inst.op == Op::InterpolateI ? b.op(Op::Fma, slope, inst.args[0], first)
                                       : b.op(Op::Fma, slope, inst.args[1], inst.args[0]);
  });
  return b.finish_pass(pixel);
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
