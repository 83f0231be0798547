#pragma once

#include "relane/shader.hpp"

namespace relane::test {

/// Tests work out their own answers, so they ask this and not the table of traits.
constexpr bool is_gfx10(Arch arch) {
  return arch == Arch::Gfx1013 || arch == Arch::Gfx1030 || arch == Arch::Ps5;
}

}  // namespace relane::test
