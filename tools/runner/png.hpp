#pragma once

#include <filesystem>
#include <span>

#include "isa/descriptors/formats.hpp"
#include "runner/files.hpp"

namespace relane::runner {

/// Rows of texels, top first, as a PNG file holds them.
struct Picture {
  /// As for a T#.
  static constexpr u32 kLongestSide = 16384;

  u32 width = 0;
  u32 height = 0;
  isa::Format format{isa::DataFormat::D8_8_8_8, isa::NumberFormat::Unorm};

  u64 bytes() const { return u64{width} * height * isa::element_layout(format.data).bytes; }
};

bool is_png(const std::filesystem::path& path);

/// Any PNG, as 8-bit red, green, blue and alpha. It fills in the picture's size.
ByteVector decode_png(std::span<const std::byte> file, Picture& picture);

/// Eight bits for each component: integers saturate at 255 and other numbers at 1. sRGB texels stay
/// as they are, and one component alone is grey.
ByteVector encode_png(std::span<const std::byte> texels, const Picture& picture);

}  // namespace relane::runner
