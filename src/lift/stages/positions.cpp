#include "lift/stages/positions.hpp"

#include <bit>
#include <limits>

#include "ir/draw_value.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::OutputKind;
using ir::Value;
using namespace isa::fields;

/// A vertex has eight exported distances, then the user planes, then the kill flag.
constexpr u32 kFirstPlane = 8;
constexpr u32 kKillDistance = kFirstPlane + isa::kUserPlaneCount;

class PositionLifter {
 public:
  explicit PositionLifter(Context& context)
      : context_(context), b_(context.b), vertex_(context.launch.graphics.vertex) {}

  void position(Channels xyzw) {
    for (u32 plane = 0; plane < isa::kUserPlaneCount; ++plane) {
      if (test_bit(u32{vertex_.clip_planes} | vertex_.cull_planes, plane))
        store_distance(kFirstPlane + plane, distance_from(plane, xyzw));
    }
    if (vertex_.unclipped) xyzw = on_screen(*vertex_.unclipped, xyzw);
    if (vertex_.depth_from_minus_w) xyzw[2] = mul(add(xyzw[2], xyzw[3]), b_.f32(0.5F));
    for (u8 index = 0; index < 4; ++index) store({OutputKind::Position, 0, index}, xyzw[index]);
    if (vertex_.fixed_point_size) store({OutputKind::PointSize}, diameter(PA_SU_POINT_SIZE::WIDTH));
    b_.header().viewport = {
        .unclipped = vertex_.unclipped.has_value(),
        .depth_from_minus_w = vertex_.depth_from_minus_w,
        .whole_pixel_centres = vertex_.whole_pixel_centres && !vertex_.unclipped};
  }

  void miscellaneous(const Channels& channels) {
    const auto bits = [&](u32 channel, u32 first, u32 count) {
      return channels[channel] ? b_.field(channels[channel], first, count) : Value{};
    };
    if (vertex_.point_size && channels[0]) {
      const Value raised = b_.op(Op::FMax, channels[0], diameter(PA_SU_POINT_MINMAX::MIN_SIZE));
      store({OutputKind::PointSize},
            b_.op(Op::FMin, raised, diameter(PA_SU_POINT_MINMAX::MAX_SIZE)));
    }
    if (vertex_.layer) store({OutputKind::Layer}, bits(2, 0, 16));
    if (vertex_.viewport) {
      store({OutputKind::Viewport}, vertex_.viewport_above_layer ? bits(2, 16, 4) : bits(3, 0, 4));
    }
    // With 0 for the other vertices, clipping by this leaves no area of a flagged one's primitive.
    if (vertex_.kill != isa::VertexKill::Never && channels[2])
      store_distance(kKillDistance, b_.select(b_.ne(bits(2, 0, 31), 0), b_.f32(-1), b_.f32(0)));
  }

  void distances(u32 first, const Channels& channels) {
    for (u32 index = 0; index < 4; ++index) store_distance(first + index, channels[index]);
  }

 private:
  Value add(Value x, Value y) { return b_.op(Op::FAdd, x, y); }
  Value mul(Value x, Value y) { return b_.op(Op::FMul, x, y); }

  Value of_draw(Register first, u32 further = 0) {
    const Register address = isa::register_after(first, further);
    return ir::draw_register(b_, address,
                             isa::draw_default(isa::GivenRegisters(context_.shader), address));
  }
  Value as_float(const isa::Field& field) {
    const Value number = b_.field(of_draw(field.address), field.first, field.width);
    return b_.make({.op = Op::UToFloat, .type = ir::kB32, .args = {number}});
  }
  Value diameter(const isa::Field& eighths) { return mul(as_float(eighths), b_.f32(0.125F)); }

  void store(ir::Output output, Value value) {
    if (value) b_.op_imm(Op::StoreOutput, output.pack(), context_.exec(), value);
  }

  /// Vulkan's arrays have no gaps, so each enabled distance takes the next element.
  void store_distance(u32 index, Value value) {
    const auto in_array = [&](OutputKind kind, u32 exported, u32 planes, isa::VertexKill kill) {
      const u32 enabled =
          exported | planes << kFirstPlane | (vertex_.kill == kill ? 1U << kKillDistance : 0);
      const auto element = static_cast<u8>(std::popcount(enabled & low_mask(index)));
      if (test_bit(enabled, index)) store({kind, 0, element}, value);
    };
    in_array(OutputKind::ClipDistance, vertex_.clip_distances, vertex_.clip_planes,
             isa::VertexKill::IfAnyFlagged);
    in_array(OutputKind::CullDistance, vertex_.cull_distances, vertex_.cull_planes,
             isa::VertexKill::IfAllFlagged);
  }

  Value distance_from(u32 plane, const Channels& xyzw) {
    Value sum;
    for (u32 axis = 0; axis < 4; ++axis) {
      const Value term = mul(xyzw[axis], of_draw(Register::PaClUcp0X, 4 * plane + axis));
      sum = sum ? add(sum, term) : term;
    }
    return sum;
  }

  Value in_window(const isa::WindowTransform& transform, const Channels& xyzw, u32 axis) {
    Value value = xyzw[axis];
    if (transform.divides[axis])
      value = b_.op(transform.has_reciprocal_w ? Op::FMul : Op::FDiv, value, xyzw[3]);
    if (transform.scales[axis]) value = mul(value, of_draw(Register::PaClVportXscale, 2 * axis));
    if (transform.offsets[axis]) value = add(value, of_draw(Register::PaClVportXoffset, 2 * axis));
    return axis < 2 && vertex_.whole_pixel_centres ? add(value, b_.f32(0.5F)) : value;
  }

  /// A host always clips to its viewport, so that is made the whole screen. The guest's transform
  /// is applied here, and the host's undone.
  Channels on_screen(const isa::WindowTransform& transform, const Channels& xyzw) {
    const Value zero = b_.f32(0);
    const Value one = b_.f32(1);
    // W is left only to weigh attributes, and a host would clip by one that is not positive.
    Value w = b_.op(Op::FAbs, transform.has_reciprocal_w ? b_.op(Op::FDiv, one, xyzw[3]) : xyzw[3]);
    const Value positive = b_.op(Op::FLt, zero, w);
    const Value finite = b_.op(Op::FLt, w, b_.f32(std::numeric_limits<float>::infinity()));
    w = b_.select(b_.bit_and(positive, finite), w, one);

    const auto across = [&](u32 axis, const isa::Field& size) {
      const Value window = in_window(transform, xyzw, axis);
      const Value half = mul(as_float(size), b_.f32(0.5F));
      return mul(b_.op(Op::FDiv, b_.op(Op::FSub, window, half), half), w);
    };
    const Value least = of_draw(Register::PaScVportZmin0);
    const Value range = b_.op(Op::FSub, of_draw(Register::PaScVportZmax0), least);
    const Value above = b_.op(Op::FSub, in_window(transform, xyzw, 2), least);
    const Value depth = b_.op(Op::FDiv, above, b_.select(b_.op(Op::FEq, range, zero), one, range));
    return {across(0, PA_SC_SCREEN_SCISSOR_BR::BR_X), across(1, PA_SC_SCREEN_SCISSOR_BR::BR_Y),
            mul(depth, w), w};
  }

  Context& context_;
  ir::Builder& b_;
  const isa::VertexState& vertex_;
};

}  // namespace

void export_position(Context& context, isa::PositionExport what, const Channels& channels) {
  PositionLifter lifter(context);
  switch (what) {
    case isa::PositionExport::Unused: return;
    case isa::PositionExport::Position: return lifter.position(channels);
    case isa::PositionExport::Misc: return lifter.miscellaneous(channels);
    case isa::PositionExport::Distances0To3: return lifter.distances(0, channels);
    case isa::PositionExport::Distances4To7: return lifter.distances(4, channels);
  }
}

}  // namespace relane::lift
