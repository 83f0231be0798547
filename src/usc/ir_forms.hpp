// What the USC's own passes add to the IR's conventions, and shorthand for building it.
#pragma once

#include "ir/builder.hpp"
#include "usc/isa.hpp"

namespace relane::usc {

/// Marks an access to shared memory whose address is the number of a coefficient register.
inline constexpr u16 kCoefficientMark = 2;

/// Locations of the fragment inputs that have planes but are no varyings. A kind of distance has
/// two, and only a PlaneTerm reads the last.
inline constexpr u16 kClipLocation = 32;
inline constexpr u16 kCullLocation = 34;
inline constexpr u16 kPointCoordLocation = 36;
inline constexpr u16 kInverseWLocation = 37;

/// By ir::Packing.
inline constexpr std::array kPackFormats{
    PackFormat::F16F16, PackFormat::U1616,    PackFormat::S1616,  PackFormat::U8888,
    PackFormat::S8888,  PackFormat::U1010102, PackFormat::F111110};

/// A Derivative's `imm`.
inline constexpr u32 kAlongY = 1;
inline constexpr u32 kFine = 2;

inline ir::Value state_word(ir::Builder& b, ir::Value number, ir::Type type = ir::kB32) {
  return b.make({.op = ir::Op::StateWord, .type = type, .args = {number}});
}
inline ir::Value state_word(ir::Builder& b, u32 number) {
  return state_word(b, b.constant(number));
}

inline ir::Value special_register(ir::Builder& b, Register reg) {
  return b.op_imm(ir::Op::SpecialRegister, reg.index);
}

inline ir::Value system_value(ir::Builder& b, ir::SystemValue which) {
  return b.op_imm(ir::Op::System, static_cast<u32>(which));
}

inline ir::Value signed_to_float(ir::Builder& b, ir::Value number) {
  return b.make({.op = ir::Op::SToFloat, .type = ir::kB32, .args = {number}});
}

/// 1 or 0.
inline ir::Value bool_to_word(ir::Builder& b, ir::Value condition) {
  return b.select(condition, b.constant(1), b.constant(0));
}

}  // namespace relane::usc
