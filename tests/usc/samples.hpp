#pragma once

#include <fstream>
#include <iterator>
#include <span>
#include <string>
#include <vector>

#include "harness/assemble.hpp"

namespace relane::usc {

/// Three shaders of ours, each with the bytes and the listing that Mesa 24.0.3 gave for it.
inline constexpr const char* kSampleNames[] = {"constant.frag", "varying.frag", "scale.vert"};

inline std::string sample_text(const std::string& name) {
  std::ifstream file(test::tests_folder() / "usc/samples" / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline std::vector<std::byte> sample_bytes(const std::string& name) {
  const std::string text = sample_text(name + ".usc");
  const std::span bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

}  // namespace relane::usc
