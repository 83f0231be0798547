#pragma once

#include <optional>
#include <string_view>

#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// Everything that decides what a word of code means.
struct Dialect {
  Arch arch = Arch::Gfx700;
  u32 wave_size = 64;

  bool operator==(const Dialect&) const = default;
};

constexpr bool is_gfx10(Arch arch) {
  return arch == Arch::Gfx1013 || arch == Arch::Gfx1030 || arch == Arch::Ps5;
}

/// Whether every LDS or GDS address is rounded down to the access's size, and not only an atomic's.
constexpr bool aligns_data_share(Arch arch) { return !is_gfx10(arch) || arch == Arch::Ps5; }

/// The name that `--arch` takes.
std::string_view arch_name(Arch arch);
std::optional<Arch> find_arch(std::string_view name);
/// The nearest processor that LLVM knows.
std::string_view llvm_processor(Arch arch);

}  // namespace relane::isa
