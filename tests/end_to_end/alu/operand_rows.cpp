#include "end_to_end/alu/operand_rows.hpp"

#include "ir/float_math.hpp"

#include <algorithm>
#include <random>

namespace relane::test {
namespace {

using Edges = std::array<u64, kEdgeCount>;

// clang-format off
constexpr Edges kLongEdges{
    0, 1, 2, 31, 32, 33, 63, 64, 0x7fff'ffff, 0x8000'0000, 0xffff'ffff, 0x1'0000'0000, 0x1'0000'0001,
    0x1'ffff'ffff, 0x8000'0000'0000, 0x20'0000'0000'0001, 0x4000'0000'0000'0000, 0x7fff'ffff'0000'0000,
    0x7fff'ffff'ffff'ffff, 0x8000'0000'0000'0000, 0x8000'0000'0000'0001, 0x8000'0000'8000'0000,
    0xc000'0000'0000'0000, 0xffff'fffe'ffff'ffff, 0xffff'ffff'0000'0000, 0xffff'ffff'7fff'ffff,
    0xffff'ffff'8000'0000, 0xffff'ffff'ffff'fffe, 0xffff'ffff'ffff'ffff, 0x00ff'00ff'00ff'00ff,
    0x0123'4567'89ab'cdef, 0xfedc'ba98'7654'3210};
constexpr Edges kIntEdges{
    0, 1, 2, 3, 8, 31, 32, 33, 63, 127, 255, 0x3ff, 0x8000, 0xffff, 0x8'0018, 0x20'0000, 0x40'0001,
    0x7f'ffff, 0x80'0000, 0xff'ffff, 0x100'0001, 0x0b0a'0908, 0x0d0c'0704, 0x7fff'ffff, 0x8000'0000,
    0x8000'0001, 0xffff'8000, 0xffff'fbce, 0xffff'ff6b, 0xffff'ff82, 0xffff'fffe, 0xffff'ffff};
constexpr Edges kShortEdges{
    0, 1, 2, 3, 7, 8, 15, 16, 17, 24, 31, 0x7f, 0x80, 0xff, 0x100, 0x101, 0x801, 0x3fff, 0x4000, 0x7ffe,
    0x7fff, 0x8000, 0x8001, 0xc000, 0xff00, 0xff7f, 0xffe7, 0xfff0, 0xfff2, 0xfffd, 0xfffe, 0xffff};
constexpr Edges kHalfEdges{
    0, 0x8000, 1, 0x8001, 0x3ff, 0x83ff, 0x400, 0x8400, 0x401, 0x1000, 0x9000, 0x3400, 0x37ff, 0x3800,
    0xb800, 0x3bff, 0x3c00, 0xbc00, 0x3c01, 0x3e00, 0x4000, 0xc100, 0x5bf8, 0x63ff, 0x7800, 0x7bff,
    0xfbff, 0x7c00, 0xfc00, 0x7c01, 0x7e00, 0xfe01};
constexpr Edges kFloatEdges{
    0, 0x8000'0000, 1, 0x807f'ffff, 0x80'0000, 0x8080'0001, 0xb80'0000, 0x3300'0000, 0xb300'0001,
    0x387f'e000, 0x3e80'0000, 0x3eff'ffff, 0xbf00'0000, 0x3f7f'ffff, 0x3f80'0000, 0xbf80'0000,
    0x3f80'1000, 0x3fc0'0000, 0xc020'0000, 0x437f'8000, 0xc2fc'0000, 0x477f'f000, 0x4b00'0001,
    0x4f00'0000, 0xcf00'0001, 0x4f80'0000, 0x7f7f'ffff, 0xfe80'0001, 0x7f80'0000, 0xff80'0000,
    0x7f80'0001, 0xffc0'0000};
constexpr Edges kDoubleEdges{
    0, 0x8000'0000'0000'0000, 1, 0x800f'ffff'ffff'ffff, 0x10'0000'0000'0000, 0x8010'0000'0000'0001,
    0x350'0000'0000'0000, 0x3690'0000'0000'0001, 0x380f'ffff'f000'0000, 0xbc90'0000'0000'0000,
    0x3fdf'ffff'ffff'ffff, 0xbfe0'0000'0000'0000, 0x3fef'ffff'ffff'ffff, 0x3ff0'0000'0000'0000,
    0xbff0'0000'0000'0000, 0x3ff0'0000'0000'0001, 0x3ff0'0000'1000'0000, 0x3ff8'0000'0000'0000,
    0xc004'0000'0000'0000, 0x41df'ffff'ffc0'0000, 0x41e0'0000'0000'0000, 0xc1e0'0000'0020'0000,
    0x41f0'0000'0000'0000, 0x4330'0000'0000'0001, 0x47ef'ffff'f000'0000, 0x7b00'0000'0000'0000,
    0x7fef'ffff'ffff'ffff, 0xffd0'0000'0000'0001, 0x7ff0'0000'0000'0000, 0xfff0'0000'0000'0000,
    0x7ff0'0000'0000'0001, 0xfff8'0000'0000'0000};
// clang-format on

constexpr std::array kEdgesByKind{kLongEdges,  kDoubleEdges, kIntEdges,
                                  kFloatEdges, kHalfEdges,   kShortEdges};

/// Mostly near one, where sums cancel and products round; otherwise anywhere.
u32 random_top_word(std::mt19937_64& random, ir::FloatFormat format) {
  const u32 bits = low_half(random()) & (2 * format.sign() - 1);
  if (random() % 4 == 0) return bits;
  const u32 exponent = static_cast<u32>(format.bias()) - 6 + low_half(random() % 16);
  return (bits & ~format.infinity()) | exponent << format.fraction_bits;
}

u64 random_value(std::mt19937_64& random, Kind kind) {
  const u64 bits = random();
  switch (kind) {
    case Kind::Double: return join_halves(low_half(bits), random_top_word(random, ir::kF64));
    case Kind::Float: return random_top_word(random, ir::kF32);
    case Kind::Half: return random_top_word(random, ir::kF16);
    case Kind::Short: return bits & 0xffff;
    default:
      return static_cast<u64>(static_cast<i64>(bits) >> (random() % 2 == 0 ? 0 : random() % 64));
  }
}

std::vector<Row> make_rows() {
  std::mt19937_64 random(1);
  std::vector<Row> rows(kRowCount);
  for (u32 index = 0; index < kRowCount; ++index) {
    for (const Kind kind :
         {Kind::Long, Kind::Double, Kind::Int, Kind::Float, Kind::Half, Kind::Short}) {
      const auto pick = [&](u64 edge) {
        const bool on_edge = index < kEdgeRows || random() % 8 == 0;
        return on_edge ? kEdgesByKind[static_cast<u32>(kind)][edge % kEdgeCount]
                       : random_value(random, kind);
      };
      const std::array<u64, 3> edges{index, index / kEdgeCount, random()};
      for (u32 operand = 0; operand < edges.size(); ++operand) {
        u64 bits = pick(edges[operand]);
        if (kind >= Kind::Half) bits |= pick(random()) << 16;
        rows[index][place_of(kind, operand)] = low_half(bits);
        if (dwords_of(kind) == 2) rows[index][place_of(kind, operand) + 1] = high_half(bits);
      }
    }
  }
  return rows;
}

}  // namespace

const std::vector<Row>& operand_rows() {
  static const std::vector<Row> rows = make_rows();
  return rows;
}

}  // namespace relane::test
