#include "ir/draw_value.hpp"
#include "routes/exact/passes.hpp"

namespace relane::routes {
namespace {

using ir::Builder;
using ir::Op;
using ir::SystemValue;
using ir::Value;

Work work_of_vertex(Builder& b, const Source& source, Value number) {
  const Value primitive = divide(b, number, source.corners());
  return source.work(b, primitive, remainder(b, number, source.corners()));
}

/// How many whole primitives all of a stream's buffers have room for.
Value room_in_stream(Builder& b, const Part& part, u32 stream, u32 corners) {
  const isa::GivenRegisters given(*part.shader);
  Value room = b.constant(~0U);
  for (u32 buffer = 0; buffer < isa::kStreamCount; ++buffer) {
    if (!test_bit(part.launch.graphics.streams.buffers[stream], buffer)) continue;
    const auto value_of = [&](Register of_first, u32 fallback) {
      const Register address = isa::stream_register(of_first, buffer);
      return ir::draw_register(b, address, given.constant(address, fallback));
    };
    const Value size = value_of(Register::VgtStrmoutBufferSize0, ~0U);
    const Value left = excess(b, size, value_of(Register::VgtStrmoutBufferOffset0, 0));
    const Value stride = b.bit_and(value_of(Register::VgtStrmoutVtxStride0, 0),
                                   isa::fields::VGT_STRMOUT_VTX_STRIDE::STRIDE.mask());
    const Value each = b.op(Op::MaxU, b.mul(stride, corners), b.constant(1));
    room = b.select(b.eq(stride, 0), room, b.op(Op::MinU, room, b.op(Op::DivU, left, each)));
  }
  return room;
}

}  // namespace

LoneLanes::LoneLanes(const ir::Function& guest) : b(guest.header, guest.size()), guest_(guest) {
  b.header().stage = ir::HostStage::Compute;
  b.header().workgroup_size = {kLoneLanesInGroup, 1, 1};
  b.header().feeds_stages = true;
  const Value first = b.mul(ir::group_number(b), kLoneLanesInGroup);
  number = b.add(first, b.op(Op::LocalIndex));
}

ir::Function LoneLanes::finish() {
  b.end_if();
  return b.finish_pass(guest_);
}

ir::Function vertex_draw(const RingLayout& layout, const Source& source, const ir::Function& last) {
  Builder b(last.header, last.size());
  const Value number = system_value(b, SystemValue::VertexIndex);
  const PixelFeed* feed = layout.parts().primitive_feed();
  if (feed == nullptr) {
    layout.run(b, last, work_of_vertex(b, source, number));
    return b.finish_pass(last);
  }
  const Value primitive = divide(b, number, source.corners());
  const Value own = remainder(b, number, source.corners());
  const auto shade = [&](std::optional<u32> corner) {
    layout.run(b, last, source.work(b, primitive, corner ? b.constant(*corner) : own),
               [&](Value, const ir::Inst& inst) -> std::optional<Value> {
                 if (inst.op != Op::StoreOutput) return std::nullopt;
                 feed->pass_store(b, inst, corner);
                 return Value{};
               });
  };
  shade(std::nullopt);
  for (u32 corner = 0; corner < source.corners() && feed->takes_corners(); ++corner) shade(corner);
  feed->pass_weights(b, [&](u32 corner) { return weight_at_corner(b, own, corner); });
  return b.finish_pass(last);
}

ir::Function stream_pass(const RingLayout& layout, const Source& source, const ir::Function& last,
                         u32 stream) {
  LoneLanes pass(last);
  Builder& b = pass.b;
  const Value needed = source.count(b);
  const Value written =
      b.op(Op::MinU, needed, room_in_stream(b, *layout.parts().last, stream, source.corners()));
  const Value is_first = b.eq(pass.number, 0);
  const u32 counts = stream * u32{sizeof(StreamCounts)};
  store_ring(b, is_first, b.constant(counts + offsetof(StreamCounts, primitives_needed)), needed);
  store_ring(b, is_first, b.constant(counts + offsetof(StreamCounts, primitives_written)), written);
  pass.keep_first(b.mul(written, source.corners()));
  Work work = work_of_vertex(b, source, pass.number);
  work.systems[SystemValue::StreamIndex] = pass.number;
  layout.run(b, last, work, [](Value, const ir::Inst& inst) {
    return inst.op == Op::StoreOutput ? std::optional(Value{}) : std::nullopt;
  });
  return pass.finish();
}

ir::Function record_pass(const RingLayout& layout, const Source& source, const ir::Function& last,
                         const ExportRecord& record) {
  LoneLanes pass(last);
  Builder& b = pass.b;
  pass.keep_first(b.mul(source.count(b), source.corners()));
  const Value own = layout.record(b, divide(b, pass.number, source.corners()));
  const Value corner = remainder(b, pass.number, source.corners());
  layout.run(b, last, work_of_vertex(b, source, pass.number),
             [&](Value, const ir::Inst& inst) -> std::optional<Value> {
               if (inst.op != Op::StoreOutput) return std::nullopt;
               store_ring(b, inst.args[0],
                          record.address(b, own, corner, *record.exports.slot_of(inst)),
                          inst.args[1]);
               return Value{};
             });
  return pass.finish();
}

ir::Function record_draw(const RingLayout& layout, const ExportRecord& record) {
  Builder b({.form = ir::Form::Lane,
             .grouping = ir::Grouping::Lane,
             .stage = ir::HostStage::Vertex,
             .viewport = record.exports.viewport()});
  const Value number = system_value(b, SystemValue::VertexIndex);
  const Value own = layout.record(b, divide(b, number, record.drawn()));
  const Value primitive = divide(b, remainder(b, number, record.drawn()), record.drawn_for_each());
  const Value word = record.primitives == 0
                         ? b.constant(isa::ngg_exported_primitive(isa::kNggLonePrimitive))
                         : load_ring(b, b.add(own, b.shl(primitive, 2)));
  const auto fetch = [&](Value corner, u32 slot) {
    const Value vertex = b.bit_and(b.op(Op::ShrU, word, b.mul(corner, 10)), 0x1ff);
    return load_ring(b, record.address(b, own, least(b, vertex, record.vertices - 1), slot));
  };
  const Value corner = remainder(b, number, record.drawn_for_each());
  b.begin_if(b.below(word, isa::kNggNullPrimitive));
  record.shape == isa::PrimitiveShape::Rectangle ? record.exports.export_rectangle(b, corner, fetch)
                                                 : record.exports.export_corner(b, corner, fetch);
  b.begin_else();
  export_nowhere(b, Builder::kTrue);
  b.end_if();
  return b.finish();
}

}  // namespace relane::routes
