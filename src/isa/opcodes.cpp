#include "isa/opcodes.hpp"

#include <algorithm>

#include "isa/opcode_numbers.hpp"
#include "isa/traits.hpp"

namespace relane::isa {
namespace {

// The words in which opcodes.inc is written.
namespace table {

using enum Type;
using enum Flow;
using enum Condition;
constexpr Space Scalar = Space::Scalar, ScalarBuffer = Space::ScalarBuffer,  // NOLINT(*-naming)
    ScalarScratch = Space::ScalarScratch, Lds = Space::Lds,                  // NOLINT(*-naming)
    Buffer = Space::Buffer, Flat = Space::Flat, Global = Space::Global,      // NOLINT(*-naming)
    Scratch = Space::Scratch, Image = Space::Image;                          // NOLINT(*-naming)

constexpr OpcodeInfo operator|(OpcodeInfo info, Trait trait) {
  info.traits |= trait;
  return info;
}

template <Family kFamily>
constexpr OpcodeInfo typed(Type dst = None, Type a = None, Type b = None, Type c = None) {
  return {.family = kFamily, .dst = dst, .src = {a, b, c}};
}
constexpr OpcodeInfo salu(auto... types) { return typed<Family::ScalarAlu>(types...); }
constexpr OpcodeInfo valu(auto... types) { return typed<Family::VectorAlu>(types...); }
constexpr OpcodeInfo lanes(auto... types) { return typed<Family::CrossLane>(types...); }
constexpr OpcodeInfo special(auto... types) { return typed<Family::System>(types...); }
constexpr OpcodeInfo hint(Type a = None) { return typed<Family::Hint>(None, a); }
constexpr OpcodeInfo exporting() { return typed<Family::Export>(); }
constexpr OpcodeInfo interpolate(Type dst, Type a = None, Type b = None) {
  return typed<Family::Interpolate>(dst, a, b) | kReadsM0;
}
constexpr OpcodeInfo control(Flow flow, Type dst = None, Type a = None) {
  return {.family = Family::Control, .flow = flow, .dst = dst, .src = {a}};
}
constexpr OpcodeInfo forking(Flow flow, Type a, Type b = None) {
  return OpcodeInfo{.family = Family::System, .flow = flow, .src = {a, b}} | kWritesExec;
}
constexpr OpcodeInfo scalar_compare(Condition condition, Type type) {
  return {.family = Family::ScalarCompare,
          .src = {type, type},
          .condition = condition,
          .traits = kWritesScc};
}
constexpr OpcodeInfo vector_compare(Condition condition, Type type) {
  return {.family = Family::VectorCompare,
          .src = {type, condition == Class ? B32 : type},
          .condition = condition};
}
constexpr OpcodeInfo save_exec(Logic logic, Type type) {
  return {.family = Family::SaveExec,
          .dst = type,
          .src = {type},
          .logic = logic,
          .traits = kWritesScc | kWritesExec};
}
constexpr OpcodeInfo load(Space space, u8 bytes) {
  return {.family = Family::Load, .space = space, .bytes = bytes};
}
constexpr OpcodeInfo store(Space space, u8 bytes) {
  return {.family = Family::Store, .space = space, .bytes = bytes};
}
constexpr OpcodeInfo load_format(u8 components) {
  return {.family = Family::Load, .space = Buffer, .components = components, .traits = kFormat};
}
constexpr OpcodeInfo store_format(u8 components) {
  return {.family = Family::Store, .space = Buffer, .components = components, .traits = kFormat};
}
constexpr OpcodeInfo atomic(Space space, AtomicOp op, u8 bytes) {
  return {.family = Family::Atomic, .atomic = op, .space = space, .bytes = bytes};
}
constexpr OpcodeInfo sample(u16 traits = 0) {
  return {.family = Family::Sample, .space = Image, .sample = traits};
}
constexpr OpcodeInfo image_query() { return {.family = Family::ImageQuery, .space = Image}; }
constexpr OpcodeInfo ray_intersect(Type node) {
  return {.family = Family::RayIntersect, .src = {node}, .space = Image};
}

struct Number {
  bool exists = false;
  Encoding encoding = Encoding::Sop2;
  u16 value = 0;
};

struct In {
  Encoding encoding;
  constexpr Number operator()(u16 value) const { return {true, encoding, value}; }
};

// NOLINTBEGIN(*-naming)
constexpr Number no;
constexpr In sop2{Encoding::Sop2}, sopk{Encoding::Sopk}, sop1{Encoding::Sop1}, sopc{Encoding::Sopc},
    sopp{Encoding::Sopp}, smem{Encoding::Smem}, vop2{Encoding::Vop2}, vop1{Encoding::Vop1},
    vopc{Encoding::Vopc}, vop3{Encoding::Vop3}, vop3p{Encoding::Vop3p}, vintrp{Encoding::Vintrp},
    ds{Encoding::Ds}, mubuf{Encoding::Mubuf}, mtbuf{Encoding::Mtbuf}, mimg{Encoding::Mimg},
    flat{Encoding::Flat}, global{Encoding::Global}, scratch{Encoding::Scratch},
    exports{Encoding::Exp};
// NOLINTEND(*-naming)

enum Column : u8 { kGfx700, kPs4ProAdditions, kGfx1013, kGfx1030, kColumnCount };

constexpr std::array<std::array<Number, kColumnCount>, kOpcodeCount> kNumbers{{
#define OP(name, gfx700, ps4pro, gfx1013, gfx1030, info) {gfx700, ps4pro, gfx1013, gfx1030},
#include "isa/opcodes.inc"
#undef OP
}};

constexpr std::array<OpcodeInfo, kOpcodeCount> kInfo{{
#define OP(name, gfx700, ps4pro, gfx1013, gfx1030, info) info,
#include "isa/opcodes.inc"
#undef OP
}};

constexpr std::array<const char*, kOpcodeCount> kMnemonics{
#define OP(name, ...) #name,
#include "isa/opcodes.inc"
#undef OP
};

}  // namespace table

/// Where an encoding's numbers reappear among VOP3's, or -1.
constexpr i32 vop3_base(Encoding encoding, bool gfx10) {
  switch (encoding) {
    case Encoding::Vopc: return 0;
    case Encoding::Vop2: return 256;
    case Encoding::Vop1: return 384;
    case Encoding::Vintrp: return gfx10 ? 512 : -1;
    default: return -1;
  }
}

/// Not constexpr, so that two operations with one number stop the build.
void number_is_taken() {}

constexpr void add_column(table::Column column, NumberTable& numbers) {
  std::array<u32, kNumbersInEncoding.size()> first{};
  for (u32 i = 0; i < first.size(); ++i) first[i] = start_in_table(static_cast<Encoding>(i));
  const auto add = [&](Encoding encoding, u32 number, Opcode opcode) {
    Opcode& entry = numbers[first[static_cast<u32>(encoding)] + number];
    if (entry != kNoOpcode) number_is_taken();
    entry = opcode;
  };
  for (u32 row = 0; row < kOpcodeCount; ++row) {
    const table::Number number = table::kNumbers[row][column];
    if (!number.exists) continue;
    const auto opcode = static_cast<Opcode>(row);
    add(number.encoding, number.value, opcode);
    const i32 base = vop3_base(number.encoding, column >= table::kGfx1013);
    if (base >= 0 && has_vop3_form(opcode)) add(Encoding::Vop3, base + number.value, opcode);
  }
}

template <typename... Columns>
constexpr NumberTable invert(Columns... columns) {
  NumberTable numbers{};
  numbers.fill(kNoOpcode);
  (add_column(columns, numbers), ...);
  return numbers;
}

constexpr NumberTable kGfx700Numbers = invert(table::kGfx700);
constexpr NumberTable kPs4ProNumbers = invert(table::kGfx700, table::kPs4ProAdditions);
constexpr NumberTable kGfx1013Numbers = invert(table::kGfx1013);
constexpr NumberTable kGfx1030Numbers = invert(table::kGfx1030);

constexpr bool is_plain(Opcode opcode, const OpcodeInfo& info) {
  const auto fits = [](Type type) {
    return type == Type::None || type == Type::Mask || (type >= Type::B32 && type <= Type::F32);
  };
  return (info.family == Family::VectorAlu || info.family == Family::VectorCompare) &&
         (info.traits & ~kOperandTraits) == 0 && fits(info.dst) && fits(info.src[0]) &&
         fits(info.src[1]) && fits(info.src[2]) && opcode != Opcode::v_swap_b32 &&
         opcode != Opcode::v_div_fmas_f32;
}

}  // namespace

constinit const std::array<OpcodeInfo, kOpcodeCount> kOpcodeInfo = [] {
  auto rows = table::kInfo;
  for (u32 i = 0; i < kOpcodeCount; ++i) rows[i].plain = is_plain(static_cast<Opcode>(i), rows[i]);
  return rows;
}();

constinit const std::array<const NumberTable*, kOpcodeSetCount> kNumberTables{
    &kGfx700Numbers, &kPs4ProNumbers, &kGfx1013Numbers, &kGfx1030Numbers};

Encoding shortest_encoding(Opcode opcode, Arch arch) {
  const bool gfx10 = traits_of(arch).generation == Generation::Gfx10;
  const auto& row = table::kNumbers[static_cast<u32>(opcode)];
  const table::Number& first = row[gfx10 ? table::kGfx1013 : table::kGfx700];
  return first.exists ? first.encoding
                      : row[gfx10 ? table::kGfx1030 : table::kPs4ProAdditions].encoding;
}

bool exists_on(Opcode opcode, Arch arch) {
  const NumberTable& numbers = number_table(arch);
  return std::find(numbers.begin(), numbers.end(), opcode) != numbers.end();
}

std::string_view mnemonic(Opcode opcode) { return table::kMnemonics[static_cast<u32>(opcode)]; }

std::string_view mnemonic(Opcode opcode, Arch arch) {
  if (traits_of(arch).generation != Generation::Gfx7) return mnemonic(opcode);
  switch (opcode) {
    case Opcode::v_add_co_u32: return "v_add_i32";
    case Opcode::v_sub_co_u32: return "v_sub_i32";
    case Opcode::v_subrev_co_u32: return "v_subrev_i32";
    case Opcode::v_add_co_ci_u32: return "v_addc_u32";
    case Opcode::v_sub_co_ci_u32: return "v_subb_u32";
    case Opcode::v_subrev_co_ci_u32: return "v_subbrev_u32";
    default: return mnemonic(opcode);
  }
}

}  // namespace relane::isa
