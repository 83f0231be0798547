#include "runner/job_picture.hpp"

#include "runner/failure.hpp"

namespace relane::runner {

std::optional<isa::Format> find_texel_format(std::string_view name) {
  // In the order of DataFormat and NumberFormat.
  constexpr std::string_view kLayouts[] = {
      "",        "8",        "16",          "8_8",        "32",
      "16_16",   "10_11_11", "11_11_10",    "10_10_10_2", "2_10_10_10",
      "8_8_8_8", "32_32",    "16_16_16_16", "32_32_32",   "32_32_32_32",
      "",        "5_6_5",    "1_5_5_5",     "5_5_5_1",    "4_4_4_4"};
  constexpr std::string_view kNumbers[] = {"unorm", "snorm", "uscaled", "sscaled", "uint",
                                           "sint",  "",      "float",   "",        "srgb"};
  for (size_t data = 0; data < std::size(kLayouts); ++data) {
    for (size_t number = 0; number < std::size(kNumbers); ++number) {
      if (!kLayouts[data].empty() && !kNumbers[number].empty() &&
          name == fmt::format("{}_{}", kLayouts[data], kNumbers[number])) {
        return isa::Format{static_cast<isa::DataFormat>(data),
                           static_cast<isa::NumberFormat>(number)};
      }
    }
  }
  return std::nullopt;
}

isa::Format read_texel_format(const JsonValue& name) {
  if (const auto format = find_texel_format(name.text())) return *format;
  name.reject(R"(expected a format such as "8_8_8_8_unorm" or "32_float")");
}

Picture read_picture(const JsonValue& image) {
  image.allow_keys({"width", "height", "format"});
  Picture picture{image["width"].word(1, Picture::kLongestSide),
                  image["height"].word(1, Picture::kLongestSide)};
  if (const auto format = image.find("format")) picture.format = read_texel_format(*format);
  if (picture.bytes() > kMaxJobBytes) image.reject("larger than a job's memory may be");
  return picture;
}

ByteVector read_png(const JsonValue& file, Picture& picture) {
  const Picture declared = picture;
  const ByteVector contents = file.file_contents(kMaxJobBytes);
  Result<ByteVector> texels = catching([&] { return decode_png(contents, picture); });
  if (!texels) file.reject(texels.error().message);
  if (declared.width != 0 &&
      (declared.width != picture.width || declared.height != picture.height ||
       declared.format.data != picture.format.data)) {
    file.reject(fmt::format("it holds {} by {} texels of 8_8_8_8", picture.width, picture.height));
  }
  return *std::move(texels);
}

}  // namespace relane::runner
