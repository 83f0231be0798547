// Tests each lane's ray against one node of a BVH, in f32 arithmetic.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "interp/components.hpp"
#include "interp/operands.hpp"
#include "interp/units.hpp"
#include "isa/descriptors/bvh.hpp"

namespace relane::interp {
namespace {

namespace bvh = isa::bvh;
using Point = std::array<float, 3>;
using Answer = std::array<u32, 4>;

float as_float(u32 bits) { return std::bit_cast<float>(bits); }
float half_in(u32 dword, u32 which) {
  return as_float(decode_component(bit_field(dword, 16 * which, 16), 16, isa::NumberFormat::Float));
}

struct RayTest {
  std::array<u32, 4> descriptor{};
  u32 type = 0;
  std::array<u32, bvh::kBox32Dwords> node{};
  float extent = 0;
  Point origin{};
  Point direction{};
  Point inverse{};

  float box_coordinate(u32 index) const {
    return type == bvh::kBox32 ? as_float(node[bvh::kChildren + index])
                               : half_in(node[bvh::kChildren + index / 2], index % 2);
  }

  /// A NaN for a miss.
  float entry_into(u32 child) const {
    float enters = std::numeric_limits<float>::quiet_NaN();
    float leaves = enters;
    for (u32 axis = 0; axis < 3; ++axis) {
      const u32 near = inverse[axis] >= 0 ? 0 : 3;
      enters = std::fmax(enters,
                         (box_coordinate(6 * child + near + axis) - origin[axis]) * inverse[axis]);
      leaves = std::fmin(
          leaves, (box_coordinate(6 * child + 3 - near + axis) - origin[axis]) * inverse[axis]);
    }
    const auto steps = static_cast<float>(isa::bvhsharp::BOX_GROW_VALUE.in(descriptor));
    const bool hits = !std::isunordered(enters, leaves) &&
                      std::fmax(enters, 0.0F) <= std::fmin(leaves, extent) * (1 + steps * 0x1p-24F);
    return hits ? std::fmax(enters, 0.0F) : std::numeric_limits<float>::quiet_NaN();
  }

  Answer boxes() const {
    Answer children{};
    std::array<float, bvh::kChildren> entries{};
    for (u32 child = 0; child < bvh::kChildren; ++child) {
      entries[child] = entry_into(child);
      children[child] = std::isnan(entries[child]) ? bvh::kNoChild : node[child];
    }
    if (isa::bvhsharp::BOX_SORT_EN.in(descriptor) == 0) return children;
    for (const auto& [near, far] : {std::pair{0U, 2U}, {1, 3}, {0, 1}, {2, 3}, {1, 2}}) {
      if (std::isnan(entries[far]) || entries[near] <= entries[far]) continue;
      std::swap(entries[near], entries[far]);
      std::swap(children[near], children[far]);
    }
    return children;
  }

  Answer triangle() const {
    const auto is_slower = [](float a, float b) { return std::abs(a) < std::abs(b); };
    const auto z =
        static_cast<u32>(std::ranges::max_element(direction, is_slower) - direction.begin());
    const u32 x = (z + (direction[z] < 0 ? 2 : 1)) % 3;
    const u32 y = 3 - x - z;
    std::array<Point, 3> corners{};
    for (u32 i = 0; i < 3; ++i) {
      const auto at = [&](u32 axis) {
        return as_float(node[3 * bvh::kTriangleVertices[type][i] + axis]) - origin[axis];
      };
      corners[i] = {at(x) - direction[x] * inverse[z] * at(z),
                    at(y) - direction[y] * inverse[z] * at(z), at(z) * inverse[z]};
    }
    const auto& [a, b, c] = corners;
    const Point weights{c[0] * b[1] - c[1] * b[0], a[0] * c[1] - a[1] * c[0],
                        b[0] * a[1] - b[1] * a[0]};
    const float distance = weights[0] * a[2] + weights[1] * b[2] + weights[2] * c[2];
    const bool some_below = std::ranges::any_of(weights, [](float each) { return each < 0; });
    const bool some_above = std::ranges::any_of(weights, [](float each) { return each > 0; });
    const bool hits = some_below != some_above && (some_below ? -distance : distance) >= 0;

    const u32 id = node[bvh::kTriangleIdDword];
    Answer answer{std::bit_cast<u32>(hits ? distance : std::numeric_limits<float>::infinity()),
                  std::bit_cast<u32>(hits ? weights[0] + weights[1] + weights[2] : 1.0F), id + type,
                  hits ? 1U : 0U};
    for (u32 i = 0; i < 2 && isa::bvhsharp::TRIANGLE_RETURN_MODE.in(descriptor) != 0; ++i)
      answer[2 + i] = std::bit_cast<u32>(weights[std::min(bit_field(id, 8 * type + 2 * i, 2), 2U)]);
    return answer;
  }
};

Answer intersect(const Machine& machine, const Wave& wave, const isa::Instruction& instruction,
                 u32 lane) {
  using namespace isa::bvhsharp;
  const bvh::RayAddress parts(instruction);
  const auto dword = [&](u32 index) { return wave.vgprs[instruction.image_address(index)][lane]; };
  const auto number = [&](isa::AddressPart part) {
    if (part.place == isa::AddressPart::Whole) return as_float(dword(part.dword));
    return half_in(dword(part.dword), part.place == isa::AddressPart::HighHalf ? 1 : 0);
  };
  RayTest test{.type = bit_field(dword(0), 0, bvh::kTypeBits),
               .extent = as_float(dword(parts.extent))};
  auto& words = test.descriptor;
  for (u32 i = 0; i < words.size(); ++i) words[i] = read_dword(wave, instruction.resource(), i, 0);
  for (u32 axis = 0; axis < 3; ++axis) {
    test.origin[axis] = as_float(dword(parts.extent + 1 + axis));
    test.direction[axis] = number(parts.directions[axis]);
    test.inverse[axis] = number(parts.directions[3 + axis]);
  }
  const u64 index = join_halves(dword(0), parts.extent == 2 ? dword(1) : 0) >> bvh::kTypeBits;
  if (TYPE.in(words) != bvh::kDescriptorType || test.type > bvh::kBox32 ||
      index > join_halves(SIZE.in(words), SIZE_HI.in(words))) {
    return {bvh::kNoChild, bvh::kNoChild, bvh::kNoChild, bvh::kNoChild};
  }
  const u64 base = join_halves(BASE_ADDRESS.in(words), BASE_ADDRESS_HI.in(words)) << 8;
  machine.memory.load((base + index * 4 * bvh::kNodeDwords) & AddressSpace::kAddressMask,
                      std::as_writable_bytes(std::span(test.node)));
  return test.type < bvh::kBox16 ? test.triangle() : test.boxes();
}

}  // namespace

Result<void> execute_ray_intersection(Machine& machine, Wave& wave,
                                      const isa::Instruction& instruction) {
  wave.for_each_active_lane([&](u32 lane) {
    const Answer answer = intersect(machine, wave, instruction, lane);
    for (u32 i = 0; i < answer.size(); ++i) write_dword(wave, instruction.dst, i, lane, answer[i]);
  });
  return {};
}

}  // namespace relane::interp
