#pragma once

#include <optional>
#include <vector>

#include "relane/usc.hpp"
#include "support/bits.hpp"

namespace relane::usc {

/// Hands out the registers that a driver fills or reads, each file from 0 up, as they are first
/// asked for. The first error sticks.
class RegisterMap {
 public:
  explicit RegisterMap(bool is_compute = false) : is_compute_(is_compute) {}

  /// The number of the first register of `wanted`, whose own `first` is ignored.
  u32 place(const Placement& wanted);
  u32 place_shared(Content content, u32 count) {
    return place({.file = RegisterFile::Shared, .count = count, .content = content});
  }
  /// Likewise for elements 0 to `elements` - 1 of a binding, end to end.
  u32 place_array(Placement wanted, u32 elements);

  u32 used(RegisterFile file) const { return used_[static_cast<u32>(file)]; }
  const std::vector<Placement>& layout() const { return layout_; }
  const std::optional<Error>& error() const { return error_; }

 private:
  u32 append(Placement wanted);

  bool is_compute_;
  std::vector<Placement> layout_;
  /// The first element of each array.
  std::vector<Placement> arrays_;
  std::array<u32, 5> used_{};
  std::optional<Error> error_;
};

/// The registers of one descriptor of a kind, yet to be given its set, binding and element.
Placement descriptor_placement(Content content);

}  // namespace relane::usc
