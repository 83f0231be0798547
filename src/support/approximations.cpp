#include "support/approximations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "relane/relane.hpp"
#include "support/error.hpp"

namespace relane {

Result<Approximations> Approximations::allowing(std::span<const std::string> names) {
  Approximations result;
  for (const std::string& name : names) {
    if (name == kAllApproximations) {
      result.allowed_ = ~0U;
      continue;
    }
    const auto* const found = std::ranges::find(kApproximationNames, name);
    if (found == std::end(kApproximationNames)) {
      return fail(ErrorKind::InvalidInput, "there is no approximation named \"{}\"; there are {}",
                  name, fmt::join(kApproximationNames, ", "));
    }
    result.allowed_ |= 1U << (found - std::begin(kApproximationNames));
  }
  return result;
}

std::vector<std::string> Approximations::names_of_made() const {
  std::vector<std::string> names;
  for (u32 i = 0; i < std::size(kApproximationNames); ++i) {
    if (test_bit(made_, i)) names.emplace_back(kApproximationNames[i]);
  }
  return names;
}

}  // namespace relane
