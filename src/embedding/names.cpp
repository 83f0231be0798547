#include "embedding/names.hpp"

#include <vector>

#include "isa/traits.hpp"

namespace relane::embedding {

template <>
std::span<const std::string_view> names_of<Arch>() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> found;
    for (u32 i = 0; isa::find_arch(isa::arch_name(Arch{i})) == Arch{i}; ++i) {
      found.push_back(isa::arch_name(Arch{i}));
    }
    return found;
  }();
  return names;
}

template <>
std::span<const std::string_view> names_of<Stage>() {
  static constexpr std::string_view kNames[] = {"compute", "vertex", "pixel", "geometry",
                                                "hull",    "domain", "copy"};
  return kNames;
}

template <>
std::span<const std::string_view> names_of<FloatPolicy>() {
  static constexpr std::string_view kNames[] = {"default", "strict"};
  return kNames;
}

}  // namespace relane::embedding
