#include "routes/counters.hpp"
#include "routes/exact/passes.hpp"

namespace relane::routes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

/// Lists the primitive that the vertex completes, if any.
void list_vertex(Builder& b, const RingLayout& layout, Value instance, u32 stream,
                 Value predicate) {
  const isa::GeometryState& state = layout.parts().state().geometry;
  const EmitCounters counters(b, stream);
  const auto emitted = counters.emit(predicate, state.most_vertices);
  const u32 before_last = isa::corners_of(state.shapes[stream]) - 1;
  const Value completes =
      b.bit_and(emitted.happens, b.op(Op::LeU, b.constant(before_last), emitted.in_strip));
  const Value number = counters.get(EmitCounters::Primitives);
  const Value entry = b.bit_or(emitted.number, b.mul(b.bit_and(emitted.in_strip, 1), kOddInStrip));
  const Value list = b.add(instance, layout.geometry().list(stream));
  store_ring(b, completes, b.add(list, b.shl(number, 2)), entry);
  counters.set(EmitCounters::Primitives, completes, b.add(number, 1));
}

}  // namespace

ir::Function es_pass(const RingLayout& layout, const Source& inputs, const ir::Function& es) {
  LoneLanes pass(es);
  Builder& b = pass.b;
  pass.keep_first(b.mul(inputs.count(b), inputs.corners()));
  const Value primitive = divide(b, pass.number, inputs.corners());
  const Value corner = remainder(b, pass.number, inputs.corners());
  Work work = inputs.work(b, primitive, corner);
  const Value own = b.mul(corner, 4 * layout.parts().state().geometry.input_dwords);
  work.vertices = b.add(layout.record(b, primitive), own);
  layout.run(b, es, work);
  return pass.finish();
}

ir::Function gs_pass(const RingLayout& layout, const Source& inputs, const ir::Function& gs,
                     u32 used_streams) {
  LoneLanes pass(gs);
  Builder& b = pass.b;
  const u32 instances = layout.parts().state().geometry.instances;
  pass.keep_first(b.mul(inputs.count(b), instances));
  const Value primitive = divide(b, pass.number, instances);
  Work work = inputs.work(b, primitive, b.constant(0));
  work.systems[ir::SystemValue::InvocationId] = remainder(b, pass.number, instances);
  work.vertices = layout.record(b, primitive);
  work.instance = layout.geometry_thread(b, pass.number);
  for (u32 stream = 0; stream < isa::kStreamCount; ++stream) {
    if (test_bit(used_streams, stream)) EmitCounters(b, stream).clear();
  }
  layout.run(b, gs, work, [&](Value, const ir::Inst& inst) -> std::optional<Value> {
    if (inst.op != Op::EmitVertex && inst.op != Op::EndPrimitive) return std::nullopt;
    if (!test_bit(used_streams, inst.imm)) return Value{};
    inst.op == Op::EmitVertex ? list_vertex(b, layout, work.instance, inst.imm, inst.args[0])
                              : EmitCounters(b, inst.imm).cut(inst.args[0]);
    return Value{};
  });
  for (u32 stream = 0; stream < isa::kStreamCount; ++stream) {
    if (!test_bit(used_streams, stream)) continue;
    const Value count = EmitCounters(b, stream).get(EmitCounters::Primitives);
    store_ring(b, Builder::kTrue, b.add(work.instance, layout.geometry().counts[stream]), count);
  }
  return pass.finish();
}

}  // namespace relane::routes
