#pragma once

#include "support/bits.hpp"

namespace relane {

/// The most memory that one job may have, and the most that is read from one file.
constexpr u64 kMaxJobBytes = u64{1} << 30;

}  // namespace relane
