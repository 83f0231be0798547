#include "routes/exact/sources.hpp"

#include "ir/draw_value.hpp"
#include "isa/descriptors/buffer.hpp"
#include "routes/tessellator.hpp"

namespace relane::routes {
namespace {

using ir::Builder;
using ir::Op;
using ir::SystemValue;
using ir::Value;

/// The last of `count` items whose start is at most `wanted`. Every lane makes the same trips.
template <typename StartOf>
Value search(Builder& b, Value count, Value wanted, StartOf start_of) {
  const Value last = excess(b, count, b.constant(1));
  const Value top_bit = b.op(Op::FindMsbU, b.bit_or(last, 1));
  return accumulate(b, b.add(top_bit, 1), b.constant(0), [&](Value trip, Value found) {
    const Value step = b.op(Op::Shl, b.constant(1), b.sub(top_bit, trip));
    const Value tried = b.op(Op::MinU, b.add(found, step), last);
    return b.select(b.op(Op::LeU, start_of(tried), wanted), tried, found);
  });
}

/// In an odd triangle of a strip the last two corners change places.
Value corner_in_strip(Builder& b, Value corner, Value is_odd) {
  return b.select(b.bit_and(is_odd, b.ne(corner, 0)), b.sub(b.constant(3), corner), corner);
}

class Assembled final : public Source {
 public:
  using Source::Source;

  Work work(Builder& b, Value primitive, Value corner) const override {
    const Value zero = b.constant(0);
    const Value each = b.op(Op::MaxU, layout_.primitives_in_instance(b), b.constant(1));
    const Value instance = b.op(Op::DivU, primitive, each);
    const Value own = b.sub(primitive, b.mul(instance, each));
    const Strip strip =
        layout_.sizes().restarts ? strip_with(b, own) : Strip{zero, zero, zero, each};
    const Value in_strip = position(b, b.sub(own, strip.first_primitive), corner, strip.primitives);
    Work work;
    work.systems[SystemValue::VertexIndex] =
        b.add(index_at(b, layout_, b.add(strip.first_index, in_strip)).value,
              ir::draw_field(b, ir::DrawField::BaseVertex));
    work.systems[SystemValue::InstanceIndex] = instance;
    work.systems[SystemValue::PrimitiveId] =
        layout_.parts().state().primitive_type == isa::PrimitiveType::Polygon
            ? strip.number
            : divide(b, own, layout_.sizes().assembly.pieces);
    return work;
  }

 private:
  struct Strip {
    Value number;
    Value first_index;
    Value first_primitive;
    Value primitives;
  };

  Strip strip_with(Builder& b, Value primitive) const {
    const auto before = [&](Value strip) {
      return load_ring(b, strip_primitives_address(b, strip));
    };
    const Value number = search(b, load_ring(b, b.constant(kStripCountOffset)), primitive, before);
    const Value first = load_ring(b, strip_start_address(b, number));
    const Value end = b.add(load_ring(b, strip_start_address(b, b.add(number, 1))), ~0U);
    return {number, first, before(number), layout_.primitives_in_strip(b, b.sub(end, first))};
  }

  static Value nibble(Builder& b, u32 nibbles, Value index) {
    return b.bit_and(b.op(Op::ShrU, b.constant(nibbles), b.shl(index, 2)), 15);
  }

  /// Of the corner's vertex, in its strip.
  Value position(Builder& b, Value primitive, Value corner, Value count) const {
    using enum isa::PrimitiveType;
    const isa::GraphicsLaunch& state = layout_.parts().state();
    const Assembly& assembly = layout_.sizes().assembly;
    if (isa::has_adjacency(state.primitive_type) && !state.geometry.has_shader)
      corner = corners() == 2 ? b.add(corner, 1) : b.shl(corner, 1);
    const Value first = b.mul(divide(b, primitive, assembly.pieces), assembly.step);
    const Value is_odd = b.ne(b.bit_and(primitive, 1), 0);
    const auto by_parity = [&](u32 even, u32 odd) {
      return b.select(is_odd, nibble(b, odd, corner), nibble(b, even, corner));
    };
    const Value plain = b.add(first, corner);
    switch (state.primitive_type) {
      case LineLoop: return b.select(b.eq(plain, count), b.constant(0), plain);
      case TriangleStrip: return b.add(first, corner_in_strip(b, corner, is_odd));
      case TriangleFan: return b.select(b.eq(corner, 2), b.constant(0), b.add(plain, 1));
      case Polygon: return b.select(b.eq(corner, 0), corner, plain);
      case Quads: return b.add(first, by_parity(0x210, 0x320));
      case QuadStrip: return b.add(first, by_parity(0x310, 0x230));
      case TriangleStripAdjacency: {
        // Counted from two before the first corner. At either end of the strip, the vertex that is
        // missing gives way to its neighbour.
        const Value place = b.add(b.add(first, by_parity(0x568402, 0x048652)), 0U - 2);
        const Value end = b.add(b.shl(count, 1), 4);
        const Value in_strip = b.select(b.eq(place, end), b.add(end, ~0U), place);
        return b.select(b.eq(place, 0U - 2), b.constant(1), in_strip);
      }
      default: return plain;
    }
  }
};

class Tessellated final : public Source {
 public:
  using Source::Source;

  /// A workgroup has one offset into the off-chip ring, so it can't take from two blocks.
  Value end_of_run(Builder& b, Value primitive) const override {
    const Value block = layout_.block(b, find_block(b, primitive));
    const Value start = load_ring(b, b.add(block, layout_.hull().start()));
    const Value end = b.add(start, load_ring(b, b.add(block, layout_.hull().count)));
    return b.op(Op::MinU, end, count(b));
  }

  Work work(Builder& b, Value primitive, Value corner) const override {
    const isa::TessellationState& state = *layout_.parts().state().tessellation;
    const Value number = find_block(b, primitive);
    const Value block = layout_.block(b, number);
    const Value in_block = b.sub(primitive, load_ring(b, b.add(block, layout_.hull().start())));
    const auto start_of = [&](Value patch) {
      return load_ring(b, b.add(b.add(block, layout_.hull().patch_starts), b.shl(patch, 2)));
    };
    const Value patch =
        search(b, b.constant(layout_.parts().patches_in_block()), in_block, start_of);
    const auto factors = load_factors(b, layout_, block, patch);
    const auto [u, v] =
        tessellated_corner(b, state, factors, b.sub(in_block, start_of(patch)), corner);
    const Value in_draw = b.add(b.mul(number, layout_.parts().patches_in_block()), patch);
    Work work{.block = block};
    work.systems[SystemValue::TessU] = u;
    work.systems[SystemValue::TessV] = v;
    work.systems[SystemValue::PatchInGroup] = patch;
    work.systems[SystemValue::PrimitiveId] = work.systems[SystemValue::PatchId] =
        b.op(Op::RemU, in_draw, b.op(Op::MaxU, layout_.primitives_in_instance(b), b.constant(1)));
    return work;
  }

 private:
  Value find_block(Builder& b, Value primitive) const {
    return search(b, layout_.block_count(b), primitive, [&](Value number) {
      return load_ring(b, b.add(layout_.block(b, number), layout_.hull().start()));
    });
  }
};

class Emitted final : public Source {
 public:
  Emitted(const RingLayout& layout, const Source& inputs, u32 stream)
      : Source(layout, isa::corners_of(layout.parts().state().geometry.shapes[stream]),
               scan_of_stream(stream)),
        inputs_(inputs),
        stream_(stream) {}

  Work work(Builder& b, Value primitive, Value corner) const override {
    const GeometryRecord& record = layout_.geometry();
    const auto start_of = [&](Value thread) {
      return load_ring(b, b.add(layout_.geometry_thread(b, thread), record.counts[stream_]));
    };
    const Value threads = b.mul(inputs_.count(b), layout_.parts().state().geometry.instances);
    const Value thread = search(b, threads, primitive, start_of);
    Work work{.instance = layout_.geometry_thread(b, thread)};
    const Value in_list = b.shl(b.sub(primitive, start_of(thread)), 2);
    const Value entry = load_ring(b, b.add(b.add(work.instance, record.list(stream_)), in_list));
    if (corners() == 3) corner = corner_in_strip(b, corner, b.ne(b.bit_and(entry, kOddInStrip), 0));
    const Value first = b.add(b.bit_and(entry, kOddInStrip - 1), 1 - corners());
    work.systems[SystemValue::CopiedVertex] = b.add(first, corner);
    return work;
  }

 private:
  const Source& inputs_;
  u32 stream_;
};

}  // namespace

Value Source::count(Builder& b) const {
  return scan_ ? load_ring(b, b.constant(total_offset(*scan_))) : layout_.primitives_in_draw(b);
}

// The indices are an ordinary buffer of the shader's, whose V# `resolve` makes from the draw.
DrawnIndex index_at(Builder& b, const RingLayout& layout, Value position) {
  using namespace isa::vsharp;
  const Arch arch = layout.parts().vertex->launch.arch;
  std::array<u32, 4> raw{};
  DST_SEL.set(raw, isa::encode_swizzle(isa::kIdentitySwizzle));
  DATA_FORMAT.on(arch).set(raw, isa::DataFormat::D32_32_32_32);
  NUM_FORMAT.on(arch).set(raw, isa::NumberFormat::Float);
  FORMAT.on(arch).set(raw, isa::kUnifiedFourFloats);
  OOB_SELECT.on(arch).set(raw, isa::BoundsRule::Bytes);

  const auto field = [&](ir::DrawField which) { return ir::draw_field(b, which); };
  const Value width = field(ir::DrawField::IndexBytes);
  const Value low = field(ir::DrawField::IndexAddressLow);
  const Value skew = b.bit_and(low, 3);
  const Value bytes = b.add(b.mul(field(ir::DrawField::Count), width), skew);
  const Value descriptor = b.compose(
      std::array{b.bit_and(low, ~3U),
                 b.bit_and(field(ir::DrawField::IndexAddressHigh), BASE_ADDRESS_HI.mask()),
                 b.bit_and(b.add(bytes, 3), ~3U), b.constant(raw[3])});
  const Value offset = b.add(b.mul(position, width), skew);
  const Value place = b.compose(std::array{b.constant(0), b.bit_and(offset, ~3U), b.constant(0)});
  const Value is_indexed = b.ne(width, 0);
  const Value dword = b.make({.op = Op::BufferLoad,
                              .type = ir::kB32,
                              .imm = ir::BufferAccess{}.pack(),
                              .args = {is_indexed, descriptor, place}});
  const Value mask = b.op(Op::ShrU, b.constant(~0U), b.sub(b.constant(32), b.shl(width, 3)));
  const Value index = b.bit_and(b.op(Op::ShrU, dword, b.shl(offset, 3)), mask);
  return {b.select(is_indexed, index, position), b.select(is_indexed, mask, b.constant(0))};
}

SmallVector<Value, 6> load_factors(Builder& b, const RingLayout& layout, Value block, Value patch) {
  const isa::TessellationState& state = *layout.parts().state().tessellation;
  const Value first = b.add(b.add(block, layout.hull().factors + 4 * state.first_factor_dword),
                            b.mul(patch, 4 * state.factors()));
  SmallVector<Value, 6> factors;
  for (u32 i = 0; i < state.factors(); ++i) factors.push_back(load_ring(b, b.add(first, 4 * i)));
  return factors;
}

std::unique_ptr<Source> assembled_primitives(const RingLayout& layout) {
  const isa::GraphicsLaunch& state = layout.parts().state();
  const u32 corners =
      state.tessellation ? state.tessellation->input_points : state.geometry.corners;
  const auto scan = layout.sizes().restarts ? std::optional(kStripScan) : std::nullopt;
  return std::make_unique<Assembled>(layout, corners, scan);
}

std::unique_ptr<Source> tessellated_primitives(const RingLayout& layout) {
  return std::make_unique<Tessellated>(layout, layout.parts().state().geometry.corners,
                                       kTessellationScan);
}

std::unique_ptr<Source> emitted_primitives(const RingLayout& layout, const Source& inputs,
                                           u32 stream) {
  return std::make_unique<Emitted>(layout, inputs, stream);
}

}  // namespace relane::routes
