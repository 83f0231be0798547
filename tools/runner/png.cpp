#include "runner/png.hpp"

#include <png.h>

#include <algorithm>
#include <cstring>

#include "interp/components.hpp"
#include "runner/failure.hpp"

namespace relane::runner {
namespace {

constexpr u32 kPngComponents = 4;

std::array<u8, kPngComponents> to_pixel(std::span<const std::byte> texel, isa::Format format) {
  const isa::ElementLayout layout = isa::element_layout(format.data);
  const auto number =
      format.number == isa::NumberFormat::Srgb ? isa::NumberFormat::Unorm : format.number;
  const auto shown = isa::is_integer(number) ? isa::NumberFormat::Uint : isa::NumberFormat::Unorm;
  std::array<u32, 4> dwords{};
  std::memcpy(dwords.data(), texel.data(), layout.bytes);

  std::array<u8, kPngComponents> pixel{0, 0, 0, 255};
  for (u32 i = 0; i < layout.components; ++i) {
    const u32 first = layout.first_bit[i];
    const u32 bits = bit_field(dwords[first / 32], first % 32, layout.width[i]);
    const u32 value = interp::decode_component(bits, layout.width[i], number);
    pixel[i] = static_cast<u8>(interp::encode_component(value, 8, shown));
  }
  if (layout.components == 1) pixel[1] = pixel[2] = pixel[0];
  return pixel;
}

}  // namespace

bool is_png(const std::filesystem::path& path) { return path.extension() == ".png"; }

ByteVector decode_png(std::span<const std::byte> file, Picture& picture) {
  png_image png{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&png, file.data(), file.size()) == 0) {
    refuse("not a PNG file: {}", static_cast<const char*>(png.message));
  }
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  picture = {png.width, png.height};
  if (picture.bytes() > kMaxJobBytes) {
    png_image_free(&png);
    give_up(ErrorKind::LimitExceeded, "a PNG of {} by {} is too large", png.width, png.height);
  }
  ByteVector texels(picture.bytes());
  if (png_image_finish_read(&png, nullptr, texels.data(), 0, nullptr) == 0) {
    refuse("a broken PNG file: {}", static_cast<const char*>(png.message));
  }
  return texels;
}

ByteVector encode_png(std::span<const std::byte> texels, const Picture& picture) {
  if (picture.bytes() == 0 || texels.size() < picture.bytes()) {
    refuse("{} bytes hold no picture of {} by {}", texels.size(), picture.width, picture.height);
  }
  const size_t stride = isa::element_layout(picture.format.data).bytes;
  std::vector<std::array<u8, kPngComponents>> pixels(picture.bytes() / stride);
  for (size_t i = 0; i < pixels.size(); ++i) {
    pixels[i] = to_pixel(texels.subspan(i * stride), picture.format);
  }

  png_image png{.version = PNG_IMAGE_VERSION,
                .width = picture.width,
                .height = picture.height,
                .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  ByteVector file(size);
  if (png_image_write_to_memory(&png, file.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    give_up(ErrorKind::Internal, "can't encode a PNG: {}", static_cast<const char*>(png.message));
  }
  file.resize(size);
  return file;
}

}  // namespace relane::runner
