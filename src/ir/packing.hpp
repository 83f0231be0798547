#pragma once

#include "support/bits.hpp"

namespace relane::ir {

/// How floats share a word, the first lowest, as GLSL's functions of the same names define it. The
/// last two are image formats, and are only ever packed.
enum class Packing : u8 {
  Half2x16,
  Unorm2x16,
  Snorm2x16,
  Unorm4x8,
  Snorm4x8,
  Unorm1010102,
  Float111110,
};

constexpr u32 component_count(Packing packing) {
  return packing < Packing::Unorm4x8 ? 2 : packing == Packing::Float111110 ? 3 : 4;
}

}  // namespace relane::ir
