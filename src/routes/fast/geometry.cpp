// A wave of one primitive is the host's geometry shader. Its part of the ring is a private array,
// over which it ends by running the copy shader for each vertex, as the hardware does.
#include "ir/liveness.hpp"
#include "routes/counters.hpp"
#include "routes/exports.hpp"
#include "routes/fast/fast_route.hpp"
#include "routes/inlining.hpp"
#include "support/error.hpp"

namespace relane::routes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

constexpr u32 kMostHostVertices = 256;
constexpr u32 kMostHostInstances = 32;
constexpr u32 kMostVertexComponents = 128;
/// Unrolled, the ring is indexed by constants, so a driver can keep it in registers.
constexpr u32 kMostUnrolledVertices = 32;

class GeometryLinker {
 public:
  GeometryLinker(const isa::GeometryState& state, const ChannelAddresses& gs,
                 const ir::Function& copy)
      : state_(state),
        gs_(gs),
        copy_(copy),
        b_(gs.function().header, gs.function().size()),
        ring_{ir::PrivateArray::Kind::Ring, std::max(state.output_dwords, 1U)},
        cuts_{ir::PrivateArray::Kind::Cuts, std::max(state.most_vertices, 1U)} {}

  ir::Function run(const Varyings& inputs) {
    b_.header().stage = ir::HostStage::Geometry;
    b_.header().viewport = copy_.header.viewport;
    b_.header().primitives = {.input_corners = state_.corners,
                              .output_corners = isa::corners_of(state_.shapes[0]),
                              .output_vertices = cuts_.dwords,
                              .instances = state_.instances};
    counters_.clear();
    inline_function(b_, gs_.function(),
                    [&](Value old, const ir::Inst& inst) -> std::optional<Value> {
                      if (channel_of(inst) == Channel::GsVs) return access_ring(inst);
                      if (inst.op != Op::EmitVertex && inst.op != Op::EndPrimitive)
                        return inputs.rewrite(b_, gs_, old, inst);
                      if (inst.imm == 0) note_message(inst);
                      return Value{};
                    });
    is_indexed_ || state_.most_vertices > kMostUnrolledVertices ? copy_in_loop() : copy_unrolled();
    return b_.finish_pass(gs_.function());
  }

 private:
  Value access_ring(const ir::Inst& inst) {
    const Value dword = b_.shr(inst.args[1], 2);
    const Value index = b_.op(Op::MinU, dword, b_.constant(ring_.dwords - 1));
    if (inst.op == Op::Load) return ir::load(b_, ring_, inst.args[0], index);
    is_indexed_ |= !b_.function().constant(dword);
    ir::store(b_, ring_, b_.bit_and(inst.args[0], b_.below(dword, ring_.dwords)), index,
              inst.args[2]);
    return {};
  }

  void note_message(const ir::Inst& inst) {
    if (inst.op == Op::EndPrimitive) return counters_.cut(inst.args[0]);
    const auto emitted = counters_.emit(inst.args[0], state_.most_vertices);
    ir::store(b_, cuts_, emitted.happens, emitted.number, emitted.in_strip);
  }

  void copy_vertex(Value number) {
    if (number != b_.constant(0) && state_.shapes[0] != isa::PrimitiveShape::Point)
      b_.op(Op::EndPrimitive, b_.eq(ir::load(b_, cuts_, Builder::kTrue, number), 0));
    inline_function(b_, copy_, [&](Value, const ir::Inst& inst) -> std::optional<Value> {
      // Its offsets are in another part's code.
      b_.set_offset(ir::kNoOffset);
      if (inst.op == Op::System) return number;
      return channel_of(inst) ? std::optional(access_ring(inst)) : std::nullopt;
    });
    b_.op(Op::EmitVertex, Builder::kTrue);
  }

  void copy_unrolled() {
    const Value count = counters_.get(EmitCounters::Vertices);
    for (u32 number = 0; number < state_.most_vertices; ++number) {
      b_.begin_if(b_.below(b_.constant(number), count));
      copy_vertex(b_.constant(number));
      b_.end_if();
    }
  }

  void copy_in_loop() {
    const Value count = counters_.get(EmitCounters::Vertices);
    b_.begin_if(b_.ne(count, 0));
    b_.begin_loop();
    const Value number = b_.loop_phi(b_.constant(0));
    copy_vertex(number);
    const Value next = b_.add(number, 1);
    b_.set_next(number, next);
    b_.end_loop(b_.below(next, count));
    b_.end_if();
  }

  const isa::GeometryState& state_;
  const ChannelAddresses& gs_;
  const ir::Function& copy_;
  Builder b_;
  EmitCounters counters_{b_, 0};
  ir::PrivateArray ring_;
  /// For each vertex, its place in its strip.
  ir::PrivateArray cuts_;
  bool is_indexed_ = false;
};

/// Whether it can be inlined in a shader that has other user data and other private memory.
bool stands_alone(const ir::Function& copy) {
  const ir::Liveness live = ir::find_live(copy);
  for (Value value{1}; value.id < copy.size(); ++value.id) {
    const ir::Inst& inst = copy[value];
    if (live[value] == 0 || channel_of(inst) == Channel::GsVs) continue;
    const bool reaches_memory = has(inst.op, ir::kPredicated) && inst.op != Op::StoreOutput;
    if (reaches_memory || inst.op == Op::UserData || inst.op == Op::CodeAddress) return false;
  }
  return true;
}

bool has_only_whole_dwords(const ir::Function& function) {
  return std::ranges::all_of(function.events, [&](Value event) {
    return channel_of(function[event]) != Channel::GsVs ||
           ir::Access::unpack(function[event].imm).bytes_log2 == 2;
  });
}

Result<void> check_outputs(const isa::GeometryState& state, const HostShader& gs,
                           const HostShader& copy) {
  const u32 components = Exports(copy.function).components();
  if (has_several_streams(state))
    return not_fast("the geometry shader has several streams", gs.part);
  if (state.most_vertices > kMostHostVertices || state.instances > kMostHostInstances ||
      components > kMostVertexComponents || components * state.most_vertices > kMostGeometryOutputs)
    return not_fast("the geometry shader emits more than the host's may", gs.part);
  if (!has_only_whole_dwords(gs.function) || !has_only_whole_dwords(copy.function))
    return not_fast("stages pass data in other than whole dwords", gs.part);
  if (!copy.called.empty() || !stands_alone(copy.function))
    return not_fast("the copy shader reads more than its ring", copy.part);
  return {};
}

}  // namespace

Result<HostShader> link_geometry(const Parts& parts, Halves& halves, HostShader& es,
                                 const HostShader& copy) {
  const isa::GeometryState& state = parts.state().geometry;
  auto gs = halves.gs();
  if (!gs) return gs;
  if (auto fits = check_outputs(state, *gs, copy); !fits) return pass_on(fits);

  const ChannelAddresses of_es(es.function, 1);
  const ChannelAddresses of_gs(gs->function, 1);
  const u32 stride = es.part == gs->part ? 4 * state.input_dwords : 4;
  Varyings inputs(Channel::EsGs);
  Result<void> found = in_part(es.part, inputs.add_stores_of_first(of_es, stride, state.corners));
  if (found) found = in_part(gs->part, inputs.note_loads(of_gs, Writer::VertexStage));
  if (!found) return pass_on(found);
  SlotCounts slots;
  inputs.number(Writer::VertexStage, slots);
  if (slots.vertex > kMostGeometryInputs)
    return not_fast("a vertex has more data than the host's geometry shader takes", gs->part);

  Builder b(es.function.header, es.function.size());
  b.header().feeds_stages = true;
  b.header().primitives.vertex_slots = slots.vertex;
  inline_function(b, es.function, [&](Value old, const ir::Inst& inst) {
    return inputs.rewrite(b, of_es, old, inst);
  });
  es.function = b.finish_pass(es.function);
  gs->function = GeometryLinker(state, of_gs, copy.function).run(inputs);
  return gs;
}

Result<HostShader> link_generated_geometry(const Parts& parts, HostShader& vertex) {
  const Exports exports(vertex.function, parts.primitive_feed());
  if (exports.size() > kMostGeometryInputs || exports.components() > kMostVertexComponents)
    return not_fast("a vertex has more data than the host's geometry shader takes", vertex.part);
  Builder before(vertex.function.header, vertex.function.size());
  before.header().feeds_stages = true;
  before.header().primitives.vertex_slots = exports.size();
  inline_function(before, vertex.function,
                  [&](Value, const ir::Inst& inst) -> std::optional<Value> {
                    if (inst.op != Op::StoreOutput) return std::nullopt;
                    const ir::Link link{static_cast<u16>(*exports.slot_of(inst))};
                    return before.op_imm(Op::StoreLinked, link.pack(), inst.args[0], inst.args[1]);
                  });
  vertex.function = before.finish_pass(vertex.function);

  const bool is_rectangle = parts.rasterised_shape() == isa::PrimitiveShape::Rectangle;
  const u32 corners = isa::corners_of(parts.rasterised_shape());
  const u32 vertices = is_rectangle ? kRectangleVertices : corners;
  Builder b({.form = ir::Form::Lane,
             .grouping = ir::Grouping::Lane,
             .stage = ir::HostStage::Geometry,
             .viewport = vertex.function.header.viewport,
             .primitives = {.input_corners = corners,
                            .output_corners = corners,
                            .output_vertices = vertices,
                            .instances = 1}});
  const auto fetch = [&](Value corner, u32 slot) {
    return b.op_imm(Op::LoadLinked, ir::Link{static_cast<u16>(slot)}.pack(), corner);
  };
  for (u32 number = 0; number < vertices; ++number) {
    is_rectangle ? exports.export_rectangle(b, b.constant(number), fetch)
                 : exports.export_corner(b, b.constant(number), fetch);
    b.op(Op::EmitVertex, Builder::kTrue);
    if (number % corners == corners - 1) b.op(Op::EndPrimitive, Builder::kTrue);
  }
  return HostShader{b.finish(), vertex.part};
}

}  // namespace relane::routes
