// Tests a ray against one node of a BVH, which is read through a pointer like any other memory.
#include <utility>

#include "ir/float_math.hpp"
#include "ir/memory.hpp"
#include "isa/descriptors/bvh.hpp"
#include "lift/families.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
namespace bvh = isa::bvh;

using Point = std::array<Value, 3>;
using RayResult = std::array<Value, 4>;

class RayLifter {
 public:
  RayLifter(Context& context, const isa::Instruction& instruction)
      : context_(context), b_(context.b), math_(context.b, ir::kB32), instruction_(instruction) {
    const bvh::RayAddress parts(instruction);
    pointer_ = b_.pack(address(0), parts.extent == 2 ? address(1) : b_.constant(0));
    type_ = b_.field(address(0), 0, bvh::kTypeBits);
    extent_ = address(parts.extent);
    for (u32 axis = 0; axis < 3; ++axis) {
      origin_[axis] = address(parts.extent + 1 + axis);
      direction_[axis] = float_part(parts.directions[axis]);
      inverse_[axis] = float_part(parts.directions[3 + axis]);
    }
  }

  void lift() {
    const Value is_node = load_node();
    const Value is_triangle = b_.below(type_, bvh::kBox16);
    const RayResult children = hit_children();
    const RayResult hit = hit_triangle();
    for (u32 i = 0; i < 4; ++i) {
      const Value result = b_.select(is_triangle, hit[i], children[i]);
      context_.write(instruction_.dst, b_.select(is_node, result, b_.constant(bvh::kNoChild)), i);
    }
  }

 private:
  Value address(u32 dword) const { return context_.vector(instruction_.image_address(dword)); }
  Value float_part(isa::AddressPart part) const {
    if (part.place == isa::AddressPart::Whole) return address(part.dword);
    return b_.op_imm(Op::HalfToFloat, part.place == isa::AddressPart::HighHalf,
                     address(part.dword));
  }
  Value field(isa::Bits bits) const {
    const Value dword = context_.read(instruction_, instruction_.resource(), bits.dword);
    return b_.field(dword, bits.first, bits.width);
  }
  Value wide_field(isa::Bits low, isa::Bits high) const {
    const Value first = field(low);
    return b_.pack(first, field(high));
  }

  /// Gives whether the pointer names a node that the hardware knows.
  Value load_node() {
    using namespace isa::bvhsharp;
    const Value index = b_.shr(pointer_, bvh::kTypeBits);
    Value is_node = b_.op(Op::LeU, index, wide_field(SIZE, SIZE_HI));
    is_node = b_.bit_and(is_node, b_.below(type_, bvh::kBox32 + 1));
    is_node = b_.bit_and(is_node, b_.eq(field(TYPE), bvh::kDescriptorType));
    const Value base = b_.shl(wide_field(BASE_ADDRESS, BASE_ADDRESS_HI), 8);
    const Value start = b_.add(base, b_.shl(index, 6));
    Value loads = b_.bit_and(context_.exec(), is_node);
    for (u32 first = 0; first < node_.size(); first += 4) {
      if (first == bvh::kNodeDwords) loads = b_.bit_and(loads, b_.eq(type_, bvh::kBox32));
      const Value at = ir::advance(b_, start, i64{4} * first);
      const Value words =
          ir::load(b_, ir::Access{.align_log2 = 4}, ir::vector_of(ir::kB32, 4), loads, at);
      for (u32 i = 0; i < 4; ++i) node_[first + i] = b_.component(words, i);
    }
    return is_node;
  }

  /// The boxes' coordinates count from 0, six to a child.
  Value box_coordinate(u32 index) const {
    const Value narrow = b_.op_imm(Op::HalfToFloat, index % 2, node_[bvh::kChildren + index / 2]);
    return b_.select(b_.eq(type_, bvh::kBox32), node_[bvh::kChildren + index], narrow);
  }

  /// Gives whether the ray meets the box, and where it enters.
  std::pair<Value, Value> hit_box(u32 child, Value growth) const {
    Value enters;
    Value leaves;
    for (u32 axis = 0; axis < 3; ++axis) {
      const auto reach = [&](u32 corner) {
        const Value plane = box_coordinate(6 * child + 3 * corner + axis);
        return math_.mul(math_.sub(plane, origin_[axis]), inverse_[axis]);
      };
      const Value least = reach(0);
      const Value greatest = reach(1);
      const Value forwards = math_.at_least(inverse_[axis], 0);
      const Value first = b_.select(forwards, least, greatest);
      const Value last = b_.select(forwards, greatest, least);
      enters = axis == 0 ? first : b_.op(Op::FMax, enters, first);
      leaves = axis == 0 ? last : b_.op(Op::FMin, leaves, last);
    }
    const Value no_entry = math_.is_nan(enters);
    const Value is_absent = b_.bit_or(no_entry, math_.is_nan(leaves));
    enters = b_.op(Op::FMax, enters, math_.constant(0));
    leaves = math_.mul(b_.op(Op::FMin, leaves, extent_), growth);
    const Value meets = math_.at_least(leaves, enters);
    return {b_.bit_and(meets, b_.bit_not(is_absent)), enters};
  }

  RayResult hit_children() const {
    using namespace isa::bvhsharp;
    const Value steps = math_.mul(math_.from_signed(field(BOX_GROW_VALUE)), 0x1p-24);
    const Value growth = math_.add(steps, math_.constant(1));
    RayResult children;
    // As bits, a distance is below a miss.
    std::array<Value, bvh::kChildren> distances;
    for (u32 child = 0; child < bvh::kChildren; ++child) {
      const auto [hits, enters] = hit_box(child, growth);
      children[child] = b_.select(hits, node_[child], b_.constant(bvh::kNoChild));
      const Value size = b_.bit_and(enters, ~ir::kF32.sign());
      distances[child] = b_.select(hits, size, b_.constant(~0U));
    }
    const Value sorts = b_.ne(field(BOX_SORT_EN), 0);
    constexpr std::array<std::pair<u32, u32>, 5> kSortingNetwork{
        {{0, 2}, {1, 3}, {0, 1}, {2, 3}, {1, 2}}};
    for (const auto& [near, far] : kSortingNetwork) {
      const Value swaps = b_.bit_and(sorts, b_.below(distances[far], distances[near]));
      for (auto* row : {&children, &distances}) {
        const Value first = (*row)[near];
        (*row)[near] = b_.select(swaps, (*row)[far], first);
        (*row)[far] = b_.select(swaps, first, (*row)[far]);
      }
    }
    return children;
  }

  Point triangle_corner(u32 corner) const {
    Point point;
    for (u32 axis = 0; axis < 3; ++axis) {
      Value own = node_[3 * bvh::kTriangleVertices[0][corner] + axis];
      for (u32 type = 1; type < bvh::kBox16; ++type) {
        const Value other = node_[3 * bvh::kTriangleVertices[type][corner] + axis];
        own = b_.select(b_.eq(type_, type), other, own);
      }
      point[axis] = math_.sub(own, origin_[axis]);
    }
    return point;
  }

  /// The corners, in a space in which the ray runs from the origin along z at unit speed.
  std::array<Point, 3> sheared_corners() const {
    Point speed;
    for (u32 axis = 0; axis < 3; ++axis) speed[axis] = math_.abs(direction_[axis]);
    const Value along_x = math_.at_least(speed[0], b_.op(Op::FMax, speed[1], speed[2]));
    const Value along_y = math_.at_least(speed[1], speed[2]);
    const auto pick = [&](const Point& point, u32 after_longest) {
      const Value other =
          b_.select(along_y, point[(1 + after_longest) % 3], point[(2 + after_longest) % 3]);
      return b_.select(along_x, point[after_longest], other);
    };
    const Value backwards = math_.less(pick(direction_, 0), 0);
    const auto turned = [&](const Point& point) {
      const Value x = pick(point, 1);
      const Value y = pick(point, 2);
      return Point{b_.select(backwards, y, x), b_.select(backwards, x, y), pick(point, 0)};
    };
    const Point direction = turned(direction_);
    const Value scale = pick(inverse_, 0);
    std::array<Point, 3> corners;
    for (u32 corner = 0; corner < 3; ++corner) {
      Point& point = corners[corner] = turned(triangle_corner(corner));
      for (u32 axis = 0; axis < 2; ++axis)
        point[axis] =
            math_.sub(point[axis], math_.mul(math_.mul(direction[axis], scale), point[2]));
      point[2] = math_.mul(point[2], scale);
    }
    return corners;
  }

  /// Woop, Benthin and Wald's test. Nothing is contracted, so two triangles find exactly opposite
  /// weights for the edge that they share, and no ray slips between them.
  RayResult hit_triangle() const {
    const std::array<Point, 3> corners = sheared_corners();
    const Value zero = math_.constant(0);
    Point weights;
    Value total;
    Value distance;
    Value some_below = ir::Builder::kFalse;
    Value some_above = ir::Builder::kFalse;
    for (u32 i = 0; i < 3; ++i) {
      const Point& from = corners[(i + 1) % 3];
      const Point& to = corners[(i + 2) % 3];
      const Value first = math_.mul(to[0], from[1]);
      weights[i] = math_.sub(first, math_.mul(to[1], from[0]));
      const Value share = math_.mul(weights[i], corners[i][2]);
      total = i == 0 ? weights[i] : math_.add(total, weights[i]);
      distance = i == 0 ? share : math_.add(distance, share);
      some_below = b_.bit_or(some_below, math_.less(weights[i], zero));
      some_above = b_.bit_or(some_above, math_.less(zero, weights[i]));
    }
    const Value is_inside = b_.bit_xor(some_below, some_above);
    const Value ahead = math_.at_least(b_.select(some_below, math_.neg(distance), distance), zero);
    const Value hits = b_.bit_and(is_inside, ahead);

    const Value id = node_[bvh::kTriangleIdDword];
    const Value choices = b_.op(Op::ShrU, id, b_.shl(type_, 3));
    const auto weight = [&](u32 which) {
      const Value choice = b_.field(choices, 2 * which, 2);
      const Value later = b_.select(b_.eq(choice, 1), weights[1], weights[2]);
      return b_.select(b_.eq(choice, 0), weights[0], later);
    };
    const Value gives_weights = b_.ne(field(isa::bvhsharp::TRIANGLE_RETURN_MODE), 0);
    const Value own_id = b_.add(id, type_);
    const Value status = b_.select(hits, b_.constant(1), zero);
    return {b_.select(hits, distance, math_.infinity()), b_.select(hits, total, math_.constant(1)),
            b_.select(gives_weights, weight(0), own_id),
            b_.select(gives_weights, weight(1), status)};
  }

  Context& context_;
  ir::Builder& b_;
  ir::FloatMath math_;
  const isa::Instruction& instruction_;
  Value pointer_;
  Value type_;
  Value extent_;
  Point origin_;
  Point direction_;
  Point inverse_;
  std::array<Value, bvh::kBox32Dwords> node_;
};

}  // namespace

void lift_ray_intersection(Context& context, const isa::Instruction& instruction) {
  RayLifter(context, instruction).lift();
}

}  // namespace relane::lift
