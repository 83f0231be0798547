#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "relane/error.hpp"
#include "support/bits.hpp"

namespace relane {

/// A way in which a module may differ from the guest, if its caller names it.
enum class Approximation : u8 {
  FusedMad,
  HostDenormals,
  HostSpecialFloats,
  UnorderedLanes,
  UnorderedGroups,
  ZeroRegisters,
  PlainSamplers,
  BlankImages
};

inline constexpr std::string_view kApproximationNames[] = {
    "fused-mad",        "host-denormals", "host-special-floats", "unordered-lanes",
    "unordered-groups", "zero-registers", "plain-samplers",      "blank-images"};

constexpr std::string_view name_of(Approximation approximation) {
  return kApproximationNames[static_cast<u8>(approximation)];
}

/// Those that one compile may make, and those that it has made.
class Approximations {
 public:
  /// An unknown name is an error, and kAllApproximations allows every one.
  static Result<Approximations> allowing(std::span<const std::string> names);

  bool allows(Approximation approximation) const { return (allowed_ & bit(approximation)) != 0; }
  /// Notes it as made, if it is allowed.
  bool make(Approximation approximation) {
    made_ |= allowed_ & bit(approximation);
    return allows(approximation);
  }
  std::vector<std::string> names_of_made() const;

 private:
  static u32 bit(Approximation approximation) { return 1U << static_cast<u8>(approximation); }

  u32 allowed_ = 0;
  u32 made_ = 0;
};

}  // namespace relane
