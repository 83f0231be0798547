// What enumerators are called on the command line, in job files and in reports.
#pragma once

#include <span>
#include <string_view>

#include "relane/shader.hpp"

namespace relane::embedding {

/// The names of all of an enumeration's values, in order.
template <typename Enum>
std::span<const std::string_view> names_of();

template <>
std::span<const std::string_view> names_of<Arch>();
template <>
std::span<const std::string_view> names_of<Stage>();
template <>
std::span<const std::string_view> names_of<FloatPolicy>();

/// "unknown" for a value that the enumeration lacks.
template <typename Enum>
std::string_view name_of(Enum value) {
  const std::span<const std::string_view> names = names_of<Enum>();
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names[index] : "unknown";
}

}  // namespace relane::embedding
