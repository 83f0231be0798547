// An NGG workgroup as the host's. Its primitives share no vertices, which the hardware may also do.
#include <algorithm>

#include "routes/exact/passes.hpp"

namespace relane::routes {
namespace {

using ir::Builder;
using ir::Op;
using ir::OutputKind;
using ir::SystemValue;
using ir::Value;

/// Runs the workgroup if it has any primitives. `store` takes the place of each StoreOutput.
void run_group(Builder& b, const RingLayout& layout, const Source& inputs, const ir::Function& ngg,
               const std::function<void()>& begin,
               const std::function<void(const ir::Inst&)>& store) {
  const u32 instances = layout.parts().state().geometry.instances;
  const u32 units = NggShape::of(layout.parts().last->launch).units;
  const Value first = b.mul(ir::group_number(b), units);
  const Value end = b.mul(inputs.end_of_run(b, divide(b, first, instances)), instances);
  const Value count = least(b, excess(b, end, first), units);
  const Value thread = b.op(Op::LocalIndex);
  // A thread with no work is given the last unit's, since the guest may have it take over
  // another's.
  const auto unit_at = [&](Value place) {
    return b.add(first, b.op(Op::MinU, place, b.add(count, ~0U)));
  };
  b.begin_if(b.below(first, b.mul(inputs.count(b), instances)));
  begin();
  b.end_if();

  b.begin_if(b.ne(count, 0));
  const Value of_vertex = divide(b, unit_at(divide(b, thread, inputs.corners())), instances);
  Work work = inputs.work(b, of_vertex, remainder(b, thread, inputs.corners()));
  Work of_primitive = inputs.work(b, divide(b, unit_at(thread), instances), b.constant(0));
  work.systems[SystemValue::PrimitiveId] = of_primitive.systems[SystemValue::PrimitiveId];
  work.systems[SystemValue::InvocationId] = remainder(b, unit_at(thread), instances);
  layout.run(b, ngg, work, [&](Value, const ir::Inst& inst) -> std::optional<Value> {
    if (inst.op == Op::GroupThreads) return inst.imm == 0 ? b.mul(count, inputs.corners()) : count;
    if (inst.op != Op::StoreOutput) return std::nullopt;
    store(inst);
    return Value{};
  });
  b.end_if();
}

/// A mesh shader has a layer and a viewport for each primitive, which are its first vertex's. So
/// those go through shared memory, in rows after the guest's own.
class PrimitiveOutputs {
 public:
  static constexpr std::array kKinds{OutputKind::Primitive, OutputKind::Layer,
                                     OutputKind::Viewport};
  static constexpr u32 bytes_for(u32 threads) { return 4 * threads * u32{kKinds.size()}; }

  PrimitiveOutputs(Builder& b, const Exports& exports)
      : b_(b), first_(align_up(b.header().shared_bytes, 4U)) {
    for (const OutputKind kind : {OutputKind::Layer, OutputKind::Viewport}) {
      if (exports.slot_of({.imm = ir::Output{kind}.pack()})) used_.push_back(kind);
    }
    if (!used_.empty()) b.header().shared_bytes = first_ + bytes_for(b.header().thread_count());
  }

  void note(OutputKind kind, Value predicate, Value value) {
    if (!used_.empty())
      ir::store(b_, kShared, predicate, address(kind, b_.op(Op::LocalIndex)), value);
  }

  void finish(Value has_primitive) {
    if (used_.empty()) return;
    b_.op_imm(Op::Barrier, ir::kOrdersSharedOnly);
    const Value thread = b_.op(Op::LocalIndex);
    const Value word =
        ir::load(b_, kShared, ir::kB32, Builder::kTrue, address(OutputKind::Primitive, thread));
    const Value vertex = least(b_, b_.bit_and(word, 0x1ff), b_.header().thread_count() - 1);
    for (const OutputKind kind : used_) {
      const Value value = ir::load(b_, kShared, ir::kB32, Builder::kTrue, address(kind, vertex));
      b_.make({.op = Op::StoreOutput,
               .imm = ir::Output{kind}.pack(),
               .args = {has_primitive, value, thread}});
    }
  }

 private:
  static constexpr ir::Access kShared{.space = ir::Space::Shared, .align_log2 = 2};

  Value address(OutputKind kind, Value thread) {
    const auto row = static_cast<u32>(std::ranges::find(kKinds, kind) - kKinds.begin());
    return b_.add(b_.shl(thread, 2), first_ + 4 * row * b_.header().thread_count());
  }

  Builder& b_;
  u32 first_;
  SmallVector<OutputKind, 2> used_;
};

/// A null primitive gets the spare vertex that follows the guest's.
Value corners_in(Builder& b, Value word, const ExportRecord& record) {
  SmallVector<Value, 3> corners;
  for (u32 corner = 0; corner < isa::corners_of(record.shape); ++corner) {
    const Value vertex = least(b, b.field(word, 10 * corner, 9), record.vertices - 1);
    corners.push_back(
        b.select(b.below(word, isa::kNggNullPrimitive), vertex, b.constant(record.vertices)));
  }
  return b.compose(corners);
}

}  // namespace

NggShape NggShape::of(const isa::Launch& launch) {
  const isa::GeometryState& state = launch.graphics.geometry;
  const u32 made = state.has_shader ? std::max(state.most_vertices, 1U) : state.corners;
  // One wave if it can be, since then no barrier waits for another.
  const u32 units =
      std::max(std::min({launch.wave_size / std::max(state.corners, made),
                         state.vertices_in_group / state.corners, state.primitives_in_group}),
               1U);
  return {.units = units,
          .threads = align_up(units * std::max(state.corners, made), launch.wave_size),
          .vertices = units * made,
          .primitives = state.has_shader ? units * made : units};
}

bool fits_mesh_shader(const ir::Function& ngg, const ExportRecord& record) {
  // The least that VK_EXT_mesh_shader promises.
  constexpr u32 kInvocations = 128;
  constexpr u32 kSharedBytes = 28672;
  constexpr u32 kOutputBytes = 32768;
  constexpr u32 kComponents = 120;
  const u32 threads = ngg.header.thread_count();
  const u32 components = record.exports.components();
  return record.shape != isa::PrimitiveShape::Rectangle && threads <= kInvocations &&
         components <= kComponents &&
         ngg.header.shared_bytes + PrimitiveOutputs::bytes_for(threads) + 8 <= kSharedBytes &&
         4 * (components + 8) * align_up(threads + 1, 32U) <= kOutputBytes;
}

ir::Function ngg_mesh(const RingLayout& layout, const Source& inputs, const ir::Function& ngg,
                      const ExportRecord& record) {
  Builder b(ngg.header, ngg.size());
  b.header().primitives = {.output_corners = isa::corners_of(record.shape),
                           .output_vertices = record.vertices + 1,
                           .output_primitives = record.primitives};
  PrimitiveOutputs by_primitive(b, record.exports);
  const Value thread = b.op(Op::LocalIndex);
  const Value has_primitive = b.below(thread, record.primitives);
  const Value has_vertex = b.below(thread, record.vertices);
  const auto store = [&](ir::Inst inst) {
    const OutputKind kind = ir::Output::unpack(inst.imm).kind;
    if (std::ranges::count(PrimitiveOutputs::kKinds, kind) != 0)
      by_primitive.note(kind, inst.args[0], inst.args[1]);
    if (kind == OutputKind::Layer || kind == OutputKind::Viewport) return;
    inst.args[0] =
        b.bit_and(inst.args[0], kind == OutputKind::Primitive ? has_primitive : has_vertex);
    if (kind == OutputKind::Primitive) inst.args[1] = corners_in(b, inst.args[1], record);
    inst.args[2] = thread;
    b.make(inst);
  };
  export_nowhere(b, b.eq(thread, 0), b.constant(record.vertices));
  store({.op = Op::StoreOutput,
         .imm = ir::Output{OutputKind::Primitive}.pack(),
         .args = {Builder::kTrue, b.constant(isa::kNggNullPrimitive)}});
  run_group(b, layout, inputs, ngg, [] {}, store);
  by_primitive.finish(has_primitive);
  return b.finish_pass(ngg);
}

ir::Function ngg_pass(const RingLayout& layout, const Source& inputs, const ir::Function& ngg,
                      const ExportRecord& record) {
  Builder b(ngg.header, ngg.size());
  b.header().stage = ir::HostStage::Compute;
  b.header().feeds_stages = true;
  const Value thread = b.op(Op::LocalIndex);
  const Value own = layout.record(b, ir::group_number(b));
  const auto store_primitive = [&](Value predicate, Value word) {
    store_ring(b, b.bit_and(predicate, b.below(thread, record.primitives)),
               b.add(own, b.shl(thread, 2)), word);
  };
  run_group(
      b, layout, inputs, ngg,
      [&] { store_primitive(Builder::kTrue, b.constant(isa::kNggNullPrimitive)); },
      [&](const ir::Inst& inst) {
        const std::optional<u32> slot = record.exports.slot_of(inst);
        if (!slot) return store_primitive(inst.args[0], inst.args[1]);
        store_ring(b, b.bit_and(inst.args[0], b.below(thread, record.vertices)),
                   record.address(b, own, thread, *slot), inst.args[1]);
      });
  return b.finish_pass(ngg);
}

}  // namespace relane::routes
