#include "routes/exact/ring_layout.hpp"

#include "ir/draw_value.hpp"

namespace relane::routes {

using ir::Op;
using ir::Value;

void RingLayout::lay_out_hull(u32 off_chip_bytes) {
  const isa::TessellationState& state = *parts_.state().tessellation;
  const bool passes_lds_on = parts_.vertex != parts_.hull || !state.off_chip;
  hull_.lds = align_up(off_chip_bytes, 16U);
  hull_.factors = hull_.lds + (passes_lds_on ? align_up(parts_.hull_lds_bytes, 16U) : 0);
  hull_.patch_starts =
      hull_.factors + 4 * (state.first_factor_dword + parts_.patches_in_block() * state.factors());
  hull_.count = hull_.patch_starts + 4 * parts_.patches_in_block();
  hull_.bytes = align_up(hull_.start() + 4, 16U);
  sizes_.patches_in_group = parts_.patches_in_block();
  sizes_.block_bytes = hull_.bytes;
}

void RingLayout::lay_out_geometry(u32 used_streams) {
  const isa::GeometryState& state = parts_.state().geometry;
  geometry_.vertices_bytes = 4 * state.corners * state.input_dwords;
  geometry_.instance_bytes = geometry_window_bytes(state);
  for (u32 stream = 0; stream < isa::kStreamCount; ++stream) {
    if (!test_bit(used_streams, stream)) continue;
    geometry_.counts[stream] = geometry_.instance_bytes;
    geometry_.instance_bytes += 4 + 4 * state.most_vertices;
  }
  sizes_.record_bytes = geometry_.vertices_bytes + state.instances * geometry_.instance_bytes;
}

Value RingLayout::primitives_in_strip(ir::Builder& b, Value vertices) const {
  const Assembly& assembly = sizes_.assembly;
  const Value later = divide(b, b.add(vertices, 0 - assembly.first), assembly.step);
  const Value count = b.add(b.mul(later, assembly.pieces), assembly.pieces + assembly.extra);
  return b.select(b.below(vertices, assembly.first), b.constant(0), count);
}

Value RingLayout::primitives_in_instance(ir::Builder& b) const {
  if (sizes_.restarts) return load_ring(b, b.constant(kInInstanceOffset));
  return primitives_in_strip(b, ir::draw_field(b, ir::DrawField::Count));
}

Value RingLayout::primitives_in_draw(ir::Builder& b) const {
  const Value each = primitives_in_instance(b);
  return b.mul(each, ir::draw_field(b, ir::DrawField::Instances));
}

Value RingLayout::block_count(ir::Builder& b) const {
  if (sizes_.patches_in_group == 0) return b.constant(0);
  return scaled(b, primitives_in_draw(b), {.divisor = sizes_.patches_in_group});
}

Value RingLayout::block(ir::Builder& b, Value number) const {
  Value strips = b.constant(0);
  if (sizes_.restarts)
    strips = b.bit_and(b.add(ir::draw_field(b, ir::DrawField::Count), kSpareStrips + 1), ~1U);
  return b.add(b.mul(number, hull_.bytes), strip_start_address(b, strips));
}

Value RingLayout::record(ir::Builder& b, Value number) const {
  const Value first = block(b, block_count(b));
  return b.add(first, b.mul(number, sizes_.record_bytes));
}

Value RingLayout::geometry_thread(ir::Builder& b, Value number) const {
  const u32 instances = parts_.state().geometry.instances;
  const Value first = b.add(record(b, divide(b, number, instances)), geometry_.vertices_bytes);
  return b.add(first, b.mul(remainder(b, number, instances), geometry_.instance_bytes));
}

Value RingLayout::redirect(ir::Builder& b, ir::Inst inst, const Work& work) const {
  const isa::GeometryState& state = parts_.state().geometry;
  Value base = work.block;
  Value offset = inst.args[1];
  u32 first = 0;
  u32 end = 0;
  switch (*channel_of(inst)) {
    case Channel::EsGs:
      base = work.vertices;
      // ES has only its own vertex.
      end = inst.op == Op::Load ? geometry_.vertices_bytes : 4 * state.input_dwords;
      if (!isa::traits_of(parts_.vertex->launch.arch).merges_stages) {
        const Value vertex = b.mul(b.field(offset, 2, 6), 4 * state.input_dwords);
        const Value dword = b.shl(divide(b, offset, kEsGsRowBytes), 2);
        offset = b.add(b.add(vertex, dword), b.bit_and(offset, 3));
      }
      break;
    case Channel::GsVs:
      base = work.instance;
      end = geometry_window_bytes(state);
      break;
    case Channel::OffChip: end = hull_.lds; break;
    case Channel::Lds: std::tie(first, end) = std::pair(hull_.lds, hull_.factors); break;
    case Channel::Factors:
      std::tie(first, end) = std::pair(hull_.factors, hull_.patch_starts);
      break;
  }
  auto access = ir::Access::unpack(inst.imm);
  access.buffer = ir::kRingsBuffer;
  const u32 bytes = 1U << access.bytes_log2;
  const bool has_room = base && end - first >= bytes;
  const Value inside = has_room ? b.below(offset, end - first - bytes + 1) : ir::Builder::kFalse;
  inst.imm = access.pack();
  inst.args[0] = b.bit_and(inst.args[0], inside);
  inst.args[1] = has_room ? b.add(b.add(base, first), offset) : offset;
  const Value result = b.make(inst);
  return inst.op == Op::Store ? result : ir::select_components(b, inside, result);
}

void RingLayout::run(ir::Builder& b, const ir::Function& function, const Work& work,
                     const Replace& other) const {
  inline_function(b, function, [&](Value old, const ir::Inst& inst) -> std::optional<Value> {
    if (inst.op == Op::System) return work.systems.of(inst) ? work.systems.of(inst) : b.constant(0);
    if (channel_of(inst)) return redirect(b, inst, work);
    return other ? other(old, inst) : std::nullopt;
  });
}

}  // namespace relane::routes
