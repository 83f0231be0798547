#pragma once

#include "isa/opcodes.hpp"

namespace relane::test {

/// The tests that are made from the opcode table, or are checked against it.
enum class Sweep : u8 {
  /// A case file must execute the opcode.
  None,
  Arithmetic,  ///< tests/end_to_end/alu/every_opcode_test.cpp
  DataShare,   ///< tests/end_to_end/cases/data_share_test.cpp
  Memory,      ///< tests/resources/buffers/opcodes_test.cpp
  Images,      ///< tools/conformance/images.py
  Stages,      ///< tests/end_to_end/graphics/stage_opcodes_test.cpp
};

/// The one that executes `opcode`.
inline Sweep sweep_of(isa::Opcode opcode) {
  using isa::Family;
  const isa::OpcodeInfo& info = isa::info_of(opcode);
  // These depend on other registers or on the lane's number.
  if (info.has(isa::kIndexedSrc) || info.has(isa::kIndexedDst) || info.has(isa::kAddTid) ||
      opcode == isa::Opcode::v_mbcnt_lo_u32_b32 || opcode == isa::Opcode::v_mbcnt_hi_u32_b32) {
    return Sweep::None;
  }
  if (info.space == isa::Space::Lds) return Sweep::DataShare;
  if (info.family == Family::RayIntersect) return Sweep::None;
  if (info.space == isa::Space::Image) return Sweep::Images;
  if (info.space != isa::Space::None) return Sweep::Memory;
  switch (info.family) {
    case Family::ScalarAlu:
    case Family::ScalarCompare:
    case Family::VectorAlu:
    case Family::VectorCompare: return Sweep::Arithmetic;
    case Family::Interpolate:
    case Family::Export: return Sweep::Stages;
    default: return Sweep::None;
  }
}

}  // namespace relane::test
