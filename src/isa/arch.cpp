#include "isa/arch.hpp"

#include <array>

namespace relane::isa {
namespace {

struct ArchNames {
  Arch arch;
  std::string_view name;
  std::string_view processor;
};

constexpr std::array<ArchNames, 6> kArchNames{{
    {Arch::Gfx700, "gfx700", "gfx700"},
    {Arch::Gfx1013, "gfx1013", "gfx1013"},
    {Arch::Gfx1030, "gfx1030", "gfx1030"},
    {Arch::Ps4, "ps4", "gfx700"},
    {Arch::Ps4Pro, "ps4pro", "gfx700"},
    {Arch::Ps5, "ps5", "gfx1013"},
}};

ArchNames names_of(Arch arch) {
  for (const ArchNames& names : kArchNames) {
    if (names.arch == arch) return names;
  }
  return {arch, "unknown", "unknown"};
}

}  // namespace

std::string_view arch_name(Arch arch) { return names_of(arch).name; }

std::string_view llvm_processor(Arch arch) { return names_of(arch).processor; }

std::optional<Arch> find_arch(std::string_view name) {
  for (const ArchNames& names : kArchNames) {
    if (names.name == name) return names.arch;
  }
  return std::nullopt;
}

}  // namespace relane::isa
